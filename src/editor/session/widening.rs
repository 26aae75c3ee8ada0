//! From some items to all that share a part of their place.

use crate::shape::{Item, Tags};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Widening {
    Column,
    Side,
    Storey,
    /// The rest of the building.
    OtherStoreys,
    All,
}

impl Widening {
    /// Whether the items that it adds may differ in a tag.
    pub fn frees(self, tag: &str, tags: &Tags) -> bool {
        let is_up = ["storey", "row"].contains(&tag);
        // A `split` numbers its bays in `i` unless it is told otherwise.
        let is_bay = tag == "bay" || (tag == "i" && tags.get("bay").is_none() && tags.get("part").is_some());
        let is_along = is_bay || tag == "column";
        let is_of_a_room = tags.get("other_room").is_some();
        match self {
            Self::Storey | Self::OtherStoreys => {
                is_along || tag.starts_with("side") || (is_of_a_room && !is_up)
            }
            Self::Side => is_along || is_up,
            Self::Column => is_up,
            Self::All => true,
        }
    }

    /// Whether an item says where on a building it is, in the way that this needs.
    pub fn suits(self, item: &Item) -> bool {
        let has = |names: &[&str]| names.iter().any(|name| item.tags.get(name).is_some());
        let is_stacked = has(&["storey", "row"]) && item.storey.as_ref().is_none_or(|floor| !floor.is_top());
        match self {
            Self::Column => is_stacked && has(&["side", "column"]),
            Self::Storey => is_stacked && has(&["side", "side_name", "column"]),
            Self::OtherStoreys => is_stacked,
            Self::Side => has(&["side"]),
            Self::All => is_stacked || has(&["side"]),
        }
    }
}
