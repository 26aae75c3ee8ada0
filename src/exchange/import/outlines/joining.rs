//! Joining loose lines where their ends meet.

use super::feature::FeatureGeometry;
use crate::base::digest::Digest;
use crate::exchange::import::imported::Skipped;
use crate::exchange::import::weld::representatives;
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
    let mut is_used = vec![false; lines.len()];
    for (index, line) in lines.iter().enumerate() {
        let [from, to] = [0, 1].map(|end| places[2 * index + end]);
        let middle = line.iter().sum::<DVec3>() / line.len() as f64;
        // A line drawn twice, or one that goes nowhere, would stop an outline from closing.
        let key = Digest::of(&([from.min(to), from.max(to)], line.len(), (middle / reach / 4.0).round()));
        let is_new = seen.insert(key) || (line.len() == 2 && from == to);
        let is_dot = from == to && line.iter().all(|point| point.distance(line[0]) <= reach);
        is_used[index] = !is_new || is_dot;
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
    // Open chains are followed from a free end first; whatever is left is rings.
    let starts = (0..places.len()).filter(|&end| partner(end).is_none()).chain((0..places.len()).step_by(2));
    let mut outlines = Vec::new();
    for start in starts {
        let mut points = Vec::new();
        let mut next = Some(start);
        let mut last = start;
        while let Some(end) = next.filter(|end| !std::mem::replace(&mut is_used[end / 2], true)) {
            if end % 2 == 1 {
                lines[end / 2].reverse();
            }
            points.extend_from_slice(&lines[end / 2][usize::from(!points.is_empty())..]);
            next = partner(end ^ 1);
            last = end ^ 1;
        }
        match points.split_last() {
            Some((_, ring)) if places[start] == places[last] => {
                outlines.push(FeatureGeometry::Polygon(vec![ring.to_vec()]))
            }
            Some(_) => outlines.push(FeatureGeometry::Line(points)),
            None => {}
        }
    }
    outlines
}
