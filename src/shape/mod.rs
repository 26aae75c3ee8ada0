//! What travels along a Shapes wire: lists of items, each shared geometry with a frame, materials and tags.

mod class;
mod construction;
mod edit;
mod element;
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
mod tags;
mod uv_space;

pub use crate::texture::Colour;
pub use class::Class;
pub use construction::{Construction, Cutter, Cutting, Placed, WallLine};
pub use edit::{Edit, Host, Numbering};
pub use element::{ElementPart, Record};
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
pub use tags::{CompassTurn, Tags, is_compass_tag, tag_names};
pub use uv_space::UvSpace;
