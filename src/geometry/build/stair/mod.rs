//! Stairs and ramps.
//!
//! [`fitting`] finds a centre line for a [`design`] within a room. The [`course`] along that is a row of [`flights`] and
//! landings, from which come the [`solid`], the well, and the [`railings`].

mod course;
mod design;
mod fitting;
mod flights;
mod railings;
mod solid;

pub use course::Course;
pub use design::{Design, RAMP_RUN};
pub use fitting::{Fit, Form, Room};
pub use railings::Railing;
