//! The panes in the middle of the window: which are open, and how they are arranged.

use super::theme::{Icon, icons};
use eframe::egui::{Pos2, Rect};
use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

/// The model's share of the dock while the graph is open, below it or beside it.
const MODEL_SHARE: f32 = 0.56;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pane {
    Model,
    Graph,
    Schedule,
    Drawings,
    Options,
    Changes,
    Items,
}

impl Pane {
    /// At first these share the model's place.
    const LARGE: [Self; 3] = [Self::Model, Self::Drawings, Self::Options];
    /// These are read with the model in sight.
    const SMALL: [Self; 4] = [Self::Graph, Self::Schedule, Self::Changes, Self::Items];

    pub fn title(self) -> &'static str {
        match self {
            Self::Model => "Model",
            Self::Graph => "Graph",
            Self::Schedule => "Schedule",
            Self::Drawings => "Drawings",
            Self::Options => "Options",
            Self::Changes => "Changes",
            Self::Items => "Items",
        }
    }

    pub fn icon(self) -> Icon {
        match self {
            Self::Model => icons::SHAPE,
            Self::Graph => icons::GRAPH,
            Self::Schedule => icons::SCHEDULE,
            Self::Drawings => icons::DRAWINGS,
            Self::Options => icons::OPTIONS,
            Self::Changes => icons::CHANGES,
            Self::Items => icons::ITEMS,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum GraphPlace {
    Below,
    Beside,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dock {
    /// It has every pane, so that a closed one opens where it was.
    tree: Tree<Pane>,
    open: Vec<Pane>,
    /// The pane that has the whole window to itself.
    #[serde(skip)]
    pub maximised: Option<Pane>,
    /// Tabs to bring to the front.
    #[serde(skip)]
    wanted: Vec<Pane>,
    #[serde(skip)]
    in_front: Vec<(Pane, Rect)>,
}

/// Only what is saved counts.
impl PartialEq for Dock {
    fn eq(&self, other: &Self) -> bool {
        self.tree == other.tree && self.open == other.open
    }
}

/// The graph starts folded away, so that the model has most of the window.
impl Default for Dock {
    fn default() -> Self {
        Self {
            tree: tree(GraphPlace::Below),
            open: vec![Pane::Model],
            maximised: None,
            wanted: Vec::new(),
            in_front: Vec::new(),
        }
    }
}

fn tree(place: GraphPlace) -> Tree<Pane> {
    let mut tiles = Tiles::default();
    let halves = [&Pane::LARGE[..], &Pane::SMALL[..]].map(|panes| {
        let tabs = panes.iter().map(|pane| tiles.insert_pane(*pane)).collect();
        tiles.insert_tab_tile(tabs)
    });
    let direction = if place == GraphPlace::Below { LinearDir::Vertical } else { LinearDir::Horizontal };
    let root = tiles.insert_container(Linear::new_binary(direction, halves, MODEL_SHARE));
    Tree::new("dock", root, tiles)
}

/// The panes under a tile. `None` if a tile is missing, or a share or the depth is absurd, as may be in an edited file.
fn panes_under(tiles: &Tiles<Pane>, tile: TileId, depth: usize) -> Option<Vec<Pane>> {
    const DEEPEST: usize = 16;
    match tiles.get(tile)? {
        _ if depth > DEEPEST => None,
        Tile::Pane(pane) => Some(vec![*pane]),
        Tile::Container(Container::Linear(row))
            if !row.shares.iter().all(|(_, share)| (1e-4..1e4).contains(share)) =>
        {
            None
        }
        Tile::Container(container) => {
            let each = container.children().map(|child| panes_under(tiles, *child, depth + 1));
            Some(each.collect::<Option<Vec<_>>>()?.concat())
        }
    }
}

/// A tab that is dropped on a pane makes a container within that pane's tab. This puts it beside all the tabs there, or
/// among them, so that no tab holds others.
fn unnest(tree: &mut Tree<Pane>, dropped: TileId) -> Option<()> {
    let tiles = &mut tree.tiles;
    let inner_id = tiles.parent_of(dropped)?;
    let outer_id = tiles.parent_of(inner_id)?;
    let Container::Tabs(outer) = tiles.get_container(outer_id)? else { return None };
    let inner = tiles.get_container(inner_id)?;
    let target = *inner.children().find(|child| **child != dropped)?;
    let replaced = |tiles: &[TileId], old: TileId, new: &[TileId]| -> Vec<TileId> {
        tiles
            .iter()
            .flat_map(|tile| if *tile == old { new } else { std::slice::from_ref(tile) })
            .copied()
            .collect()
    };
    let tabs = |children, active| Tile::Container(Container::Tabs(Tabs { children, active: Some(active) }));
    if let Container::Tabs(inner) = inner {
        let all = tabs(replaced(&outer.children, inner_id, &inner.children), dropped);
        tiles.remove(inner_id);
        tiles.insert(outer_id, all);
    } else {
        let bar = tabs(replaced(&outer.children, inner_id, &[target]), target);
        let split = Container::new(inner.kind(), replaced(&inner.children_vec(), target, &[inner_id]));
        tiles.insert(inner_id, bar);
        tiles.insert(outer_id, Tile::Container(split));
    }
    Some(())
}

impl Dock {
    /// Makes a dock that was read from a file fit to start with. The model comes to the front, and a broken dock is replaced.
    pub fn restored(mut self) -> Self {
        let panes =
            self.tree.root.and_then(|root| panes_under(&self.tree.tiles, root, 0)).unwrap_or_default();
        let is_there_once = |pane: &Pane| panes.iter().filter(|other| *other == pane).count() == 1;
        if !Pane::LARGE.iter().chain(&Pane::SMALL).all(is_there_once) {
            return Self::default();
        }
        self.show(Pane::Model);
        self
    }

    pub fn is_open(&self, pane: Pane) -> bool {
        self.open.contains(&pane)
    }

    /// Whether it is open, and behind no other tab.
    pub fn is_in_front(&self, pane: Pane) -> bool {
        self.in_front.iter().any(|(own, _)| *own == pane)
    }

    /// The pane that is at a place on screen, or else the largest.
    pub fn pane_at(&self, place: Option<Pos2>) -> Pane {
        let rank =
            |(_, rect): &&(Pane, Rect)| (place.is_some_and(|place| rect.contains(place)), rect.area() as u64);
        self.in_front.iter().max_by_key(rank).map_or(Pane::Model, |(pane, _)| *pane)
    }

    pub fn hides_model_and_graph(&self) -> bool {
        let is_seen = |pane| self.is_in_front(pane) || self.wanted.contains(&pane);
        !self.in_front.is_empty() && !is_seen(Pane::Model) && !is_seen(Pane::Graph)
    }

    /// Opens a pane, and brings it to the front.
    pub fn show(&mut self, pane: Pane) {
        if !self.is_open(pane) {
            self.open.push(pane);
        }
        self.maximised.take_if(|other| *other != pane);
        self.wanted.push(pane);
    }

    /// The model cannot be closed.
    pub fn close(&mut self, pane: Pane) {
        self.open.retain(|other| *other != pane || pane == Pane::Model);
        self.maximised.take_if(|other| *other == pane);
    }

    pub fn toggle(&mut self, pane: Pane) {
        if self.is_in_front(pane) { self.close(pane) } else { self.show(pane) }
    }

    /// Gives a pane the whole window, or gives that up.
    pub fn toggle_maximised(&mut self, pane: Pane) {
        self.maximised = self.maximised.is_none().then_some(pane);
    }

    /// Puts every pane back in its usual place, with the graph open.
    pub fn place_graph(&mut self, place: GraphPlace) {
        self.tree = tree(place);
        self.show(Pane::Graph);
        self.show(Pane::Model);
    }

    /// The tree for a frame, in which just the open panes are visible. It must be [given back](Self::take_back).
    pub fn lend(&mut self) -> Tree<Pane> {
        let mut tree = std::mem::replace(&mut self.tree, Tree::empty("dock"));
        let is_seen = |pane: &Pane| self.maximised.map_or(self.is_open(*pane), |only| only == *pane);
        for tile in tree.tiles.tile_ids().collect::<Vec<_>>() {
            let is_visible = panes_under(&tree.tiles, tile, 0).is_some_and(|panes| panes.iter().any(is_seen));
            tree.set_visible(tile, is_visible);
        }
        for pane in self.wanted.drain(..) {
            tree.make_active(|_, tile| *tile == Tile::Pane(pane));
        }
        tree
    }

    /// `dragged` is the tab that the pointer has held in this frame.
    pub fn take_back(&mut self, mut tree: Tree<Pane>, dragged: Option<TileId>) {
        if let Some(dropped) = dragged {
            unnest(&mut tree, dropped);
        }
        let placed =
            |tile: TileId| Some((*tree.tiles.get_pane(&tile)?, tree.tiles.rect(tile).unwrap_or(Rect::ZERO)));
        self.in_front = tree.active_tiles().into_iter().filter_map(placed).collect();
        self.tree = tree;
    }
}
