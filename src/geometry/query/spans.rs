//! Where a straight line runs within a solid.

use crate::geometry::{FLUSH, Mesh, triangle};
use glam::DVec3;

/// A mesh of no more triangles is searched sooner without a tree.
const FEW: usize = 128;

impl Mesh {
    /// The stretches of the line `from + t × direction` that lie inside, as rising pairs of `t`.
    pub fn spans(&self, from: DVec3, direction: DVec3) -> Vec<[f64; 2]> {
        let mut crossings: Vec<(f64, bool)> = Vec::new();
        let mut try_triangle = |index: usize| {
            let met = triangle::along_line(self.points(index), from, direction);
            crossings.extend(met.map(|at| (at, self.cross(index).dot(direction) > 0.0)));
        };
        if self.triangles.len() <= FEW {
            (0..self.triangles.len()).for_each(try_triangle);
        } else {
            let bounds = self.bounds();
            let reach = direction.normalize() * (from.distance(bounds.centre()) + bounds.size().length());
            self.tree().along(from - reach, from + reach, FLUSH, &mut try_triangle);
        }
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        // A line through an edge meets two triangles there, so a second way in or out is passed over.
        let mut spans = Vec::new();
        let mut entry = None;
        for (at, is_way_out) in crossings {
            if is_way_out {
                spans.extend(entry.take().map(|start| [start, at]));
            } else {
                entry.get_or_insert(at);
            }
        }
        spans
    }
}
