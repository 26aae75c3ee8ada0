//! From some items to all that share a part of their place.

use crate::shape::{Item, Tags};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Widening {
    Storey,
    Side,
    Column,
}

impl Widening {
    /// Whether the items that it adds may differ in a tag.
    pub(super) fn frees(self, tag: &str, tags: &Tags) -> bool {
        let is_up = ["storey", "row"].contains(&tag);
        // A `split` numbers its bays in `i` unless it is told otherwise.
        let is_bay = |tag: &str| {
            tag == "bay" || (tag == "i" && tags.get("bay").is_none() && tags.get("part").is_some())
        };
        let is_along = is_bay(tag) || tag == "column";
        match self {
            Self::Storey => is_along || tag == "side",
            Self::Side => is_along || is_up,
            Self::Column => is_up,
        }
    }

    /// Whether an item says where on a building it is, in the way that this needs.
    pub fn suits(self, item: &Item) -> bool {
        let has = |names: &[&str]| names.iter().any(|name| item.tags.get(name).is_some());
        match self {
            Self::Storey | Self::Column => has(&["storey", "row"]),
            Self::Side => has(&["side"]),
        }
    }
}
