//! From centre lines to roads, junctions, pavements and blocks.
//!
//! After [`snapping`] onto each other, the lines are [`noded`] into a [`network`]. Each link is widened into a [`strip`]. The
//! outline of all those is the [`kerbs`], whose corners are rounded, and which show how far each junction reaches along its
//! arms. One overlay of all that is the [`paving`]: a [`mosaic`] whose faces share their points, and so cover the site once.
//!
//! No rule tells a dual carriageway or a slip road. A link whose kerbs never come clear of its neighbours is part of a
//! junction, and whatever land is left too small to build on is an island.
//!
//! [`grading`] gives a network its heights, and [`standards`] has the widths that go with OpenStreetMap's classes.

mod grading;
mod kerbs;
mod mosaic;
mod network;
mod noded;
mod paving;
mod snapping;
pub mod standards;
mod street;
mod strip;

pub use grading::{Bed, grade};
pub use network::{Link, Network};
pub use paving::{Crossing, Kerb, Paving, Surface, pave};
pub use snapping::SNAP;
pub use street::Street;
