//! Bounding volume hierarchies: a fixed [`tree`] over numbered boxes, and a [`growing`] one made of those.

mod growing;
#[cfg(test)]
mod tests;
mod tree;

pub use growing::GrowingBvh;
pub use tree::Bvh;
