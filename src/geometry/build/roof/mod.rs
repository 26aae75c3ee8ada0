//! Roofs on plan regions.
//!
//! [`styles`] makes the solid for a [`design`]: a [`shed`], or else one that is [`pitched`] over the straight skeleton,
//! perhaps with [`gables`]. Its [`slopes`] then give the covering and the lines.

mod design;
mod gables;
mod pitched;
mod shed;
mod slopes;
mod styles;

pub use design::{Design, Ridge, Style};
pub use slopes::{Lines, covering};
pub use styles::{outline, roof};
