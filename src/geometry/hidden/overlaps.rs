//! Leaving one of the lines that lie on each other.

use crate::geometry::{Bounds, Bvh, FLUSH};
use glam::DVec2;
use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

/// No line is shorter, and lines that are closer are one.
pub(super) const FINEST: f64 = 5.0 * FLUSH;

/// A line on the page.
#[derive(Clone, Copy)]
pub struct Seen {
    pub ends: [DVec2; 2],
    pub owner: u32,
}

/// What is left of a line, as distances from its start, in order.
pub(super) struct Stretches(pub SmallVec<[[f64; 2]; 4]>);

impl Stretches {
    pub fn whole(length: f64) -> Self {
        Self(smallvec![[0.0, length]])
    }

    pub fn remove(&mut self, [from, to]: [f64; 2]) {
        let first = self.0.partition_point(|stretch| stretch[1] <= from);
        let count = self.0[first..].iter().take_while(|stretch| stretch[0] < to).count();
        if count > 0 && from < to {
            let rests = [[self.0[first][0], from], [to, self.0[first + count - 1][1]]];
            self.0.drain(first..first + count);
            self.0.insert_many(first, rests.into_iter().filter(|[start, end]| end - start > FINEST));
        }
    }

    pub fn of(self, line: Seen) -> impl Iterator<Item = Seen> {
        let [start, end] = line.ends;
        let at = move |distance: f64| start.lerp(end, distance / start.distance(end));
        self.0.into_iter().map(move |stretch| Seen { ends: stretch.map(at), ..line })
    }
}

/// Where lines coincide, the earliest stays. Those that are `drawn` already come before all.
pub fn without_overlaps(drawn: &[[DVec2; 2]], lines: &[Seen]) -> Vec<Seen> {
    let all: Vec<[DVec2; 2]> = drawn.iter().copied().chain(lines.iter().map(|line| line.ends)).collect();
    let tree = Bvh::new(all.iter().map(|ends| Bounds::of_flat(*ends)));
    let left_of = |(index, line): (usize, &Seen)| {
        let [start, end] = line.ends;
        let (along, length) = (end - start).normalize_and_length();
        let mut left = Stretches::whole(length);
        tree.along(start.extend(0.0), end.extend(0.0), FINEST, |other| {
            if other < drawn.len() + index && are_collinear(line.ends, all[other]) {
                let [from, to] = all[other].map(|point| (point - start).dot(along));
                left.remove([from.min(to), from.max(to)]);
            }
        });
        left.of(*line)
    };
    lines.par_iter().enumerate().flat_map_iter(left_of).collect()
}

/// The shorter is held against the longer, whose direction is the surer.
fn are_collinear(a: [DVec2; 2], b: [DVec2; 2]) -> bool {
    let [[from, to], shorter] =
        if a[0].distance_squared(a[1]) > b[0].distance_squared(b[1]) { [a, b] } else { [b, a] };
    let along = (to - from).normalize_or_zero();
    shorter.iter().all(|point| along.perp_dot(point - from).abs() < FINEST)
}
