//! The straight skeleton, found by moving every side of a region inward, at one metre per unit of time or at a
//! speed of its own.
//!
//! Edge events and split events are resolved alike. Whatever meets at a point, however much, is disconnected there and
//! joined up again by direction, so simultaneous events need no cases of their own. Sides that meet head on leave a
//! corner of no angle, which runs along their ridge at once.
//!
//! [`wavefront`] holds the state. [`propagate`] is the loop, in which [`forecast`] predicts, [`events`] picks the next
//! and [`joining`] resolves it. Last, [`tidy`] clears away what rounding has left.

mod events;
mod forecast;
mod joining;
mod offset;
mod propagate;
#[cfg(test)]
mod tests;
mod tidy;
mod wavefront;

pub use offset::{offset, offset_sides};
pub use wavefront::{SweptFace, Wavefront};
