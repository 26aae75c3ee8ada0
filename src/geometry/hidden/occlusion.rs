//! A coarse depth buffer, by which most of what is hidden is dropped before the exact search. It errs only toward
//! keeping: a cell has a depth only if one face covers all of it.

use crate::geometry::{Bounds, planar};
use glam::{DVec2, DVec3};
use std::ops::Range;

/// In metres. Only what lies so far behind a face is dropped, since a line in a face's own plane may be seen.
const MARGIN: f64 = 0.005;
/// A face that is not so many cells wide and high covers too few to be worth its time.
const LEAST_CELLS: f64 = 4.0;

pub struct DepthBuffer {
    /// The least corner of the first cell, on the page.
    origin: DVec2,
    cells_per_metre: f64,
    columns: usize,
    /// Row by row. Nothing that lies farther is seen in that cell.
    depths: Vec<f32>,
}

/// Where one side of a face passes through one row, in cells.
struct Passage {
    row: usize,
    span: [f64; 2],
    crosses_middle: bool,
}

impl DepthBuffer {
    /// Of about so many square cells, over the bounds as they lie on the page.
    pub fn new(bounds: &Bounds, cells: usize) -> Self {
        let size = bounds.size().truncate().max(DVec2::splat(MARGIN));
        let cells_per_metre =
            (cells as f64 / size.element_product()).sqrt().min(cells as f64 / size.max_element());
        let [columns, rows] = (size * cells_per_metre).to_array().map(|count| count as usize + 1);
        Self {
            origin: bounds.min.truncate(),
            cells_per_metre,
            columns,
            depths: vec![f32::NEG_INFINITY; columns * rows],
        }
    }

    fn in_cells(&self, point: DVec2) -> DVec2 {
        (point - self.origin) * self.cells_per_metre
    }

    fn rows(&self) -> usize {
        self.depths.len() / self.columns
    }

    fn cells(&self, row: usize, columns: Range<usize>) -> Range<usize> {
        row * self.columns + columns.start..row * self.columns + columns.end
    }

    pub fn is_large(&self, bounds: &Bounds) -> bool {
        bounds.size().truncate().min_element() * self.cells_per_metre > LEAST_CELLS
    }

    pub fn hides(&self, bounds: &Bounds) -> bool {
        let min = self.in_cells(bounds.min.truncate() - MARGIN);
        let max = self.in_cells(bounds.max.truncate() + MARGIN);
        let is_within = min.min_element() >= 0.0 && max.x < self.columns as f64 && max.y < self.rows() as f64;
        let nearest = ((bounds.max.z + MARGIN) as f32).next_up();
        let hides_row = |row: usize| {
            self.depths[self.cells(row, min.x as usize..max.x as usize + 1)]
                .iter()
                .all(|&depth| depth > nearest)
        };
        is_within && (min.y as usize..=max.y as usize).all(hides_row)
    }

    /// `sides` are all those of a face, of which no point lies farther than `depth`.
    pub fn cover(&mut self, sides: impl Iterator<Item = [DVec2; 2]>, depth: f64) {
        let mut passages = Vec::new();
        sides.for_each(|ends| passages.extend(self.passages(ends)));
        passages.sort_unstable_by(|a, b| a.row.cmp(&b.row).then(a.span[0].total_cmp(&b.span[0])));
        let depth = (depth as f32).next_down();
        for row in passages.chunk_by(|a, b| a.row == b.row) {
            let (mut reach, mut is_inside) = (f64::NEG_INFINITY, false);
            for passage in row {
                let free = reach.ceil() as usize..(passage.span[0] as usize).min(self.columns);
                if is_inside && !free.is_empty() {
                    let cells = self.cells(passage.row, free);
                    self.depths[cells].iter_mut().for_each(|own| *own = own.max(depth));
                }
                reach = reach.max(passage.span[1]);
                is_inside ^= passage.crosses_middle;
            }
        }
    }

    fn passages(&self, ends: [DVec2; 2]) -> impl Iterator<Item = Passage> + use<> {
        let [from, to] = ends.map(|end| self.in_cells(end));
        let [min, max] = planar::extent([from, to]);
        let passage = move |row: usize| {
            let across =
                |level: f64| from.x + (to.x - from.x) * ((level - from.y) / (to.y - from.y)).clamp(0.0, 1.0);
            let [a, b] =
                if from.y == to.y { [min.x, max.x] } else { [across(row as f64), across(row as f64 + 1.0)] };
            let middle = row as f64 + 0.5;
            Passage { row, span: [a.min(b), a.max(b)], crosses_middle: (from.y > middle) != (to.y > middle) }
        };
        (min.y as usize..(max.y as usize + 1).min(self.rows())).map(passage)
    }

    pub fn hides_points(&self, points: impl IntoIterator<Item = DVec3>) -> bool {
        self.hides(&Bounds::of(points))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{dvec2, dvec3};

    #[test]
    fn a_face_hides_only_what_lies_wholly_behind_it() {
        let mut buffer = DepthBuffer::new(&Bounds::of([DVec3::ZERO, dvec3(10.0, 10.0, 0.0)]), 10_000);
        let diamond = [dvec2(5.0, 0.0), dvec2(10.0, 5.0), dvec2(5.0, 10.0), dvec2(0.0, 5.0)];
        let hole = [dvec2(4.0, 4.0), dvec2(4.0, 6.0), dvec2(6.0, 6.0), dvec2(6.0, 4.0)];
        buffer.cover(planar::around(&diamond).chain(planar::around(&hole)), -1.0);
        for step in 0..40_000 {
            let point = dvec2(f64::from(step % 200), f64::from(step / 200)) * 0.0499;
            let off = (point - 5.0).abs();
            let depth_within = (5.0 - off.element_sum()).min(off.max_element() - 1.0);
            let is_hidden = buffer.hides_points([point.extend(-2.0)]);
            assert!(if is_hidden { depth_within > 0.0 } else { depth_within < 0.25 }, "{point}");
            assert!(!buffer.hides_points([point.extend(-1.0)]));
        }
    }
}
