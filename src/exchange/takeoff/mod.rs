//! The outputs as a building: whole elements, on storeys, with their sizes. Schedules, drawings and IFC all start here.
//!
//! [`whole`] runs the steps. [`gather`] brings the parts of each [`element`] together, [`buildings`] and [`storeys`] find
//! where it stands, [`walls`] divides walls at corners and floors, [`size`] measures, and [`marks`] names equal windows
//! and doors. [`openings`] pairs the holes with what fills them. Each does its work once for [`distinct`] shapes.
//! A step that fails names its element in an [`error`].

mod buildings;
mod distinct;
mod element;
mod error;
mod gather;
mod marks;
mod openings;
mod size;
mod storeys;
mod walls;
mod whole;

pub use element::{Element, Place, upright};
pub use error::TakeoffError;
pub use openings::{Opening, openings};
pub use storeys::Storey;
pub use whole::{Detail, Takeoff};
