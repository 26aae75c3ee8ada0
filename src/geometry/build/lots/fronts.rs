//! Which sides of a block lie along a street.

use crate::geometry::outline::contact::seen_along;
use crate::geometry::planar::{self, joined_spans};
use crate::geometry::{Bounds, Bvh, Region};
use glam::DVec2;

/// A side lies along a line that is no further in front of it: room for a pavement and half a wide road.
pub const REACH: f64 = 15.0;
/// It may also be so far behind it, as a line that is drawn by eye along the side may be.
const BEHIND: f64 = 0.5;
/// The tangent of the widest angle between the two.
const ASKEW: f64 = 0.6;

/// For each side, whether half of it lies along any of some segments. So do sides between two such, if together they are
/// shorter than `gap`: those of a rounded or splayed corner.
pub fn along_streets(block: &Region, streets: &[[DVec2; 2]], gap: f64) -> Vec<bool> {
    let tree = Bvh::new(streets.iter().map(|&ends| Bounds::of_flat(ends)));
    let is_along = |side: [DVec2; 2]| {
        let length = side[0].distance(side[1]);
        let mut spans = Vec::new();
        tree.touching(&Bounds::of_flat(side).grown(REACH), |street| {
            let [from, to] = streets[street].map(seen_along(side));
            let span = [from.x.min(to.x).max(0.0), from.x.max(to.x).min(length)];
            let across = from.lerp(to, (span[0].midpoint(span[1]) - from.x) / (to.x - from.x)).y;
            if span[0] < span[1]
                && (to.y - from.y).abs() < ASKEW * (to.x - from.x).abs()
                && (-REACH..BEHIND).contains(&across)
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
            if between.clone().map(|side| sides[side][0].distance(sides[side][1])).sum::<f64>() < gap {
                between.for_each(|side| own[side] = true);
            }
        }
        fronts.extend(own);
    }
    fronts
}
