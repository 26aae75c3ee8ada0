//! Where one can stand in a room, as a grid with a bit for each cell.

use super::room::Zone;
use crate::geometry::Region;
use crate::planning::shapes::Rect;
use glam::{DVec2, dvec2};
use std::ops::Range;

/// In metres: half of the narrowest way between pieces, and the finest cell.
const BODY: f64 = 0.29;
const FINEST: f64 = 0.09;
const COLUMNS: usize = u128::BITS as usize;

#[derive(Clone)]
pub struct Floor {
    /// The middle of the first cell.
    origin: DVec2,
    cell: f64,
    rows: Vec<u128>,
}

impl Floor {
    pub fn of(plan: &Region) -> Self {
        let bounds = Rect::around(plan.points());
        let cell = FINEST.max(bounds.size().max_element() / (COLUMNS - 1) as f64);
        let mut floor = Self {
            origin: bounds.min + cell / 2.0,
            cell,
            rows: vec![0; (bounds.size().y / cell) as usize + 1],
        };
        for row in 0..floor.rows.len() {
            let [from, to] = [bounds.min.x - 1.0, bounds.max.x + 1.0];
            for span in plan.spans_along([from, to].map(|x| dvec2(x, floor.y_of(row)))) {
                floor.rows[row] |= floor.bits(span.map(|share| from + (to - from) * share));
            }
        }
        plan.sides().for_each(|side| floor.block(Zone::along(side, 0.0)));
        floor
    }

    fn y_of(&self, row: usize) -> f64 {
        self.origin.y + self.cell * row as f64
    }

    /// The cells whose middles lie within a span along one axis.
    fn cells(&self, axis: usize, span: [f64; 2], count: usize) -> Range<usize> {
        let [first, end] =
            span.map(|at| (((at - self.origin[axis]) / self.cell).ceil().max(0.0) as usize).min(count));
        first..end
    }

    fn bits(&self, span: [f64; 2]) -> u128 {
        let cells = self.cells(0, span, COLUMNS);
        if cells.is_empty() { 0 } else { u128::MAX >> (COLUMNS - cells.len()) << cells.start }
    }

    /// Each row that a zone covers, with its cells there.
    fn under(&self, zone: Zone) -> impl Iterator<Item = (usize, u128)> {
        let reach = zone.reach(DVec2::Y);
        self.cells(1, [zone.centre.y - reach, zone.centre.y + reach], self.rows.len()).map(move |row| {
            let mut span = [f64::NEG_INFINITY, f64::INFINITY];
            for (axis, half) in [(zone.along, zone.half.x), (zone.along.perp(), zone.half.y)] {
                if axis.x.abs() > 1e-6 {
                    let middle = zone.centre.x - (self.y_of(row) - zone.centre.y) * axis.y / axis.x;
                    span = [
                        span[0].max(middle - half / axis.x.abs()),
                        span[1].min(middle + half / axis.x.abs()),
                    ];
                }
            }
            (row, self.bits(span))
        })
    }

    pub fn block(&mut self, solid: Zone) {
        for (row, cells) in Vec::from_iter(self.under(solid.grown(BODY))) {
            self.rows[row] &= !cells;
        }
    }

    pub fn has_room_in(&self, zone: Zone) -> bool {
        self.under(zone).any(|(row, cells)| self.rows[row] & cells != 0)
    }

    /// The part that can be walked to from a zone.
    pub fn reached_from(&self, start: Zone) -> Self {
        let mut rows = vec![0; self.rows.len()];
        self.under(start).for_each(|(row, cells)| rows[row] = self.rows[row] & cells);
        // Adding a seed to a run of bits carries along it, which fills it from the seed up.
        let filled_up = |free: u128, seeds: u128| (free.wrapping_add(seeds) ^ free | seeds) & free;
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for row in (0..rows.len()).chain((0..rows.len()).rev()) {
                let free = self.rows[row];
                let seeds =
                    (rows[row] | rows[row.saturating_sub(1)] | rows.get(row + 1).copied().unwrap_or(0))
                        & free;
                let filled = filled_up(free, seeds)
                    | filled_up(free.reverse_bits(), seeds.reverse_bits()).reverse_bits();
                has_grown |= std::mem::replace(&mut rows[row], filled) != filled;
            }
        }
        Self { rows, ..*self }
    }
}
