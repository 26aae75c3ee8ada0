//! A list of items, shared by every wire that carries it.
//!
//! A list is a tree. Its leaves store a few hundred items at most, and its branches are other lists end to end, or
//! another list with an edit that is applied when an item is read. So joining, moving, painting or tagging a
//! list copies no item, and a change to one house leaves every other branch as it was.

mod build;
mod read;
mod search;
mod summary;
#[cfg(test)]
mod tests;
mod tree;

pub use tree::{Pick, Shapes, Totals};
