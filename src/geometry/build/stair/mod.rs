//! Stairs and ramps.
//!
//! [`fitting`] finds a centre line within a room. The [`course`] along that is a row of treads and landings, from which
//! come the [`solid`], the well, and the [`railings`].

mod course;
mod fitting;
mod railings;
mod solid;

pub use course::{Course, Design};
pub use fitting::{Form, Room, fit};
pub use railings::Railing;
