//! What a shape covers, seen from above.

use crate::geometry::{FLUSH, planar};
use glam::DVec2;

/// A rounder outline has only so many of its corners sampled.
const MOST_CORNERS: usize = 64;

/// Flat figures that may overlap. One that has collapsed is a line or a point.
pub struct Shadow {
    pub points: Vec<DVec2>,
    pub triangles: Vec<[u32; 3]>,
}

impl Shadow {
    /// The points within it of a grid of so many lines each way, the places where those lines leave it, and the
    /// corners of its convex hull.
    pub fn samples(&self, lines: usize) -> Vec<DVec2> {
        let mut samples = planar::convex_hull(&self.points);
        let [min, max] = planar::extent(samples.iter().copied());
        samples = samples.iter().step_by(samples.len().div_ceil(MOST_CORNERS).max(1)).copied().collect();
        let grid: Vec<DVec2> =
            (0..lines).map(|line| min.lerp(max, line as f64 / (lines - 1) as f64)).collect();
        for (fixed, free) in [(0, 1), (1, 0)] {
            for line in &grid {
                let point = |along: f64| {
                    let mut point = *line;
                    point[free] = along;
                    point
                };
                let spans = self.spans(fixed, line[fixed]);
                let is_covered = |along: &f64| spans.iter().any(|&[from, to]| (from..=to).contains(along));
                samples.extend(grid.iter().map(|node| node[free]).filter(is_covered).map(point));
                let some = spans.iter().step_by(spans.len().div_ceil(lines).max(1));
                samples.extend(some.flatten().copied().map(point));
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        samples.retain(|point| seen.insert((point / FLUSH).round().as_i64vec2()));
        samples
    }

    /// The stretches that it covers of the line on which the axis `fixed` has a value, in order.
    fn spans(&self, fixed: usize, value: f64) -> Vec<[f64; 2]> {
        let span = |triangle: &[u32; 3]| {
            let corners = triangle.map(|corner| self.points[corner as usize]);
            let crossings = planar::around(&corners).filter_map(|[from, to]| {
                let [start, end] = [from, to].map(|end| end[fixed] - value);
                match start.abs() < FLUSH / 10.0 {
                    true => Some(from),
                    false => (start * end < 0.0).then(|| from.lerp(to, start / (start - end))),
                }
            });
            let [from, to] = planar::extent(crossings).map(|end| end[1 - fixed]);
            (from <= to).then_some([from, to])
        };
        planar::joined_spans(self.triangles.iter().filter_map(span), FLUSH)
    }
}
