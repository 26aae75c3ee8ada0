//! Narrowing corners until no polygon is used up, turned over or crossed by its own outline.

use super::corners::Corners;
use crate::base::cancel::{Cancel, Cancelled};
use crate::geometry::finish::polygons::Polygon;
use crate::geometry::triangle::to_segment_squared;
use crate::geometry::{Bounds, Bvh};
use glam::DVec3;
use rayon::prelude::*;

/// The share of a side's length that may be used up.
const MOST_USED: f64 = 0.9;

/// What is left of a width that does not fit, before it is tried again.
const STEP: f64 = 0.8;

/// A polygon of more sides is worth a tree.
const MANY_SIDES: usize = 16;

/// A corner, and the share of its width that it may keep.
type Narrowing = (usize, f64);

type Segment = [DVec3; 2];

/// Only the polygons round the `changed` corners can be at fault.
pub fn fit(corners: &mut Corners, mut changed: Vec<usize>, cancel: &Cancel) -> Result<(), Cancelled> {
    while !changed.is_empty() {
        cancel.check()?;
        let sides = changed.iter().flat_map(|&corner| &corners.corners[corner].sides);
        let mut suspects: Vec<usize> = sides.map(|&side| corners.polygons.sides[side].polygon).collect();
        suspects.sort_unstable();
        suspects.dedup();
        let faults = |&polygon: &usize| faults(corners, &corners.polygons.polygons[polygon]);
        let mut narrowings: Vec<Narrowing> = suspects.par_iter().flat_map_iter(faults).collect();
        narrowings.retain(|&(corner, _)| corners.corners[corner].width > 0.0);
        narrowings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        narrowings.dedup_by_key(|(corner, _)| *corner);
        narrowings.iter().for_each(|&(corner, share)| corners.corners[corner].narrow(share));
        changed = narrowings.into_iter().map(|(corner, _)| corner).collect();
    }
    Ok(())
}

/// A side before and after its ends have moved.
struct Moved {
    corners: [usize; 2],
    before: Segment,
    after: Segment,
}

fn faults(corners: &Corners, polygon: &Polygon) -> Vec<Narrowing> {
    if polygon.sides.iter().all(|&side| corners.corner(side).width == 0.0) {
        return Vec::new();
    }
    let moved = |&side: &usize| {
        let ends = [side, corners.polygons.sides[side].next];
        let before = corners.polygons.ends(side);
        let after = [0, 1].map(|end| before[end] + corners.shift(ends[end]));
        Moved { corners: ends.map(|end| corners.corner_of(end)), before, after }
    };
    let sides: Vec<Moved> = polygon.sides.iter().map(moved).collect();
    let used_up: Vec<Narrowing> = sides.iter().flat_map(Moved::overuse).collect();
    if !used_up.is_empty() {
        return used_up;
    }
    let crossing = crossings(&sides, polygon.normal);
    if crossing.is_empty() && is_turned_over(&sides, polygon.normal) {
        return sides.iter().map(|side| (side.corners[0], STEP)).collect();
    }
    crossing
}

impl Moved {
    fn overuse(&self) -> impl Iterator<Item = Narrowing> + use<> {
        let (along, length) = (self.before[1] - self.before[0]).normalize_and_length();
        let used = [along.dot(self.after[0] - self.before[0]), along.dot(self.before[1] - self.after[1])];
        let share = MOST_USED * length / (used[0] + used[1]);
        // Rounding must not ask for the same again.
        let is_overused = (0.0..0.999).contains(&share);
        let users = self.corners.into_iter().zip(used).filter(move |&(_, used)| is_overused && used > 0.0);
        users.map(move |(corner, _)| (corner, share))
    }

    /// Whether it ends up on another side, or has passed over it.
    fn runs_into(&self, other: &Self, normal: DVec3) -> bool {
        if self.before.iter().any(|end| other.before.contains(end)) || self.before == self.after {
            return false;
        }
        let travel = self.before[0].distance(self.after[0]).max(self.before[1].distance(self.after[1]));
        let least = 0.04 * travel.min(gap(self.before, other.before, normal));
        let swept = [self.after, [self.before[0], self.after[0]], [self.before[1], self.after[1]]];
        swept
            .iter()
            .any(|&own| [other.before, other.after].iter().any(|&theirs| gap(own, theirs, normal) < least))
    }
}

fn crossings(sides: &[Moved], normal: DVec3) -> Vec<Narrowing> {
    let reach = |side: &Moved| {
        let travel = side.before[0].distance(side.after[0]);
        Bounds::of(side.before.into_iter().chain(side.after)).grown(0.1 * travel)
    };
    let tree = (sides.len() > MANY_SIDES).then(|| Bvh::new(sides.iter().map(reach)));
    let mut found = Vec::new();
    for side in sides {
        let bounds = reach(side);
        let mut visit = |other: usize| {
            if bounds.touches(&reach(&sides[other])) && side.runs_into(&sides[other], normal) {
                found.extend(
                    side.corners.into_iter().chain(sides[other].corners).map(|corner| (corner, STEP)),
                );
            }
        };
        match &tree {
            Some(tree) => tree.touching(&bounds, visit),
            None => (0..sides.len()).for_each(&mut visit),
        }
    }
    found
}

/// Or tipped far out of its plane.
fn is_turned_over(sides: &[Moved], normal: DVec3) -> bool {
    let origin = sides[0].before[0];
    let area: DVec3 = sides.iter().map(|side| (side.after[0] - origin).cross(side.after[1] - origin)).sum();
    area.normalize_or_zero().dot(normal) < 0.8
}

/// The distance between two segments that lie in about one plane.
fn gap(ours: Segment, theirs: Segment, normal: DVec3) -> f64 {
    let straddles = |[from, to]: Segment, ends: Segment| {
        let [a, b] = ends.map(|end| (to - from).cross(end - from).dot(normal));
        // Segments in one line are left to the distances below, since rounding gives them any sign.
        a * b < 0.0 && (a - b).abs() > 1e-9 * from.distance(to) * ends[0].distance(ends[1])
    };
    if straddles(ours, theirs) && straddles(theirs, ours) {
        return 0.0;
    }
    let to_theirs = ours.map(|end| to_segment_squared(end, theirs));
    let to_ours = theirs.map(|end| to_segment_squared(end, ours));
    to_theirs.into_iter().chain(to_ours).fold(f64::INFINITY, f64::min).sqrt()
}
