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
    /// Other lists, end to end, so that a change to one of them need not copy the rest.
    runs: Vec<Shapes>,
    /// All in one piece, once somebody needs that.
    items: OnceLock<Vec<Item>>,
    count: usize,
    tree: OnceLock<Bvh>,
    first_not_solid: OnceLock<Option<usize>>,
    first_not_region: OnceLock<Option<usize>>,
}

impl From<Vec<Item>> for Shapes {
    fn from(items: Vec<Item>) -> Self {
        Self(Arc::new(List { count: items.len(), items: items.into(), ..Default::default() }))
    }
}

impl Deref for Shapes {
    type Target = [Item];

    fn deref(&self) -> &[Item] {
        self.0.items.get_or_init(|| self.0.runs.iter().map(|run| &run[..]).collect::<Vec<_>>().concat())
    }
}

impl Shapes {
    pub fn joined(mut runs: Vec<Self>) -> Self {
        runs.retain(|run| !run.is_empty());
        if runs.len() < 2 {
            return runs.pop().unwrap_or_default();
        }
        Self(Arc::new(List { count: runs.iter().map(Self::len).sum(), runs, ..Default::default() }))
    }

    pub fn len(&self) -> usize {
        self.0.count
    }

    pub fn is_empty(&self) -> bool {
        self.0.count == 0
    }

    /// The pieces that it is stored in.
    pub fn runs(&self) -> impl Iterator<Item = &[Item]> + Clone {
        let runs = if self.0.runs.is_empty() { std::slice::from_ref(self) } else { &self.0.runs };
        runs.iter().map(|run| &run[..])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Item> + Clone {
        self.runs().flatten()
    }

    /// Whether another wire or list holds it too.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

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
