//! The straight skeleton by wavefront propagation, after Aichholzer, Aurenhammer, Alberts and Gärtner, "A Novel Type
//! of Skeleton for Polygons" (1995). Every side of a region moves inward, at one metre per unit of time or at a speed
//! of its own.
//!
//! The faces that the sides sweep cover the region once, holes allowed for, and the front at any time is the mitred
//! offset. Points within `FLUSH` are one. If rounding keeps the front from finishing, the result is an error.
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

pub use offset::{inset_sides, offset, offset_sides};
pub use wavefront::{SweptFace, Wavefront};
