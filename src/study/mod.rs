//! How much sun and sky a surface gets.
//!
//! A surface is divided into [`cells`]. From each, a ray is cast along every direction of the [`light`], which follows the
//! [`sun`] or covers the sky, to see whether the [`shade`] stops it.

mod cells;
mod light;
mod shade;
mod sun;
#[cfg(test)]
mod tests;

pub use cells::Cells;
pub use light::{Light, Period, Sample};
pub use shade::Shade;
pub use sun::{Clock, Date, Moment, USUAL_LATITUDE};
