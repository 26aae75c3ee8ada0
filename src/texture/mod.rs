//! What a surface shows besides one flat [`colour`].
//!
//! A [`Texture`] is a small [`description`]: one of the [`patterns`], or [`picture`]s from files, after their [`conversion`]. Its texels, the
//! [`maps`], are made only when something is drawn or exported, so painting costs nothing. A colour may also
//! stand for something in a [`legend`].

mod colour;
mod conversion;
mod description;
mod error;
mod legend;
mod maps;
mod patterns;
mod picture;
#[cfg(test)]
mod tests;

pub use colour::Colour;
pub use description::{Alpha, Fit, Mapping, Pictures, Source, Texture};
pub use error::PictureError;
pub use legend::{Change, Legend, Quantity, Scale};
pub use maps::Maps;
pub use patterns::{Pattern, PatternKind};
pub use picture::{Picture, Values};
