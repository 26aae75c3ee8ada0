//! What travels along a Shapes wire: lists of items, each shared geometry with a frame, materials and tags.

mod class;
mod edit;
mod element;
mod fabric;
mod figures;
mod frame;
mod geometry;
mod identity;
mod item;
mod list;
mod material;
mod scalar;
mod section;
mod seed;
mod stance;
mod tags;

pub use crate::texture::Colour;
pub use class::Class;
pub use edit::{Edit, Host, Numbering};
pub use element::{Membership, Record};
pub use fabric::{Cutter, Cutting, Fabric, Placed, WallLine};
pub use figures::Figures;
pub use frame::{bucket, quantised, quantised_matrix, seen_from};
pub use geometry::{Flat, Geometry, Keyed};
pub use identity::Identity;
pub use item::Item;
pub use list::{Pick, Shapes, Totals};
pub use material::{Material, Materials};
pub use scalar::Scalar;
pub use section::CuttingPlane;
pub use seed::{Chance, Seed};
pub use stance::Stance;
pub use tags::{Tags, Turn, is_compass_tag, tag_names};
