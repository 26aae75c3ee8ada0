//! What has been pointed at in the view.

use super::widening::Widening;
use crate::document::Wire;
use crate::shape::{Class, Item};
use glam::{DAffine3, DVec3};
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
    /// Those, with all that the widening adds and the other parts of their elements.
    pub items: Vec<Item>,
    /// The solid that was last clicked, on each wire by which it came: first the one on show, and last its maker's.
    /// Where a bay or a room is picked, that is the wall or the floor there.
    pub lineage: Vec<Target>,
    /// If they are fittings, such as windows.
    pub hosts: Option<Hosts>,
    /// From the wire's coordinates to those in which its items are shown.
    pub placement: DAffine3,
    /// The nodes that were selected with them. Selecting others drops them.
    pub nodes: Vec<SmolStr>,
}

/// The panels on which picked fittings stand.
#[derive(Clone)]
pub struct Hosts {
    /// All the panels of the node that made them.
    pub wires: Vec<Wire>,
    pub clicked: Vec<Item>,
    /// How many have a picked fitting, with those that the widening adds.
    pub count: usize,
}

impl Picked {
    /// The wire on which the clicked solid first appears.
    pub fn origin(&self) -> &Wire {
        self.lineage.last().map_or(&self.wire, |made| &made.wire)
    }

    pub fn clicked_items(&self) -> Vec<Item> {
        self.clicked.iter().map(|(item, _)| item.clone()).collect()
    }

    /// The last that was clicked.
    pub fn last(&self) -> Option<&(Item, DVec3)> {
        self.clicked.last()
    }
}

/// A fitting that has just been added, and is to be picked once it is built.
pub struct Awaited {
    pub node: SmolStr,
    /// With none, anything that the node makes.
    pub class: Option<Class>,
    /// Where its wall was clicked.
    pub point: DVec3,
}
