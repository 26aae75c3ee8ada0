//! What solids are built from: a [`Path`] is a polyline in space, and a [`Region`] a flat area with holes.
//!
//! [`curves`] makes and rounds their points, [`corners`] tells which of those matter, and
//! [`sampling`] spreads points along and within them.

mod corners;
pub mod curves;
mod path;
mod region;
pub mod sampling;

pub use path::{Path, cumulative_shares};
pub use region::{Region, corners_of, direction};
