//! What has been pointed at in the view.

use super::widening::Widening;
use crate::document::Wire;
use crate::shape::Item;
use glam::DVec3;
use smol_str::SmolStr;

/// An item on a wire of the canvas, and where it was pointed at. Both are in the graph's own coordinates.
#[derive(Clone)]
pub struct Target {
    pub wire: Wire,
    pub item: Item,
    pub point: DVec3,
}

/// Items of one wire.
#[derive(Clone)]
pub struct Picked {
    pub wire: Wire,
    /// Those that were clicked, each with the point.
    pub clicked: Vec<(Item, DVec3)>,
    pub widening: Option<Widening>,
    /// Those, with all that the widening adds.
    pub items: Vec<Item>,
    /// The nodes that were selected with them. Selecting others drops them.
    pub(super) nodes: Vec<SmolStr>,
}

impl Picked {
    pub(super) fn seeds(&self) -> Vec<Item> {
        self.clicked.iter().map(|(item, _)| item.clone()).collect()
    }
}
