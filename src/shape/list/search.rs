//! Finding items. What a search builds is kept beneath any edits, so every placement of one list shares it.

use super::tree::{Body, Derived, Shapes, kept};
use crate::geometry::{Bounds, Bvh, FLUSH};
use crate::shape::{Geometry, Item};
use std::sync::OnceLock;

/// How many trees one search may ask, rather than build one over all their items.
const MOST_TREES: usize = 16;

impl Shapes {
    /// The items that may touch a box, in order. The rough bounds of each do.
    pub fn near(&self, bounds: &Bounds) -> Vec<Item> {
        self.near_with_indices(bounds).map(|(_, item)| item).collect()
    }

    pub fn near_with_indices(&self, bounds: &Bounds) -> impl Iterator<Item = (usize, Item)> {
        let mut found = Vec::new();
        self.find_near(bounds, MOST_TREES, 0, &mut found);
        found.sort_unstable();
        let mut items = Vec::with_capacity(found.len());
        for stretch in found.chunk_by(|a, b| a + 1 == *b) {
            self.read_into(stretch[0]..stretch[0] + stretch.len(), &mut items);
        }
        found.into_iter().zip(items).filter(move |(_, item)| item.rough_bounds().touches(bounds))
    }

    fn find_near(&self, bounds: &Bounds, trees: usize, first: usize, found: &mut Vec<usize>) {
        match &self.0.body {
            // A tree over so few items would cost more than it saves.
            _ if !self.is_worth_sharing() => found.extend(first..first + self.len()),
            Body::Edited { list, edit, .. } if let Some(back) = edit.undoing() => {
                list.find_near(&bounds.transformed(&back).grown(FLUSH), trees, first, found);
            }
            Body::Runs { runs, ends, .. } if runs.len() <= trees => {
                for (run, end) in runs.iter().zip(ends) {
                    run.find_near(bounds, trees / runs.len(), first + end - run.len(), found);
                }
            }
            _ => {
                let build = || Bvh::new(self.iter().map(|item| item.rough_bounds()));
                self.derived().tree.get_or_init(build).touching(bounds, |index| found.push(first + index));
            }
        }
    }

    pub fn first_not_solid(&self) -> Option<usize> {
        self.first_that(|item| item.solid().is_none(), |derived| &derived.first_not_solid)
    }

    pub fn first_not_region(&self) -> Option<usize> {
        self.first_that(
            |item| !matches!(item.geometry, Geometry::Region(_)),
            |derived| &derived.first_not_region,
        )
    }

    /// The first item that passes a test. The test may read only the geometry, which no waiting edit changes.
    fn first_that(
        &self,
        holds: fn(&Item) -> bool,
        cell: fn(&Derived) -> &OnceLock<Option<usize>>,
    ) -> Option<usize> {
        let search = || match &self.0.body {
            Body::Edited { list, .. } => list.first_that(holds, cell),
            Body::Runs { runs, ends, .. } => runs
                .iter()
                .zip(ends)
                .find_map(|(run, end)| Some(end - run.len() + run.first_that(holds, cell)?)),
            Body::Items(_) | Body::Picked { .. } => self.items().iter().position(holds),
        };
        if self.is_worth_sharing() { *kept(cell(self.derived()), search) } else { search() }
    }

    /// Whether some item's seed is of this family.
    pub fn has_family(&self, family: u64) -> bool {
        let families = || self.iter().map(|item| item.seed.family()).collect();
        self.derived().families.get_or_init(families).contains(&family)
    }
}
