//! Measures of one triangle or segment against a point, a box or another.

use crate::geometry::{Bounds, planar};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// A triangle's normal, as long as twice its area.
pub fn cross([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// In radians.
pub fn angle_at(points: [DVec3; 3], corner: usize) -> f64 {
    let [a, b] = [1, 2].map(|step| points[(corner + step) % 3] - points[corner]);
    a.cross(b).length().atan2(a.dot(b))
}

/// How far the furthest of some points lies from a plane.
pub fn greatest_height(points: impl IntoIterator<Item = DVec3>, origin: DVec3, normal: DVec3) -> f64 {
    points.into_iter().map(|point| normal.dot(point - origin).abs()).fold(0.0, f64::max)
}

/// Whether a triangle and a box share a point, by the separating axis theorem.
pub fn overlaps(corners: [DVec3; 3], bounds: &Bounds) -> bool {
    let offsets = corners.map(|corner| corner - bounds.centre());
    let half = bounds.size() / 2.0;
    let separates = |axis: DVec3| {
        let along = DVec3::new(offsets[0].dot(axis), offsets[1].dot(axis), offsets[2].dot(axis));
        along.min_element().max(-along.max_element()) > half.dot(axis.abs())
    };
    let is_apart_by = |edge: DVec3| {
        separates(DVec3::new(0.0, -edge.z, edge.y))
            || separates(DVec3::new(edge.z, 0.0, -edge.x))
            || separates(DVec3::new(-edge.y, edge.x, 0.0))
    };
    let [a, b, c] = corners;
    Bounds::of(corners).touches(bounds)
        && !separates(cross(corners))
        && !(is_apart_by(b - a) || is_apart_by(c - b) || is_apart_by(a - c))
}

pub fn nearest_on_segment(point: DVec3, [from, to]: [DVec3; 2]) -> DVec3 {
    from.lerp(to, share_along(point - from, to - from))
}

/// How far along a segment its nearest point to another lies, from 0 to 1. Both vectors are from its start.
#[inline]
pub fn share_along(offset: DVec3, along: DVec3) -> f64 {
    (offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

pub fn to_segment_squared(point: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    let along = to - from;
    let offset = point - from;
    (offset - along * share_along(offset, along)).length_squared()
}

/// As [`to_segment_squared`], in a plane.
pub fn to_side_squared(point: DVec2, side: [DVec2; 2]) -> f64 {
    to_segment_squared(point.extend(0.0), side.map(|end| end.extend(0.0)))
}

pub fn to_triangle_squared(point: DVec3, corners @ [a, b, c]: &[DVec3; 3]) -> f64 {
    let normal = (b - a).cross(c - a);
    let is_beyond = |&[from, to]: &[DVec3; 2]| (to - from).cross(point - from).dot(normal) <= 0.0;
    let to_edges = planar::around(corners)
        .filter(is_beyond)
        .map(|edge| to_segment_squared(point, edge))
        .reduce(f64::min);
    to_edges.unwrap_or_else(|| normal.dot(point - a).powi(2) / normal.length_squared())
}

/// The square of the distance between two triangles, which may have collapsed to segments or points.
pub fn between_squared(ours: &[DVec3; 3], theirs: &[DVec3; 3]) -> f64 {
    let mut least = f64::INFINITY;
    for (one, other) in [(ours, theirs), (theirs, ours)] {
        let normal = cross(*other);
        for [from, to] in planar::around(one) {
            least = least.min(to_triangle_squared(from, other));
            let [start, end] = [from, to].map(|end| normal.dot(end - other[0]));
            if start * end < 0.0 {
                least = least.min(to_triangle_squared(from.lerp(to, start / (start - end)), other));
            }
        }
    }
    // Otherwise the nearest points are within two edges.
    for [from, to] in planar::around(ours) {
        for edge @ [start, end] in planar::around(theirs) {
            let across = (to - from).cross(end - start);
            let share = (start - from).cross(end - start).dot(across) / across.length_squared();
            if (0.0..=1.0).contains(&share) {
                least = least.min(to_segment_squared(from.lerp(to, share), edge));
            }
        }
    }
    least
}

/// What a triangle adds to the winding number of a point, if it is straight above it. The test in plan is exact, so no
/// edge counts twice.
pub fn winding_from_above(corners: [DVec3; 3], point: DVec3) -> i32 {
    let normal = cross(corners);
    let is_above = normal.dot(corners[0] - point) * normal.y > 0.0;
    if is_above { planar::winding(planar::around(&corners.map(|corner| corner.zx())), point.zx()) } else { 0 }
}

/// How far along a line it passes through a triangle.
pub fn along_line([a, b, c]: [DVec3; 3], from: DVec3, direction: DVec3) -> Option<f64> {
    let sides = DVec3::from(
        [(a, b), (b, c), (c, a)].map(|(start, end)| (start - from).cross(end - start).dot(direction)),
    );
    let normal = (b - a).cross(c - a);
    let is_inside = sides.min_element() >= 0.0 || sides.max_element() <= 0.0;
    if !is_inside {
        return None;
    }
    let distance = normal.dot(a - from) / normal.dot(direction);
    distance.is_finite().then_some(distance)
}
