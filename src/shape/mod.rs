//! What travels along a Shapes wire: items, each shared geometry with a frame, materials, tags and an id.

mod figures;
mod geometry;
mod item;
mod list;
mod material;
mod section;
mod tags;

pub use figures::Figures;
pub use geometry::{Geometry, Keyed};
pub use item::{Id, Item, seen_from, steadied, steady};
pub use list::Shapes;
pub use material::{Colour, Material, Materials};
pub use section::Knife;
pub use tags::{Scalar, Tags};
