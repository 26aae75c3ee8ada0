//! Which sides of a block lie along a street.

use crate::geometry::outline::contact::seen_along;
use crate::geometry::planar::{self, joined_spans};
use crate::geometry::{Bounds, Bvh, Region};
use glam::DVec2;

/// A side lies along a line that is no further in front of it: room for a pavement and half a wide road.
const REACH: f64 = 15.0;
/// Or that is no further than this from the back of its pavement.
const PAST_THE_PAVEMENT: f64 = 5.0;
pub const LONGEST_REACH: f64 = 70.0;
/// It may also be so far behind it, as a line that is drawn by eye along the side may be.
const BEHIND: f64 = 0.5;
/// The tangent of the widest angle between the two.
const ASKEW: f64 = 0.6;

/// The cosine of the least turn round the end of a street, 150°.
const ABOUT_TURN: f64 = -0.866;

/// A straight piece of a street's line.
pub struct Front {
    pub ends: [DVec2; 2],
    /// See [`reach_of`].
    pub reach: f64,
}

/// How far from its line a street has its fronts, given its width with both pavements.
pub fn reach_of(width: f64) -> f64 {
    (width / 2.0 + PAST_THE_PAVEMENT).clamp(REACH, LONGEST_REACH)
}

/// For each side, whether half of it lies along any of the streets. So do sides between two such, if together they are
/// shorter than `gap`: those of a rounded or splayed corner, but not those across a dead end.
pub fn along_streets(block: &Region, streets: &[Front], gap: f64) -> Vec<bool> {
    let tree = Bvh::new(streets.iter().map(|street| Bounds::of_flat(street.ends).grown(street.reach)));
    let is_along = |side: [DVec2; 2]| {
        let length = side[0].distance(side[1]);
        let mut spans = Vec::new();
        tree.touching(&Bounds::of_flat(side), |street| {
            let Front { ends, reach } = streets[street];
            let [from, to] = ends.map(seen_along(side));
            let span = [from.x.min(to.x).max(0.0), from.x.max(to.x).min(length)];
            let across = from.lerp(to, (span[0].midpoint(span[1]) - from.x) / (to.x - from.x)).y;
            if span[0] < span[1]
                && (to.y - from.y).abs() < ASKEW * (to.x - from.x).abs()
                && (-reach..BEHIND).contains(&across)
            {
                spans.push(span);
            }
        });
        joined_spans(spans, 0.0).iter().map(|[start, end]| end - start).sum::<f64>() > 0.499 * length
    };
    let mut fronts = Vec::new();
    for ring in &block.rings {
        let sides: Vec<[DVec2; 2]> = planar::around(ring).collect();
        let mut own: Vec<bool> = sides.iter().map(|&side| is_along(side)).collect();
        let along: Vec<usize> = (0..own.len()).filter(|&side| own[side]).collect();
        for [last, next] in planar::around(&along) {
            let between =
                (last + 1..if next > last { next } else { next + own.len() }).map(|side| side % sides.len());
            let length: f64 = between.clone().map(|side| sides[side][0].distance(sides[side][1])).sum();
            if length < gap && !pass_round_an_end(sides[last], sides[next]) {
                between.for_each(|side| own[side] = true);
            }
        }
        fronts.extend(own);
    }
    fronts
}

/// Whether two sides face each other across a street.
fn pass_round_an_end([from, to]: [DVec2; 2], next: [DVec2; 2]) -> bool {
    let way = (to - from).normalize();
    way.dot((next[1] - next[0]).normalize()) < ABOUT_TURN && way.perp_dot(next[0] - to) < 0.0
}
