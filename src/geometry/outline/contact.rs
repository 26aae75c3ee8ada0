//! Where the sides of two plans lie against each other.

use crate::geometry::{SURVEY, planar};
use glam::DVec2;

/// Two surveyed lines may each stray by [`SURVEY`].
pub const TOUCHING: f64 = 2.0 * SURVEY;

/// Takes a point to its distances along a side and to the left of it.
pub fn seen_along([from, to]: [DVec2; 2]) -> impl Fn(DVec2) -> DVec2 {
    let along = (to - from).normalize();
    move |point| DVec2::new(along.dot(point - from), along.perp_dot(point - from))
}

/// Each side and its reverse, so that a contact is found on either hand.
pub fn both_ways(sides: impl IntoIterator<Item = [DVec2; 2]>) -> impl Iterator<Item = [DVec2; 2]> {
    sides.into_iter().flat_map(|[from, to]| [[from, to], [to, from]])
}

/// The stretch of a side along which another runs the opposite way, as distances from the first one's start. Its ends
/// snap to that side's own.
pub fn contact([from, to]: [DVec2; 2], other: [DVec2; 2]) -> Option<[f64; 2]> {
    let length = from.distance(to);
    let [end, start] = other.map(seen_along([from, to]));
    let low = if start.x < TOUCHING { 0.0 } else { start.x };
    let high = if end.x > length - TOUCHING { length } else { end.x };
    let is_on_line = |at: f64| start.lerp(end, (at - start.x) / (end.x - start.x)).y.abs() < TOUCHING;
    (end.x > start.x && high - low > TOUCHING && is_on_line(low) && is_on_line(high)).then_some([low, high])
}

/// The stretches of a side that lie against any of the others, in order and joined where they meet.
pub fn contacts(side: [DVec2; 2], others: &[[DVec2; 2]]) -> Vec<[f64; 2]> {
    planar::joined_spans(others.iter().filter_map(|&other| contact(side, other)), TOUCHING)
}

/// The ends of each of a side's [`contacts`].
pub fn shared_stretches(side: [DVec2; 2], others: &[[DVec2; 2]]) -> Vec<[DVec2; 2]> {
    contacts(side, others).into_iter().map(|distances| stretch_of(side, distances)).collect()
}

/// The stretches of a side that lie against none of the others.
pub fn free_stretches(side: [DVec2; 2], others: &[[DVec2; 2]]) -> Vec<[DVec2; 2]> {
    let stops =
        [vec![0.0], contacts(side, others).into_flattened(), vec![side[0].distance(side[1])]].concat();
    let gaps = stops.as_chunks::<2>().0.iter().filter(|[from, to]| to - from > TOUCHING);
    gaps.map(|&gap| stretch_of(side, gap)).collect()
}

/// The two points of a side at these distances from its start.
pub fn stretch_of([from, to]: [DVec2; 2], distances: [f64; 2]) -> [DVec2; 2] {
    distances.map(|distance| from.move_towards(to, distance))
}
