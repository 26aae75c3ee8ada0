//! The outputs as a site of buildings, storeys and whole elements. Schedules, drawings and IFC all start here.
//!
//! [`whole`] runs the steps. [`gather`] brings the parts of each [`element`] together. [`buildings`] and [`storeys`] read
//! where it stands from its record, and [`guess`] makes up for shapes that bring none. [`walls`] divides walls into their
//! [`sides`] by [`carving`], [`spaces`] fits rooms to their floors, [`size`] measures, and [`marks`] names equal windows and doors.
//! [`openings`] pairs the holes with what fills them, [`strays`] finds what fills none, and [`operations`] how each opens.
//! [`enclosure`] tells indoors from out, [`gross`] gives a room its share of the walls, [`flats`] groups rooms, and
//! [`stairway`] reads a stair.
//! Each does its work once for [`distinct`] shapes. A step that fails names its element in an [`error`].

mod buildings;
mod carving;
mod distinct;
mod element;
mod enclosure;
mod error;
mod flats;
mod gather;
mod gross;
mod guess;
mod marks;
mod openings;
mod operations;
mod sides;
mod size;
mod spaces;
mod stairway;
mod storeys;
mod strays;
mod walls;
mod whole;

pub use distinct::map_distinct;
pub use element::{Element, HALF_TURN, HEADROOM, Place, upright};
pub use enclosure::{Enclosure, extents};
pub use error::TakeoffError;
pub use flats::Flat;
pub use openings::{Opening, openings, voided_volume};
pub use operations::Leaves;
pub use spaces::{FloorArea, area_of_wells};
pub use stairway::{Stairway, Tread};
pub use storeys::Storey;
pub use whole::{Detail, Takeoff};
