//! Telling an outline's true corners from the points that a survey leaves along its straight sides.

use super::path::Path;
use super::region::Region;
use crate::geometry::triangle::{to_segment_squared, to_side_squared};
use crate::geometry::{FLUSH, SURVEY};
use glam::{DVec2, DVec3};

/// A side is straight only if it bows by less than this share of its length.
const MOST_BOW: f64 = 0.005;

/// A straight side ends in turns of more than this. No curve turns so much after so little a bow.
const LEAST_TURN: f64 = 5_f64.to_radians();

impl Path {
    /// The points at its [`Self::true_corners`].
    pub fn corner_points(&self) -> Vec<DVec3> {
        self.true_corners().into_iter().map(|index| self.points[index]).collect()
    }

    /// The indices of the points that do not merely lie along a straight side, in rising order.
    pub fn true_corners(&self) -> Vec<usize> {
        let count = self.points.len();
        let point = |step: usize| self.points[step % count];
        // The point that is furthest from any other cannot be along a side.
        let reach = |index: &usize| point(*index).distance(point(0));
        let start =
            (0..count).max_by(|a, b| reach(a).total_cmp(&reach(b))).filter(|_| self.closed).unwrap_or(0);
        let steps: Vec<usize> = (start..start + count + usize::from(self.closed)).collect();

        let exact = thinned(&steps, point, FLUSH, |_, _| true);
        let is_between_corners = |kept: &[usize], side: usize| {
            let is_corner = |at: usize| {
                let before = at.checked_sub(1).or(self.closed.then(|| kept.len() - 2));
                let after = Some(at + 1).filter(|&after| after < kept.len()).or(self.closed.then_some(1));
                before.zip(after).is_none_or(|(before, after)| {
                    let [before, here, after] = [before, at, after].map(|at| point(kept[at]));
                    (here - before).angle_between(after - here) > LEAST_TURN
                })
            };
            is_corner(side) && is_corner(side + 1)
        };
        let mut corners = thinned(&exact, point, SURVEY, is_between_corners);
        corners.truncate(corners.len() - usize::from(self.closed));
        if self.closed && corners.len() < 3 {
            return (0..count).collect();
        }
        corners.iter_mut().for_each(|step| *step %= count);
        corners.sort_unstable();
        corners
    }
}

/// Rising `steps` without those that lie within a tolerance of the side between the ones that are kept.
fn thinned(
    steps: &[usize],
    point: impl Fn(usize) -> DVec3,
    tolerance: f64,
    may_be_straight: impl Fn(&[usize], usize) -> bool,
) -> Vec<usize> {
    let lies_along = |step: usize, ends: [usize; 2]| {
        let side @ [from, to] = ends.map(&point);
        to_segment_squared(point(step), side).sqrt() < tolerance.min(MOST_BOW * from.distance(to))
    };
    let mut guesses: Vec<usize> = Vec::new();
    for &step in steps {
        while matches!(guesses[..], [.., from, last] if lies_along(last, [from, step])) {
            guesses.pop();
        }
        guesses.push(step);
    }
    // Each point was only tried against its neighbours of the moment, which lets a whole curve slip through.
    let mut kept = vec![steps[0]];
    for (side, ends) in guesses.windows(2).enumerate() {
        let [from, to] = [ends[0], ends[1]].map(|end| steps.partition_point(|&step| step < end));
        let between = &steps[from + 1..to];
        if !may_be_straight(&guesses, side)
            || !between.iter().all(|&step| lies_along(step, [ends[0], ends[1]]))
        {
            kept.extend(between);
        }
        kept.push(ends[1]);
    }
    kept
}

impl Region {
    /// The direction of its longest straight side; of the first, if several are as long.
    pub fn longest_side(&self) -> DVec2 {
        let straight = self.straightened();
        let sides = straight.sides().map(|[from, to]| to - from);
        let longest =
            sides.reduce(|best, side| if side.length() > best.length() + FLUSH { side } else { best });
        longest.unwrap_or(DVec2::X).normalize()
    }

    /// With few points, and no side further than `tolerance` from where it was, by the method of Douglas and Peucker.
    /// A ring that is narrower than that goes. `None` if nothing is left, or if its rings would cross.
    pub fn coarsened(&self, tolerance: f64) -> Option<Self> {
        let rings = self.rings.iter().map(|ring| coarse_ring(ring, tolerance)).filter(|ring| ring.len() > 2);
        Self::from_rings(self.plane, rings.collect()).ok()
    }

    /// With only its true corners, unless its rings would then cross.
    pub fn straightened(&self) -> Self {
        let straight =
            |(ring, path): (&Vec<_>, Path)| path.true_corners().iter().map(|&index| ring[index]).collect();
        let rings: Vec<Vec<_>> = self.rings.iter().zip(self.outlines()).map(straight).collect();
        if rings == self.rings {
            return self.clone();
        }
        Self::from_rings(self.plane, rings).unwrap_or_else(|_| self.clone())
    }
}

/// The points of a ring that lie further than `tolerance` from the sides between the others that are kept.
pub fn coarse_ring(ring: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let point = |step: usize| ring[step % ring.len()];
    let furthest = |steps: std::ops::Range<usize>, side: [DVec2; 2]| {
        steps.map(|step| (step, to_side_squared(point(step), side))).max_by(|a, b| a.1.total_cmp(&b.1))
    };
    // The point that is furthest from any other is a corner.
    let Some((start, _)) = furthest(0..ring.len(), [ring[0]; 2]) else { return Vec::new() };
    let mut kept = Vec::new();
    let mut sides = vec![[start, start + ring.len()]];
    while let Some(ends @ [from, to]) = sides.pop() {
        match furthest(from + 1..to, ends.map(point)).filter(|(_, gap)| *gap > tolerance * tolerance) {
            Some((corner, _)) => sides.extend([[corner, to], [from, corner]]),
            None => kept.push(point(from)),
        }
    }
    kept
}
