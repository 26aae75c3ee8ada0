//! Patterns that tile a square metre. Each is a function from a place to a [`Texel`], made of [`noise`].
//!
//! [`masonry`] has mortar, [`cladding`] overlaps or abuts, and [`plain`] has no units.
//! To add one, write its function and give it a line in [`kind`].

mod cladding;
mod kind;
mod masonry;
mod noise;
mod plain;
mod texel;

pub use kind::{Pattern, PatternKind};
pub use texel::Texel;
