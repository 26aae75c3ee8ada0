//! What solids are built from: a [`Path`] is a polyline in space, and a [`Region`] a flat area with holes.
//!
//! [`curves`] makes and rounds their points. [`corners`] tells corners from survey noise, [`bends`] tells them from the
//! points of a coarse curve, and [`runs`] groups the facets of a curve. [`sampling`] spreads points along a path and
//! within a region. [`contact`] finds the sides that two plans share, and [`side_names`] tells sides apart through edits.
//! [`chaining`] joins loose lines, [`clipping`] cuts them, and a [`Curve`] is a line in a plane that is measured along its length.

mod bends;
pub mod chaining;
mod clipping;
pub mod contact;
pub mod corners;
mod curve;
pub mod curves;
mod path;
mod region;
mod runs;
pub mod sampling;
pub mod side_names;

pub use curve::{Curve, Mitred, Ruler};
pub use path::{Path, cumulative_shares};
pub use region::{Region, corners_of, direction};
pub use runs::GENTLE_TURN;
