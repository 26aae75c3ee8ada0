//! A course as one closed mesh.

use super::course::Course;
use crate::base::cancel::Cancel;
use crate::geometry::planar::{self, Edge};
use crate::geometry::query::mark_self_intersection;
use crate::geometry::{Closure, FLUSH, Mesh, MeshBuilder, Plane, Result};
use glam::DVec2;

/// The positions that lie over one point of the plan, from the lowest up, each after its height.
type Column = Vec<(f64, u32)>;

/// Faces meet along upright edges of different lengths, so each such edge passes through every position on its way.
struct Columns {
    columns: Vec<Column>,
    /// For each section, the columns at its left and its right. The inner corner of a landing is in several sections.
    of_section: Vec<[usize; 2]>,
}

impl Columns {
    fn new(course: &Course, builder: &mut MeshBuilder) -> Self {
        let mut places: Vec<(DVec2, Vec<f64>)> = Vec::new();
        let mut of_section: Vec<[usize; 2]> = Vec::new();
        for section in &course.sections {
            let own = [0, 1].map(|side| {
                let before = of_section.last().map(|columns| columns[side]);
                before
                    .filter(|&before| places[before].0.distance(section[side]) < 10.0 * FLUSH)
                    .unwrap_or_else(|| {
                        places.push((section[side], Vec::new()));
                        places.len() - 1
                    })
            });
            of_section.push(own);
        }
        for (index, cell) in course.cells.iter().enumerate() {
            for end in 0..2 {
                of_section[index + end]
                    .iter()
                    .for_each(|&place| places[place].1.extend([cell.top[end], cell.underside[end]]));
            }
        }
        let column = |(point, mut heights): (DVec2, Vec<f64>)| {
            heights.sort_by(f64::total_cmp);
            heights.dedup_by(|later, earlier| *later - *earlier < FLUSH);
            heights
                .into_iter()
                .map(|height| (height, builder.position(Plane::Plan.lift(point).with_y(height))))
                .collect()
        };
        Self { columns: places.into_iter().map(column).collect(), of_section }
    }

    fn rank(&self, column: usize, height: f64) -> usize {
        self.columns[column].partition_point(|own| own.0 < height - FLUSH)
    }

    fn position(&self, column: usize, height: f64) -> u32 {
        self.columns[column][self.rank(column, height)].1
    }

    /// From one height to another, up or down.
    fn upright(&self, column: usize, heights: [f64; 2]) -> Vec<u32> {
        let [from, to] = heights.map(|height| self.rank(column, height));
        let mut positions: Vec<u32> =
            self.columns[column][from.min(to)..=from.max(to)].iter().map(|own| own.1).collect();
        if from > to {
            positions.reverse();
        }
        positions
    }
}

impl Course {
    pub fn solid(&self, cancel: &Cancel) -> Result<Mesh> {
        let mut builder = MeshBuilder::default();
        let columns = Columns::new(self, &mut builder);
        let mut face = |ring: &[u32]| {
            let mut edges: Vec<Edge> = planar::around(ring).filter(|[from, to]| from != to).collect();
            planar::cancel(&mut edges);
            builder.flat_face(&edges);
        };
        // Up the first column and down the second.
        let upright = |first: (usize, [f64; 2]), (second, [low, high]): (usize, [f64; 2])| {
            [columns.upright(first.0, first.1), columns.upright(second, [high, low])].concat()
        };
        for (index, cell) in self.cells.iter().enumerate() {
            let [[left, right], [next_left, next_right]] = [0, 1].map(|end| columns.of_section[index + end]);
            let [across, next_across] =
                [0, 1].map(|end| self.sections[index + end][1] - self.sections[index + end][0]);
            let corners = |[start, end]: [f64; 2]| {
                [(left, start), (next_left, end), (next_right, end), (right, start)]
                    .map(|(column, height)| columns.position(column, height))
            };
            let [a, b, c, d] = corners(cell.underside);
            for (ring, [start, end]) in [(corners(cell.top), cell.top), ([d, c, b, a], cell.underside)] {
                // What both slopes and curves is not flat.
                if start != end && across.perp_dot(next_across).abs() > FLUSH / 100.0 {
                    face(&ring[..3]);
                    face(&[ring[2], ring[3], ring[0]]);
                } else {
                    face(&ring);
                }
            }
            let [start, end] = [0, 1].map(|end| [cell.underside[end], cell.top[end]]);
            face(&upright((next_left, end), (left, start)));
            face(&upright((right, start), (next_right, end)));
        }
        for (index, &[left, right]) in columns.of_section.iter().enumerate() {
            let before = index
                .checked_sub(1)
                .map(|before| &self.cells[before])
                .map(|cell| [cell.underside[1], cell.top[1]]);
            let after = self.cells.get(index).map(|cell| [cell.underside[0], cell.top[0]]);
            let jumps = match (before, after) {
                (Some(before), Some(after)) => vec![[before[1], after[1]], [after[0], before[0]]],
                _ => after.into_iter().chain(before.map(|[underside, top]| [top, underside])).collect(),
            };
            jumps.into_iter().for_each(|heights| face(&upright((left, heights), (right, heights))));
        }
        Ok(mark_self_intersection(builder.finish(Closure::Solid), cancel)?)
    }
}
