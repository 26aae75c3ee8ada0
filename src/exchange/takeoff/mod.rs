//! The outputs as a site of buildings, storeys and whole elements. Schedules, drawings and IFC all start here.
//!
//! [`whole`] runs the steps. [`gather`] brings the parts of each [`element`] together. [`buildings`] and [`storeys`] read
//! where it stands from its record, and [`guess`] makes up for shapes that bring none. [`walls`] divides walls into their
//! [`sides`] by [`carving`], [`spaces`] fits rooms to their floors, [`size`] measures, and [`marks`] names equal windows and doors.
//! [`openings`] pairs the holes with what fills them, [`strays`] finds what fills none, and [`doors`] how each opens.
//! Each does its work once for [`distinct`] shapes. A step that fails names its element in an [`error`].

mod buildings;
mod carving;
mod distinct;
mod doors;
mod element;
mod error;
mod gather;
mod guess;
mod marks;
mod openings;
mod sides;
mod size;
mod spaces;
mod storeys;
mod strays;
mod walls;
mod whole;

pub use doors::Doorway;
pub use element::{Element, Place, upright};
pub use error::TakeoffError;
pub use openings::{Opening, openings, voided_volume};
pub use spaces::FloorArea;
pub use storeys::Storey;
pub use whole::{Detail, Takeoff};
