//! Finding a body's surface along a line.

use super::{Field, FieldError};
use crate::geometry::Bounds;
use glam::DVec3;

/// Ground that is thinner than this may be missed from above.
const THINNEST: f64 = 0.1;

impl Field {
    /// The point between one inside and one outside where the field is zero, given with its value there. It is
    /// good to about `precision` of their distance.
    pub fn root(&self, mut ends: [(DVec3, f64); 2], precision: f64) -> Result<(DVec3, f64), FieldError> {
        let (enough, mut best, mut last_side) = (precision * (ends[1].1 - ends[0].1), ends[1], None);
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
    pub fn ground_under(&self, top: DVec3, depth: f64) -> Result<Option<f64>, FieldError> {
        let mut pending = vec![(top.y - depth, top.y)];
        while let Some((low, high)) = pending.pop() {
            let [min, max] = [low, high].map(|height| top.with_y(height));
            if self.fills(&Bounds { min, max }).is_some() {
                continue;
            }
            if high - low > THINNEST.max(depth / 65_536.0) {
                pending.extend([(low, low.midpoint(high)), (low.midpoint(high), high)]);
                continue;
            }
            let ends = [(min, self.sample(min)?), (max, self.sample(max)?)];
            if ends[0].1 < 0.0 && ends[1].1 >= 0.0 {
                return Ok(Some(self.root(ends, 1e-9)?.0.y));
            }
        }
        Ok(None)
    }
}
