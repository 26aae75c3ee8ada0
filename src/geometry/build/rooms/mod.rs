//! A floor's rooms, and the walls between them.
//!
//! [`snapping`] makes what was drawn meet exactly. A [`layout`] finds the [`faces`] that it closes, and the lines between
//! those. Once each line has a thickness, [`fabric`] gives the walls and the clear spaces,
//! [`stretches`] the places for openings, and [`access`] the way to each room.

mod access;
mod fabric;
mod faces;
mod layout;
mod snapping;
mod stretches;

pub use access::{Crossing, ways_in};
pub use fabric::{Fabric, Leaves};
pub use faces::divided;
pub use layout::{Layout, Line};
pub use snapping::Stroke;
pub use stretches::{RoomFaces, Stretch};
