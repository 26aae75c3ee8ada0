//! Joining loose lines where their ends meet.

use super::feature::FeatureGeometry;
use crate::base::digest::Digest;
use crate::exchange::import::imported::Skipped;
use crate::geometry::outline::chaining::{Chain, chains};
use crate::geometry::weld::representatives;
use glam::DVec3;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// Joins lines wherever exactly two ends meet. Those that come back to their start are closed.
pub fn join(mut lines: Vec<Vec<DVec3>>, reach: f64, skipped: &mut Skipped) -> Vec<FeatureGeometry> {
    let count = lines.len();
    lines.retain(|line| line.len() > 1);
    skipped.add("zero-length outline", count - lines.len());
    let places = representatives(
        &lines.iter().flat_map(|line| [line[0], line[line.len() - 1]]).collect::<Vec<_>>(),
        reach,
    );
    let mut ends_at = vec![SmallVec::<[usize; 2]>::new(); places.len()];
    let mut seen = FxHashSet::default();
    let mut is_skipped = vec![false; lines.len()];
    for (index, line) in lines.iter().enumerate() {
        let [from, to] = [0, 1].map(|end| places[2 * index + end]);
        let middle = line.iter().sum::<DVec3>() / line.len() as f64;
        // A line drawn twice, or one that goes nowhere, would stop an outline from closing.
        let key = Digest::of(&([from.min(to), from.max(to)], line.len(), (middle / reach / 4.0).round()));
        let is_new = seen.insert(key) || (line.len() == 2 && from == to);
        let is_dot = from == to && line.iter().all(|point| point.distance(line[0]) <= reach);
        is_skipped[index] = !is_new || is_dot;
        if is_dot {
            skipped.add("zero-length outline", 1);
        } else if !is_new {
            skipped.add("doubled line", 1);
        } else if from != to {
            ends_at[from as usize].push(2 * index);
            ends_at[to as usize].push(2 * index + 1);
        }
    }
    let partner = |end: usize| match ends_at[places[end] as usize][..] {
        [a, b] if end == a || end == b => Some(a + b - end),
        _ => None,
    };
    let partners: Vec<Option<usize>> = (0..places.len()).map(partner).collect();
    let outline = |chain: &Chain| {
        let mut points = chain.points(|line| &lines[line]);
        let [first, last] = chain.ends();
        if places[first] != places[last] {
            return FeatureGeometry::Line(points);
        }
        points.pop();
        FeatureGeometry::Polygon(vec![points])
    };
    chains(&partners).iter().filter(|chain| !is_skipped[chain.entries[0] / 2]).map(outline).collect()
}
