//! Finding a body's surface along a line.

use super::error::FieldError;
use super::kind::Field;
use crate::geometry::{Bounds, FLUSH};
use glam::DVec3;

/// Ground that is thinner than this may be missed from above.
const THINNEST: f64 = 0.0005;

/// The longest step where bounds prove nothing: down the face of a cliff, or in a formula that has none.
const LONGEST_STEP: f64 = 0.1;

/// Far above or below the origin, a step down a cliff may be this share of its height, or one would take minutes.
const FAR_STEP: f64 = 0.002;

/// Steps lengthen after so many have found nothing, so that going down a cliff does not take for ever.
const PATIENCE: f64 = 64.0;

/// What a ray that is cast straight down meets.
pub struct Landing {
    pub height: Option<f64>,
    /// It ran down an upright face on the way, so the least move might land it on top of that.
    pub has_grazed: bool,
}

impl Field {
    /// The point between one inside and one outside where the field is zero, given with its value there. It is
    /// good to about `precision` of their distance.
    pub fn root(&self, mut ends: [(DVec3, f64); 2], precision: f64) -> Result<(DVec3, f64), FieldError> {
        let enough = precision * (ends[1].1 - ends[0].1);
        let mut best = ends[1];
        let mut last_side = None;
        for _ in 0..40 {
            if best.1.abs() <= enough {
                break;
            }
            let point = ends[0].0.lerp(ends[1].0, ends[0].1 / (ends[0].1 - ends[1].1));
            best = (point, self.sample(point)?);
            let side = usize::from(best.1 >= 0.0);
            ends[side] = best;
            // The Illinois rule: an end that stays twice counts for half, so that both close in.
            if last_side.replace(side) == Some(side) {
                ends[1 - side].1 /= 2.0;
            }
        }
        Ok(best)
    }

    /// The highest surface under a point, within `depth` of it. Starting inside the body, that is the next floor
    /// below.
    pub fn ground_under(&self, top: DVec3, depth: f64) -> Result<Landing, FieldError> {
        let mut has_grazed = false;
        let mut searched = 0.0;
        let mut pending = vec![(top.y - depth, top.y)];
        while let Some((low, high)) = pending.pop() {
            let [min, max] = [low, high].map(|height| top.with_y(height));
            let step = match self.range(&Bounds { min, max }) {
                Some(range) if range.high < 0.0 || range.low >= 0.0 => {
                    searched = 0.0;
                    continue;
                }
                Some(_) => (searched / PATIENCE).clamp(THINNEST, LONGEST_STEP.max(low.abs() * FAR_STEP)),
                None => LONGEST_STEP.max(depth / 262_144.0),
            };
            if high - low > step {
                pending.extend([(low, low.midpoint(high)), (low.midpoint(high), high)]);
                continue;
            }
            let ends = [(min, self.sample(min)?), (max, self.sample(max)?)];
            has_grazed |= ends.iter().all(|end| end.1.abs() < FLUSH / 10.0);
            if ends[0].1 < 0.0 && ends[1].1 >= 0.0 {
                return Ok(Landing { height: Some(self.root(ends, 1e-9)?.0.y), has_grazed });
            }
            searched += high - low;
        }
        Ok(Landing { height: None, has_grazed })
    }
}
