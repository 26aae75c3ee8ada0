//! Corridors, cores and flats in the floors of a building, to a mix.
//!
//! The corridor follows the [`wings`], which are the ridges of the floor's straight skeleton, or a drawn path, or runs
//! round the middle of a deep floor. [`corridor`] makes those regions. What is left falls into [`rows`], each of which is
//! then a line to be divided. [`cores`] covers the corridor with as few cores as the [`walks`] allow, and [`stretch`] lists
//! the ways to fill what lies between them. [`mix`] takes one of those for each stretch, so that the counts come out right.
//! [`floor`] does all this for one corridor, [`verdict`] weighs the result, and [`building`] chooses among corridors and stands the cores on each other.

mod building;
mod cores;
mod corridor;
mod curve;
mod floor;
mod mix;
mod rows;
mod setting;
mod stretch;
mod terms;
mod units;
mod verdict;
mod walks;
mod wings;

pub use building::{Building, Storey, lay_out};
pub use terms::{Pin, Terms};
pub use units::{Flat, FloorPlan, Unit};
