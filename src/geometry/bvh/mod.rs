//! Bounding volume hierarchies: a fixed [`tree`] over numbered boxes, and a [`growing`] one made of those.

mod growing;
mod occluder;
#[cfg(test)]
mod tests;
mod tree;
mod wide;

pub use growing::GrowingBvh;
pub use occluder::Occluder;
pub use tree::{Bvh, ZOrder};
pub use wide::{Ray, WideBvh};
