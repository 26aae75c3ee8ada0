//! Lines that meet end to end, followed into chains. The ends of line `n` have the numbers `2n` and `2n + 1`.

use crate::base::angle::sin_cos;
use glam::DVec3;

pub struct Chain {
    /// The end by which it enters each of its lines.
    pub entries: Vec<usize>,
}

impl Chain {
    /// Its first end and its last.
    pub fn ends(&self) -> [usize; 2] {
        [self.entries[0], self.entries[self.entries.len() - 1] ^ 1]
    }

    /// Its points in order, each joint once. `line` gives those of a line.
    pub fn points<'a>(&self, line: impl Fn(usize) -> &'a [DVec3]) -> Vec<DVec3> {
        let mut points = Vec::new();
        for &end in &self.entries {
            let own = line(end / 2).iter();
            let joint = usize::from(!points.is_empty());
            if end % 2 == 0 {
                points.extend(own.skip(joint));
            } else {
                points.extend(own.rev().skip(joint));
            }
        }
        points
    }
}

/// Each line is in one chain. `partners` has for each end the other that it is joined to, if any.
pub fn chains(partners: &[Option<usize>]) -> Vec<Chain> {
    let mut is_used = vec![false; partners.len() / 2];
    // Open chains are followed from a free end first; whatever is left is rings.
    let starts =
        (0..partners.len()).filter(|&end| partners[end].is_none()).chain((0..partners.len()).step_by(2));
    let chain = |start: usize| {
        let entries = std::iter::successors(Some(start), |&end| partners[end ^ 1]);
        let entries: Vec<usize> =
            entries.take_while(|end| !std::mem::replace(&mut is_used[end / 2], true)).collect();
        (!entries.is_empty()).then_some(Chain { entries })
    };
    starts.filter_map(chain).collect()
}

/// Pairs the ends that meet, the straightest first, unless they turn by more than `corner` degrees. For each end,
/// `places` names where it lies and `ways` is the direction in which its line leaves from there.
pub fn straightest_partners(places: &[u32], ways: &[DVec3], corner: f64) -> Vec<Option<usize>> {
    /// More ends at one place are paired in batches, which keeps the time in step with their number.
    const MOST_COMPARED: usize = 256;
    let least_cosine = sin_cos(corner).1 - 1e-9;
    let mut ends: Vec<usize> = (0..places.len()).collect();
    ends.sort_by_key(|&end| places[end]);
    let mut partners = vec![None; places.len()];
    for meeting in ends.chunk_by(|&a, &b| places[a] == places[b]).flat_map(|all| all.chunks(MOST_COMPARED)) {
        let pairs =
            meeting.iter().enumerate().flat_map(|(at, &a)| meeting[..at].iter().map(move |&b| (a, b)));
        let mut pairs: Vec<(f64, usize, usize)> = pairs.map(|(a, b)| (-ways[a].dot(ways[b]), a, b)).collect();
        // A line that is drawn twice does not turn back on itself.
        pairs.retain(|&(cosine, ..)| cosine >= least_cosine.max(-1.0 + 1e-9));
        // Rounded, so that noise does not choose between two equal turns.
        pairs.sort_by_key(|&(cosine, ..)| (-cosine * 1e6).round() as i64);
        for (_, a, b) in pairs {
            if partners[a].is_none() && partners[b].is_none() {
                partners[a] = Some(b);
                partners[b] = Some(a);
            }
        }
    }
    partners
}
