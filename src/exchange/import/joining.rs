//! Finding the points that are one, and joining loose lines there.

use super::Skipped;
use super::drawing::Outline;
use crate::base::digest::Digest;
use glam::{DVec3, I64Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// For each point, the index of the first that lies within `reach` of it. Those do not move, so nothing drifts.
pub fn first_near(points: &[DVec3], reach: f64) -> Vec<u32> {
    // Cells are much wider than the reach, so that a point seldom has to look beyond its own.
    let cell_of = |point: DVec3| (point / (16.0 * reach) + 0.37).floor().as_i64vec3();
    let mut cells = FxHashMap::<I64Vec3, SmallVec<[u32; 2]>>::default();
    let first = |(index, &point): (u32, &DVec3)| {
        let [low, high] = [point - reach, point + reach].map(cell_of);
        let around = [low.x, high.x]
            .into_iter()
            .flat_map(|x| [low.y, high.y].map(|y| [low.z, high.z].map(|z| I64Vec3::new(x, y, z))))
            .flatten();
        let near = around
            .take(if low == high { 1 } else { 8 })
            .filter_map(|cell| cells.get(&cell))
            .flatten()
            .copied();
        near.filter(|&other| points[other as usize].distance(point) <= reach).min().unwrap_or_else(|| {
            cells.entry(cell_of(point)).or_default().push(index);
            index
        })
    };
    (0u32..).zip(points).map(first).collect()
}

/// Joins lines wherever exactly two ends meet. Those that come back to their start are closed.
pub fn join(mut lines: Vec<Vec<DVec3>>, reach: f64, skipped: &mut Skipped) -> Vec<Outline> {
    let count = lines.len();
    lines.retain(|line| line.len() > 1);
    skipped.add("zero-length outline", count - lines.len());
    let places =
        first_near(&lines.iter().flat_map(|line| [line[0], line[line.len() - 1]]).collect::<Vec<_>>(), reach);
    let (mut ends_at, mut seen, mut is_used) =
        (vec![SmallVec::<[usize; 2]>::new(); places.len()], FxHashSet::default(), vec![false; lines.len()]);
    for (index, line) in lines.iter().enumerate() {
        let ([from, to], middle) =
            ([0, 1].map(|end| places[2 * index + end]), line.iter().sum::<DVec3>() / line.len() as f64);
        // A line drawn twice, or one that goes nowhere, would stop an outline from closing.
        let is_new = seen.insert(Digest::of(&(
            [from.min(to), from.max(to)],
            line.len(),
            (middle / reach / 4.0).round(),
        ))) || (line.len() == 2 && from == to);
        let is_dot = from == to && line.iter().all(|point| point.distance(line[0]) <= reach);
        is_used[index] = !is_new || is_dot;
        match (is_dot, is_new) {
            (true, _) => skipped.add("zero-length outline", 1),
            (_, false) => skipped.add("doubled line", 1),
            _ if from == to => {}
            _ => [0, 1]
                .into_iter()
                .for_each(|end| ends_at[places[2 * index + end] as usize].push(2 * index + end)),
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
        let (mut points, mut next, mut last) = (Vec::new(), Some(start), start);
        while let Some(end) = next.filter(|end| !std::mem::replace(&mut is_used[end / 2], true)) {
            if end % 2 == 1 {
                lines[end / 2].reverse();
            }
            points.extend_from_slice(&lines[end / 2][usize::from(!points.is_empty())..]);
            (next, last) = (partner(end ^ 1), end ^ 1);
        }
        match points.split_last() {
            Some((_, ring)) if places[start] == places[last] => {
                outlines.push(Outline::Polygon(vec![ring.to_vec()]))
            }
            Some(_) => outlines.push(Outline::Line(points)),
            None => {}
        }
    }
    outlines
}
