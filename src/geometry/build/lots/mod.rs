//! Lots along the outline of a block, after Vanegas and others, "Procedural Generation of Parcels in Urban Modeling" (2012).
//!
//! The strip behind each side that [`fronts`] a street is its face of the straight skeleton. Cuts square to the side divide
//! each [`ring`] of those, and the pieces that meet round a corner or a bend are one lot. [`neighbours`] joins slivers and
//! tells each lot's sides apart, and [`footprint`] places a building within them.

pub mod footprint;
mod fronts;
mod layout;
mod lot;
mod neighbours;
mod ring;
#[cfg(test)]
mod tests;

pub use fronts::{Front, LONGEST_REACH, along_streets, reach_of};
pub use layout::lots;
pub use lot::{Boundary, Layout, Lot};
