//! A number at every point of space. As a body, a field is inside where it is negative.
//!
//! Each kind can also bound its values over a box. The bounds must be sound, never merely likely: the mesher
//! skips whatever they show to be all inside or all outside.

mod algebra;
mod cast;
mod distance;
mod heightmap;
mod level;
mod noise;
#[cfg(test)]
pub mod tests;

pub use algebra::{Blend, Computed, Constant, Ground, Moved, Thickened};
pub use distance::{Solid, Solids, Tube};
pub use heightmap::Heightmap;
pub use level::Levelled;
pub use noise::{Noise, NoiseSettings, NoiseStyle};

use crate::base::digest::{Content, Digest, Digester};
use crate::base::limits::{self, OverLimit};
use crate::base::{cancel::Cancelled, interval::Interval, memo::Memoised, words::rounded};
use crate::geometry::Bounds;
use glam::DVec3;
use std::sync::Arc;

pub trait Kind: Send + Sync {
    /// NaN where it has no value.
    fn value(&self, point: DVec3) -> f64;

    /// `None` if nothing can be said.
    fn range(&self, within: &Bounds) -> Option<Interval>;

    /// The fields that it is made from.
    fn parts(&self) -> &[Field] {
        &[]
    }

    /// A simpler field with exactly the same values within a box, if there is one.
    fn narrowed(&self, _within: &Bounds) -> Option<Field> {
        None
    }

    /// Why it has no value at a point.
    fn fault(&self, point: DVec3) -> Option<String> {
        self.parts().iter().find_map(|part| part.kind.fault(point))
    }

    /// Where there is something to see.
    fn extent(&self) -> Bounds {
        self.parts().iter().fold(Bounds::EMPTY, |all, part| all.union(part.kind.extent()))
    }

    /// It is the same all the way up, as a height is.
    fn ignores_y(&self) -> bool {
        false
    }

    fn bytes(&self) -> usize {
        0
    }
}

#[derive(Clone)]
pub struct Field {
    /// Of how it was made.
    key: Digest,
    /// How many fields one value takes; a shared one counts each time.
    size: usize,
    kind: Arc<dyn Kind>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FieldError {
    #[error("the field has no value at ({}, {}, {}): {}", rounded(.0.x, 4), rounded(.0.y, 4), rounded(.0.z, 4), .1)]
    NoValue(DVec3, String),
    #[error("`min` must be below `max`, but along {0} they are {1} and {2}")]
    NoRoom(char, f64, f64),
    #[error("`cell` is too small: the grid would be {over}. A `cell` of {fitting} would fit")]
    TooFine { over: OverLimit, fitting: f64 },
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Field {
    pub fn new(key: Digest, kind: impl Kind + 'static) -> Result<Self, OverLimit> {
        let size = 1 + kind.parts().iter().map(|part| part.size).sum::<usize>();
        limits::FIELD_SIZE.check(size)?;
        Ok(Self { key, size, kind: Arc::new(kind) })
    }

    /// One that never enters a memo key.
    fn unkeyed(kind: impl Kind + 'static) -> Self {
        Self { key: Digest::default(), size: 1, kind: Arc::new(kind) }
    }

    pub fn constant(value: f64) -> Self {
        Self { key: Digest::of(&("constant", value)), ..Self::unkeyed(Constant(value)) }
    }

    pub fn value(&self, point: DVec3) -> f64 {
        self.kind.value(point)
    }

    /// A finite value, or why there is none.
    pub fn sample(&self, point: DVec3) -> Result<f64, FieldError> {
        match self.kind.value(point) {
            value if value.is_finite() => Ok(value),
            _ => Err(FieldError::NoValue(
                point,
                self.kind.fault(point).unwrap_or_else(|| "it is not a finite number".to_owned()),
            )),
        }
    }

    /// The way in which it rises, from a value that is known at the point and three more a small step away.
    pub fn rising(&self, point: DVec3, value: f64, step: DVec3) -> Option<DVec3> {
        let slope = |axis: usize| (self.value(point + DVec3::AXES[axis] * step) - value) / step[axis];
        DVec3::new(slope(0), slope(1), slope(2)).try_normalize()
    }

    pub fn range(&self, within: &Bounds) -> Option<Interval> {
        self.kind.range(within)
    }

    /// Whether a box is all inside or all outside, if it is known to be either.
    pub fn fills(&self, within: &Bounds) -> Option<bool> {
        self.range(within)
            .and_then(|range| (range.high < 0.0 || range.low >= 0.0).then_some(range.high < 0.0))
    }

    /// The same field within a box, without the parts that make no difference there.
    pub fn narrowed(&self, within: &Bounds) -> Self {
        self.kind.narrowed(within).unwrap_or_else(|| self.clone())
    }

    /// A body that shows the field, and bounds that take in its features. A height is shown as its ground.
    pub fn shown(&self) -> (Self, Bounds) {
        let extent = self.kind.extent();
        let bounds = if extent.is_empty() {
            Bounds::of([DVec3::ZERO]).grown(20.0)
        } else {
            extent.grown(extent.size().max_element() / 16.0)
        };
        let ground = || Self { key: Digest::of(&("shown", self)), ..Self::unkeyed(Ground([self.clone()])) };
        match self.range(&bounds).filter(|_| self.kind.ignores_y()) {
            Some(heights) => {
                let heights = heights.widened(bounds.size().x / 32.0);
                (
                    ground(),
                    Bounds { min: bounds.min.with_y(heights.low), max: bounds.max.with_y(heights.high) },
                )
            }
            None => (self.clone(), bounds),
        }
    }
}

impl Content for Field {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.key);
    }
}

impl Memoised for Field {
    fn bytes(&self) -> usize {
        size_of_val(&*self.kind) + self.kind.bytes()
    }
}

/// The range of something that changes by at most `slope` for each metre.
fn around(value: f64, slope: f64, within: &Bounds) -> Option<Interval> {
    Interval::from(value).widened(slope * within.size().length() * (0.5 + 1e-9) + 1e-9).finite()
}
