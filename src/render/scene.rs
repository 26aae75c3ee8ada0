//! Lists of items, ready for a GPU: each distinct geometry once, and its copies as instances.

use super::patch::{Patch, SceneLayer, distinct, drawn_bounds, origin_of};
use super::tile::{Tile, Tiler};
use crate::base::digest::Digest;
use crate::geometry::{Bounds, FLUSH};
use crate::shape::{CuttingPlane, Pick, Shapes};
use crate::texture::{Legend, Maps};
use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// About how many boxes make up a scene's extent.
const BOXES: usize = 2000;

#[derive(Default)]
pub struct Scene {
    pub patches: Vec<Arc<Patch>>,
    /// It is drawn relative to this, so that `f32` serves at map coordinates too.
    pub origin: DVec3,
    pub bounds: Bounds,
    /// Of its textures, by their keys.
    pub maps: FxHashMap<Digest, Arc<Maps>>,
    /// What its colours stand for.
    pub legends: Vec<Legend>,
    tiler: Arc<Tiler>,
    /// Held so that the next scene finds them.
    tiles: Vec<Arc<Tile>>,
}

/// What is drawn over a model.
#[derive(Default)]
pub struct Additions {
    /// The model is closed where this cuts it.
    pub cut: Option<CuttingPlane>,
    /// Those that are in the model are outlined, and the others are ghosts.
    pub selected: Vec<Shapes>,
    /// Ghosts even if they are in the model, so that they show through it.
    pub revealed: Shapes,
    pub hovered: Shapes,
    pub props: Shapes,
}

impl Scene {
    /// The scene of another model. Only what this one lacks is prepared.
    pub fn followed_by(&self, lists: &[Shapes]) -> Self {
        let tiles = lists.iter().map(|list| self.tiler.tile(list, SceneLayer::Model));
        self.of_tiles(tiles.collect())
    }

    /// The scene to draw over this one. Only what no living scene has is prepared.
    pub fn overlay(&self, additions: &Additions) -> Self {
        let selected: Vec<_> =
            additions.selected.iter().map(|list| self.tiler.tile(list, SceneLayer::Highlight)).collect();
        let mut tiles = additions.cut.map(|cut| self.caps(&cut)).unwrap_or_default();
        tiles.extend(self.outlines_and_ghosts(&patches_of(&selected)));
        tiles.push(self.tiler.tile(&additions.revealed, SceneLayer::Ghost));
        tiles.push(self.tiler.tile(&additions.hovered, SceneLayer::Hover));
        tiles.push(self.tiler.tile(&additions.props, SceneLayer::Prop));
        let mut overlay = self.of_tiles(tiles);
        overlay.tiles.extend(selected);
        if !self.bounds.is_empty() {
            overlay.origin = self.origin;
        }
        overlay
    }

    /// Boxes that cover it more tightly than its bounds do.
    pub fn extent(&self) -> Vec<Bounds> {
        if self.patches.len() > BOXES / 4 {
            return self.patches.iter().map(|patch| patch.bounds).collect();
        }
        let items = self.patches.iter().flat_map(|patch| patch.items.iter());
        let boxes: Vec<Bounds> = items.map(|item| drawn_bounds(&item)).collect();
        let cover = |boxes: &[Bounds]| boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        boxes.chunks(boxes.len().div_ceil(BOXES).max(1)).map(cover).collect()
    }

    fn of_tiles(&self, tiles: Vec<Arc<Tile>>) -> Self {
        let patches = patches_of(&tiles);
        let bounds = bounds_of(&patches);
        let maps = self.tiler.maps_of(&patches);
        let legends = distinct(patches.iter().flat_map(|patch| &patch.legends).copied());
        Self { patches, maps, legends, origin: origin_of(&bounds), bounds, tiler: self.tiler.clone(), tiles }
    }

    fn caps(&self, cut: &CuttingPlane) -> Vec<Arc<Tile>> {
        let cut = cut.beside(self.origin);
        let cap = |patch: &Arc<Patch>| {
            let source = Digest::of(&("caps", &patch.items, (cut.frame, cut.normal())));
            // A cut that is too intricate to fill is shown open.
            let caps = || {
                cut.cut(&patch.items).unwrap_or_default().into_iter().filter(|cap| !cap.is_air()).collect()
            };
            self.tiler.tile_made_from(source, SceneLayer::Cap, caps)
        };
        self.patches.par_iter().filter(|patch| cut.meets(&patch.bounds)).map(cap).collect()
    }

    fn outlines_and_ghosts(&self, selected: &[Arc<Patch>]) -> Vec<Arc<Tile>> {
        let own: FxHashSet<Digest> = self.patches.iter().map(|patch| patch.items.digest()).collect();
        let (whole, doubtful): (Vec<_>, Vec<_>) =
            selected.iter().partition(|patch| own.contains(&patch.items.digest()));
        let around =
            doubtful.iter().map(|patch| patch.bounds).fold(Bounds::EMPTY, Bounds::union).grown(FLUSH);
        let near = self.patches.par_iter().filter(|patch| patch.bounds.touches(&around));
        let shown: FxHashSet<u64> = near.flat_map_iter(|patch| patch.placements()).copied().collect();
        let split = |patch: &Arc<Patch>| {
            [(SceneLayer::Highlight, true), (SceneLayer::Ghost, false)].map(|(layer, is_shown)| {
                let places = patch.placements().iter().enumerate();
                let picks = places.filter(|(_, placement)| shown.contains(placement) == is_shown);
                let picks = picks.map(|(index, _)| Pick { index, edit: None }).collect();
                self.tiler.tile(&patch.items.picked(picks), layer)
            })
        };
        let mut tiles: Vec<_> =
            whole.iter().map(|patch| self.tiler.tile(&patch.items, SceneLayer::Highlight)).collect();
        tiles.par_extend(doubtful.into_par_iter().flat_map_iter(split));
        tiles
    }
}

/// Each once, though two outputs may show the same list.
fn patches_of(tiles: &[Arc<Tile>]) -> Vec<Arc<Patch>> {
    let mut patches = Vec::new();
    tiles.iter().for_each(|tile| tile.list_patches(&mut patches));
    let mut seen = FxHashSet::default();
    patches.retain(|patch| seen.insert(Arc::as_ptr(patch)));
    patches
}

fn bounds_of(patches: &[Arc<Patch>]) -> Bounds {
    patches.iter().map(|patch| patch.bounds).fold(Bounds::EMPTY, Bounds::union)
}
