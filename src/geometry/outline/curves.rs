//! Curves as lists of points.

use super::path::Path;
use super::region::direction;
use crate::base::limits;
use crate::geometry::{FLUSH, Plane, Result};
use glam::{DQuat, DVec2, DVec3};

/// Both ends included; angles run from +u toward +v.
pub fn arc(radius: f64, from: f64, to: f64, segments: usize) -> impl Iterator<Item = DVec2> {
    (0..=segments).map(move |step| direction(from + (to - from) * step as f64 / segments as f64) * radius)
}

/// In degrees. An arc that came nearer to a full turn would have no bounds.
pub const MOST_BEND: f64 = 350.0;
/// The most that an arc between two drawn points turns at each of its own, in degrees. It is slight enough to shade smoothly.
const BEND_STEP: f64 = 7.5;

/// The points between the ends of an arc that turns through `degrees`. A positive one bows to the side of `bow`, which
/// is a direction square to the line between them.
pub fn between([from, to]: [DVec3; 2], bow: DVec3, degrees: f64) -> impl Iterator<Item = DVec3> {
    // With an even count of pieces, one point lies at its crown.
    let pieces = 2 * (degrees.abs() / BEND_STEP / 2.0).ceil() as usize;
    let half = direction(degrees / 2.0);
    (1..pieces).map(move |step| {
        let spoke = direction(degrees * (step as f64 / pieces as f64 - 0.5));
        let out = bow * from.distance(to) * (spoke.x - half.x);
        from.midpoint(to) + ((to - from) * spoke.y + out) / (2.0 * half.y)
    })
}

/// The plane in which the segments of a drawn path bend: upright if it is drawn in X and Y, and otherwise in plan.
pub fn plane_of_drawing(points: &[DVec3]) -> Plane {
    let is_upright = points.iter().all(|point| point.z == points[0].z)
        && points.iter().any(|point| point.y != points[0].y);
    if is_upright { Plane::Wall } else { Plane::Plan }
}

/// The side to which a segment bows for a positive angle: toward +v, if it runs toward +u.
pub fn bow_of([from, to]: [DVec3; 2], plane: Plane) -> DVec3 {
    plane.lift(plane.project(to - from).perp().normalize_or_zero())
}

/// With its first tip on +u.
pub fn star(tips: usize, outer: f64, inner: f64) -> Vec<DVec2> {
    arc(1.0, 0.0, 360.0, 2 * tips)
        .zip([outer, inner].into_iter().cycle())
        .map(|(way, radius)| way * radius)
        .take(2 * tips)
        .collect()
}

/// Around Y from +X toward +Z, rising from y = 0.
pub fn helix(radius: f64, height: f64, degrees: f64, segments: usize) -> Vec<DVec3> {
    let rise = |step: usize| height * step as f64 / segments as f64;
    arc(radius, 0.0, degrees, segments)
        .enumerate()
        .map(|(step, point)| DVec3::new(point.x, rise(step), point.y))
        .collect()
}

impl Path {
    /// A point by an index that may be past either end. An open path is continued straight on.
    fn continued(&self, index: isize) -> DVec3 {
        let points = &self.points;
        let count = self.points.len();
        match index {
            _ if self.closed => points[index.rem_euclid(count as isize) as usize],
            ..0 => 2.0 * points[0] - points[1],
            _ => points.get(index as usize).copied().unwrap_or(2.0 * points[count - 1] - points[count - 2]),
        }
    }

    /// The centripetal Catmull–Rom spline through the points, which makes no loops or cusps between them.
    pub fn curved(&self, segments: usize) -> Result<Self> {
        limits::POINTS.check(self.points.len() * segments)?;
        let mut points = Vec::new();
        for span in 0..self.segments().count() as isize {
            let [a, b, c, d] = [-1, 0, 1, 2].map(|step| self.continued(span + step));
            let [before, between, after] = [a.distance(b), b.distance(c), c.distance(d)].map(f64::sqrt);
            let leaving = (c - b) + ((b - a) / before - (c - a) / (before + between)) * between;
            let arriving = (c - b) + ((d - c) / after - (d - b) / (between + after)) * between;
            points.extend((0..segments).map(|step| {
                let t = step as f64 / segments as f64;
                let s = 1.0 - step as f64 / segments as f64;
                b + (c - b) * (t * t * (3.0 - 2.0 * t)) + (leaving * s - arriving * t) * (s * t)
            }));
        }
        points.extend(self.points.last().filter(|_| !self.closed));
        Self::new(points, self.closed)
    }

    /// Each corner replaced by an arc. Where a side is too short for that, the radius shrinks to fit.
    pub fn rounded(&self, radius: f64, segments: usize) -> Result<Self> {
        limits::POINTS.check(self.points.len() * (segments + 1))?;
        let corners = self.true_corners();
        let straight = Self { points: corners.iter().map(|&index| self.points[index]).collect(), ..*self };
        let fillets: Vec<_> =
            (0..corners.len()).map(|corner| straight.fillet(corner, radius, segments)).collect();
        let mut points = Vec::new();
        for (index, &point) in self.points.iter().enumerate() {
            match corners.binary_search(&index) {
                Ok(corner) => points.extend(&fillets[corner]),
                Err(next) => {
                    // A point along a side stays, unless an arc has taken its place.
                    let is_clear_of = |corner: usize| {
                        let setback = fillets[corner][0].distance(straight.points[corner]);
                        point.distance(straight.points[corner]) > setback + FLUSH
                    };
                    let ends = [next + corners.len() - 1, next].map(|corner| corner % corners.len());
                    points.extend(ends.into_iter().all(is_clear_of).then_some(point));
                }
            }
        }
        Self::new(points, self.closed)
    }

    /// The points that take the place of one corner.
    fn fillet(&self, index: usize, radius: f64, segments: usize) -> Vec<DVec3> {
        let [before, corner, after] = [-1, 0, 1].map(|step| self.continued(index as isize + step));
        let incoming = (corner - before).normalize();
        let outgoing = (after - corner).normalize();
        let turn = incoming.angle_between(outgoing);
        let room = corner.distance(before).min(corner.distance(after)) / 2.0;
        let setback = (radius * (turn / 2.0).tan()).min(room);
        let axis = incoming.cross(outgoing);
        if setback < 10.0 * FLUSH || axis.length() < 1e-6 {
            return vec![corner];
        }
        let start = corner - incoming * setback;
        let axis = axis.normalize();
        let spoke = incoming.cross(axis) * (setback / (turn / 2.0).tan());
        let swung = |step: usize| DQuat::from_axis_angle(axis, turn * step as f64 / segments as f64) * spoke;
        (0..=segments).map(|step| start - spoke + swung(step)).collect()
    }
}
