//! A scene, prepared on the CPU for instanced drawing: each distinct geometry once, and its copies as instances.

use super::chunk::{Chunk, SceneLayer, distinct, drawn_bounds, origin_of};
use super::chunk_tree::{ChunkCache, ChunkTree};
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
    pub chunks: Vec<Arc<Chunk>>,
    /// The scene is drawn relative to this point, so that `f32` serves at map coordinates too.
    pub origin: DVec3,
    pub bounds: Bounds,
    /// The maps of the scene's textures, by their keys.
    pub maps: FxHashMap<Digest, Arc<Maps>>,
    /// What the scene's colours stand for.
    pub legends: Vec<Legend>,
    cache: Arc<ChunkCache>,
    /// The chunk trees are held so that the next scene finds them in the cache.
    trees: Vec<Arc<ChunkTree>>,
}

/// What is drawn over a model.
#[derive(Default)]
pub struct Additions {
    /// The section plane. The model gets caps where this cuts it.
    pub cut: Option<CuttingPlane>,
    /// Selected items that are in the model are outlined, and the others are ghosts.
    pub selected: Vec<Shapes>,
    /// Items that are ghosts even if they are in the model, so that they show through it.
    pub revealed: Shapes,
    pub hovered: Shapes,
    pub props: Shapes,
}

impl Scene {
    /// The scene of another model. Only what this one lacks is prepared.
    pub fn followed_by(&self, lists: &[Shapes]) -> Self {
        let trees = lists.iter().map(|list| self.cache.tree(list, SceneLayer::Model));
        self.of_trees(trees.collect())
    }

    /// The scene to draw over this one. Only what no living scene has is prepared.
    pub fn overlay(&self, additions: &Additions) -> Self {
        let selected: Vec<_> =
            additions.selected.iter().map(|list| self.cache.tree(list, SceneLayer::Highlight)).collect();
        let mut trees = additions.cut.map(|cut| self.caps(&cut)).unwrap_or_default();
        trees.extend(self.outlines_and_ghosts(&chunks_of(&selected)));
        trees.push(self.cache.tree(&additions.revealed, SceneLayer::Ghost));
        trees.push(self.cache.tree(&additions.hovered, SceneLayer::Hover));
        trees.push(self.cache.tree(&additions.props, SceneLayer::Prop));
        let mut overlay = self.of_trees(trees);
        overlay.trees.extend(selected);
        if !self.bounds.is_empty() {
            overlay.origin = self.origin;
        }
        overlay
    }

    /// Boxes that cover the scene more tightly than its bounds do.
    pub fn extent(&self) -> Vec<Bounds> {
        if self.chunks.len() > BOXES / 4 {
            return self.chunks.iter().map(|chunk| chunk.bounds).collect();
        }
        let items = self.chunks.iter().flat_map(|chunk| chunk.items.iter());
        let boxes: Vec<Bounds> = items.map(|item| drawn_bounds(&item)).collect();
        let cover = |boxes: &[Bounds]| boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        boxes.chunks(boxes.len().div_ceil(BOXES).max(1)).map(cover).collect()
    }

    fn of_trees(&self, trees: Vec<Arc<ChunkTree>>) -> Self {
        let chunks = chunks_of(&trees);
        let bounds = bounds_of(&chunks);
        let maps = self.cache.maps_of(&chunks);
        let legends = distinct(chunks.iter().flat_map(|chunk| &chunk.legends).copied());
        Self { chunks, maps, legends, origin: origin_of(&bounds), bounds, cache: self.cache.clone(), trees }
    }

    fn caps(&self, cut: &CuttingPlane) -> Vec<Arc<ChunkTree>> {
        let cut = cut.beside(self.origin);
        let cap = |chunk: &Arc<Chunk>| {
            let source = Digest::of(&("caps", &chunk.items, (cut.frame, cut.normal())));
            // A cut that is too intricate to fill is shown open.
            let caps = || {
                cut.cut(&chunk.items).unwrap_or_default().into_iter().filter(|cap| !cap.is_air()).collect()
            };
            self.cache.tree_made_from(source, SceneLayer::Cap, caps)
        };
        self.chunks.par_iter().filter(|chunk| cut.meets(&chunk.bounds)).map(cap).collect()
    }

    fn outlines_and_ghosts(&self, selected: &[Arc<Chunk>]) -> Vec<Arc<ChunkTree>> {
        let own: FxHashSet<Digest> = self.chunks.iter().map(|chunk| chunk.items.digest()).collect();
        let (whole, doubtful): (Vec<_>, Vec<_>) =
            selected.iter().partition(|chunk| own.contains(&chunk.items.digest()));
        let around =
            doubtful.iter().map(|chunk| chunk.bounds).fold(Bounds::EMPTY, Bounds::union).grown(FLUSH);
        let near = self.chunks.par_iter().filter(|chunk| chunk.bounds.touches(&around));
        let shown: FxHashSet<u64> = near.flat_map_iter(|chunk| chunk.placements()).copied().collect();
        let split = |chunk: &Arc<Chunk>| {
            [(SceneLayer::Highlight, true), (SceneLayer::Ghost, false)].map(|(layer, is_shown)| {
                let places = chunk.placements().iter().enumerate();
                let picks = places.filter(|(_, placement)| shown.contains(placement) == is_shown);
                let picks = picks.map(|(index, _)| Pick { index, edit: None }).collect();
                self.cache.tree(&chunk.items.picked(picks), layer)
            })
        };
        let mut trees: Vec<_> =
            whole.iter().map(|chunk| self.cache.tree(&chunk.items, SceneLayer::Highlight)).collect();
        trees.par_extend(doubtful.into_par_iter().flat_map_iter(split));
        trees
    }
}

/// The distinct chunks of some trees. Two outputs may show the same list.
fn chunks_of(trees: &[Arc<ChunkTree>]) -> Vec<Arc<Chunk>> {
    let mut chunks = Vec::new();
    trees.iter().for_each(|tree| tree.list_chunks(&mut chunks));
    let mut seen = FxHashSet::default();
    chunks.retain(|chunk| seen.insert(Arc::as_ptr(chunk)));
    chunks
}

fn bounds_of(chunks: &[Arc<Chunk>]) -> Bounds {
    chunks.iter().map(|chunk| chunk.bounds).fold(Bounds::EMPTY, Bounds::union)
}
