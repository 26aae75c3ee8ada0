//! What is left of a path within some stretches of its segments, or outside them.

use super::path::Path;
use crate::geometry::planar::joined_spans;
use glam::DVec3;

impl Path {
    /// `spans` gives the stretches of a segment that are inside, as shares of the way along it and in any order.
    /// A piece of a segment that is no longer than `shortest` is dropped.
    pub fn clipped(
        &self,
        keeps_inside: bool,
        shortest: f64,
        spans: impl Fn([DVec3; 2]) -> Vec<[f64; 2]>,
    ) -> Vec<Self> {
        let mut runs: Vec<Vec<DVec3>> = Vec::new();
        for ends @ [from, to] in self.segments() {
            let slight = shortest / from.distance(to);
            let inside = joined_spans(
                spans(ends).into_iter().map(|span| span.map(|share| share.clamp(0.0, 1.0))),
                slight,
            );
            let bounds: Vec<f64> =
                [0.0].into_iter().chain(inside.into_iter().flatten()).chain([1.0]).collect();
            for &[start, end] in bounds[usize::from(keeps_inside)..].as_chunks().0 {
                if end - start > slight {
                    let first = if start > slight { from.lerp(to, start) } else { from };
                    let last = if end < 1.0 - slight { from.lerp(to, end) } else { to };
                    match runs.last_mut().filter(|run| run.last() == Some(&first)) {
                        Some(run) => run.push(last),
                        None => runs.push(vec![first, last]),
                    }
                }
            }
        }
        // A ring may start in the middle of what is left.
        if self.closed && runs.len() > 1 && runs[0].first() == runs[runs.len() - 1].last() {
            let first = runs.remove(0);
            runs.last_mut().into_iter().for_each(|last| last.extend(&first[1..]));
        }
        runs.into_iter().filter_map(|points| Self::new(points, false).ok()).collect()
    }
}
