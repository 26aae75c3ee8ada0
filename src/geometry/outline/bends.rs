//! Telling the corners of a path from the points of a coarse curve.

use super::path::Path;
use glam::DVec3;

/// A smaller turn is survey noise along a side.
const LEAST_TURN: f64 = 1.0;

/// Within a curve, a point is a corner only if it turns this many times as far as a corner must elsewhere.
const CURVE_ALLOWANCE: f64 = 2.5;

/// A point that turns by more degrees gets no such allowance. A right angle rounded in two segments turns by 45°.
const MOST_TURN_OF_CURVE: f64 = 50.0;

/// Neighbours in a curve turn at least this share as far as each other. An arc's ends turn half as far as its middle.
const LIKE_TURN: f64 = 0.4;

/// A point at which a path turns.
struct Bend {
    point: usize,
    degrees: f64,
    axis: DVec3,
    /// From the start of the path.
    distance: f64,
}

impl Path {
    /// For each point, whether the path turns there by more than `corner` degrees. Three or more points that are within
    /// `longest_facet` of the next and turn alike are a curve, whose points may turn further without being corners.
    pub(super) fn corners(&self, corner: f64, longest_facet: f64) -> Vec<bool> {
        let mut bends = self.bends();
        let mut is_corner = vec![false; self.points.len()];
        let exceeds = |bend: &Bend, degrees: f64| bend.degrees > degrees + 1e-6;
        for bend in &bends {
            is_corner[bend.point] = exceeds(bend, corner);
        }

        bends.retain(|bend| bend.degrees > LEAST_TURN);
        let length = self.length();
        let are_in_one_curve = |first: &Bend, next: &Bend| {
            (next.distance - first.distance).rem_euclid(length) < longest_facet
                && first.axis.dot(next.axis) > 0.0
                && first.degrees.min(next.degrees) > LIKE_TURN * first.degrees.max(next.degrees)
        };
        if self.closed {
            // A curve may run on past the first point.
            let first_of_curve = (1..bends.len()).find(|&at| !are_in_one_curve(&bends[at - 1], &bends[at]));
            bends.rotate_left(first_of_curve.unwrap_or(0));
        }
        let corner_of_curve = (CURVE_ALLOWANCE * corner).min(MOST_TURN_OF_CURVE);
        for bend in bends.chunk_by(are_in_one_curve).filter(|curve| curve.len() >= 3).flatten() {
            is_corner[bend.point] &= exceeds(bend, corner_of_curve);
        }
        is_corner
    }

    /// One for each point but the ends of an open path.
    fn bends(&self) -> Vec<Bend> {
        let segments: Vec<DVec3> = self.segments().map(|[from, to]| to - from).collect();
        let mut bends = Vec::with_capacity(segments.len());
        let mut distance = 0.0;
        for (point, after) in segments.iter().enumerate() {
            if self.closed || point > 0 {
                let way_in = segments[(point + segments.len() - 1) % segments.len()].normalize();
                let way_on = after.normalize();
                let degrees = way_in.angle_between(way_on).to_degrees();
                bends.push(Bend { point, degrees, axis: way_in.cross(way_on), distance });
            }
            distance += after.length();
        }
        bends
    }
}
