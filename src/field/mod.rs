//! A number at every point of space. As a body, a field is inside where it is negative.
//!
//! Each [`Kind`] can also bound its values over a box. The bounds must be sound, never merely likely: the mesher
//! skips whatever they show to be all inside or all outside.
//!
//! Fields start from [`noise`], a [`heightmap`] or a [`distance`]. [`algebra`], [`level`] and [`graded`] make fields from others,
//! and [`cast`] finds a surface along a line. Some kinds can estimate a whole [`lattice`] at once; solids do so by [`enclosure`].

mod algebra;
mod cast;
mod distance;
mod enclosure;
mod error;
mod graded;
mod heightmap;
mod kind;
pub mod lattice;
mod level;
mod noise;
mod octaves;
mod perlin;
#[cfg(test)]
pub mod tests;

pub use algebra::{Blend, Computed, Ground, Moved, Thickened};
pub use cast::Bracket;
pub use distance::{Member, Solids, Tube};
pub use error::{FieldError, Result};
pub use graded::Graded;
pub use heightmap::Heightmap;
pub use kind::{Field, Kind, Probe};
pub use level::Levelled;
pub use noise::{Noise, NoiseSettings, NoiseStyle};
