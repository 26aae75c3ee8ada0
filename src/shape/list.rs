//! A list of items, shared by every wire that carries it.

use super::{Geometry, Item};
use crate::geometry::{Bounds, bvh::Bvh};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Default)]
pub struct Shapes(Arc<List>);

/// What is derived here is asked for once for each item of another list, so it is kept.
#[derive(Default)]
struct List {
    items: Vec<Item>,
    tree: OnceLock<Bvh>,
    first_not_solid: OnceLock<Option<usize>>,
    first_not_region: OnceLock<Option<usize>>,
}

impl From<Vec<Item>> for Shapes {
    fn from(items: Vec<Item>) -> Self {
        Self(Arc::new(List { items, ..Default::default() }))
    }
}

impl Deref for Shapes {
    type Target = [Item];

    fn deref(&self) -> &[Item] {
        &self.0.items
    }
}

impl Shapes {
    /// The items whose rough bounds touch a box, in order.
    pub fn near(&self, bounds: &Bounds) -> Vec<&Item> {
        let mut found = Vec::new();
        self.0
            .tree
            .get_or_init(|| Bvh::new(self.iter().map(Item::rough_bounds)))
            .touching(bounds, |index| found.push(index));
        found.sort_unstable();
        found.into_iter().map(|index| &self[index]).collect()
    }

    pub fn first_not_solid(&self) -> Option<usize> {
        // Judging an imported mesh uses the pool, so no other thread may be left waiting for it.
        let known = self.0.first_not_solid.get().copied();
        let first = known.unwrap_or_else(|| self.iter().position(|item| item.solid().is_none()));
        *self.0.first_not_solid.get_or_init(|| first)
    }

    pub fn first_not_region(&self) -> Option<usize> {
        *self
            .0
            .first_not_region
            .get_or_init(|| self.iter().position(|item| !matches!(item.geometry, Geometry::Region(_))))
    }
}
