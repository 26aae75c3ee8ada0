//! A spline that is given only by the points that it passes through.
//!
//! CAD programs draw the cubic with continuous curvature whose parameter runs by the lengths of the chords. An end with
//! no tangent is natural, which means straight, and a closed one is periodic.

use crate::exchange::import::outlines::bezier;
use glam::DVec3;

/// Each round at least halves the error, so this many reach the last digit.
const ROUNDS: usize = 60;

/// `None` if there are not two different points. A closed curve ends with its first point.
pub fn through(
    mut points: Vec<DVec3>,
    end_tangents: [Option<DVec3>; 2],
    is_closed: bool,
    tolerance: f64,
) -> Option<Vec<DVec3>> {
    if is_closed {
        points.extend(points.first().copied());
    }
    points.dedup();
    if points.len() < 2 {
        return None;
    }
    let tangents = tangents(&points, end_tangents, is_closed);
    let mut curve = vec![points[0]];
    for (ends, tangents) in points.windows(2).zip(tangents.windows(2)) {
        let third = ends[0].distance(ends[1]) / 3.0;
        let controls = [ends[0], ends[0] + tangents[0] * third, ends[1] - tangents[1] * third, ends[1]];
        curve.extend(bezier::flattened(&controls, tolerance));
    }
    Some(curve)
}

/// The derivative at each point, by Gauss-Seidel iteration on the conditions for equal curvature.
fn tangents(points: &[DVec3], given: [Option<DVec3>; 2], is_closed: bool) -> Vec<DVec3> {
    let chords: Vec<(DVec3, f64)> =
        points.windows(2).map(|ends| (ends[1] - ends[0]).normalize_and_length()).collect();
    let last = chords.len();
    let mut tangents = vec![DVec3::ZERO; points.len()];
    // For the point between two chords, each of which is numbered like the point at its start.
    let smooth = |tangents: &[DVec3], before: usize, after: usize| {
        let (way_in, length_in) = chords[before];
        let (way_out, length_out) = chords[after];
        let pull = length_out * (3.0 * way_in - tangents[before])
            + length_in * (3.0 * way_out - tangents[after + 1]);
        pull / (2.0 * (length_in + length_out))
    };
    for _ in 0..ROUNDS {
        for index in 1..last {
            tangents[index] = smooth(&tangents, index - 1, index);
        }
        let free = if is_closed {
            [smooth(&tangents, last - 1, 0); 2]
        } else {
            [(3.0 * chords[0].0 - tangents[1]) / 2.0, (3.0 * chords[last - 1].0 - tangents[last - 1]) / 2.0]
        };
        tangents[0] = given[0].unwrap_or(free[0]);
        tangents[last] = given[1].unwrap_or(free[1]);
    }
    tangents
}
