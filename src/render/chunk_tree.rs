//! Dividing a list into a tree of chunks, with a cache, so that an edit prepares only the chunks that it changes.

use super::chunk::{Chunk, SceneLayer};
use super::drawable::Drawable;
use crate::base::digest::Digest;
use crate::shape::Shapes;
use crate::texture::{Maps, Source};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// A pattern takes 10 MB, so a scene of more gets coarse ones.
const MOST_FINE_MAPS: usize = 48;

/// A list, divided as [`Shapes::parts`] does.
pub enum ChunkTree {
    Parts(Vec<Arc<ChunkTree>>),
    Chunk(Arc<Chunk>),
}

impl ChunkTree {
    /// Appends the tree's chunks in the order of their items.
    pub fn list_chunks(&self, into: &mut Vec<Arc<Chunk>>) {
        match self {
            Self::Parts(parts) => parts.iter().for_each(|part| part.list_chunks(into)),
            Self::Chunk(chunk) => into.push(chunk.clone()),
        }
    }
}

/// Finds the trees, drawables and maps that some scene still holds. It keeps none alive itself.
#[derive(Default)]
pub struct ChunkCache {
    trees: WeakCache<ChunkTree>,
    drawables: WeakCache<Drawable>,
    maps: WeakCache<Maps>,
}

impl ChunkCache {
    pub fn tree(&self, list: &Shapes, layer: SceneLayer) -> Arc<ChunkTree> {
        self.tree_made_from(list.digest(), layer, || list.clone())
    }

    /// The tree of a list that is costly to make. `source` is a digest of all that the list depends on.
    pub fn tree_made_from(
        &self,
        source: Digest,
        layer: SceneLayer,
        make: impl FnOnce() -> Shapes,
    ) -> Arc<ChunkTree> {
        let key = Digest::of(&(source, layer as u8));
        self.trees.get(key).unwrap_or_else(|| {
            let list = make();
            let tree = match list.parts() {
                Some(parts) => {
                    ChunkTree::Parts(parts.par_iter().map(|part| self.tree(part, layer)).collect())
                }
                None if list.is_empty() => ChunkTree::Parts(Vec::new()),
                None => {
                    let items = list.items();
                    let keys: Vec<Digest> = items.iter().map(Drawable::key_of).collect();
                    let drawables = self.drawables.all(keys.iter().copied().zip(items.iter()), Drawable::of);
                    let drawn: Vec<_> = items.iter().zip(keys.iter().map(|key| &drawables[key])).collect();
                    ChunkTree::Chunk(Arc::new(Chunk::new(&list, &drawn, layer)))
                }
            };
            self.trees.insert(key, tree)
        })
    }

    /// The texture maps of some chunks, by their keys. Chunks do not make their own, since many would make the same ones at once.
    pub fn maps_of(&self, chunks: &[Arc<Chunk>]) -> FxHashMap<Digest, Arc<Maps>> {
        let sources =
            chunks.iter().flat_map(|chunk| &chunk.textures).map(|(key, texture)| (*key, &texture.source));
        let sources: FxHashMap<Digest, &Source> = sources.collect();
        let make = if sources.len() > MOST_FINE_MAPS { Maps::coarse } else { Maps::of };
        self.maps.all(sources.into_iter(), make)
    }
}

/// Values by key, for as long as something else holds them.
struct WeakCache<T>(Mutex<FxHashMap<Digest, Weak<T>>>);

impl<T> Default for WeakCache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Send + Sync> WeakCache<T> {
    /// One value for each distinct key. Those that are missing are made from what comes with their keys.
    fn all<'a, S: Sync + 'a>(
        &self,
        wanted: impl Iterator<Item = (Digest, &'a S)>,
        make: fn(&S) -> T,
    ) -> FxHashMap<Digest, Arc<T>> {
        let mut missing: FxHashMap<Digest, &S> = wanted.collect();
        let mut found: FxHashMap<_, _> =
            missing.keys().filter_map(|&key| Some((key, self.get(key)?))).collect();
        missing.retain(|key, _| !found.contains_key(key));
        found.par_extend(missing.into_par_iter().map(|(key, source)| (key, self.insert(key, make(source)))));
        found
    }

    fn locked(&self) -> MutexGuard<'_, FxHashMap<Digest, Weak<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&self, key: Digest) -> Option<Arc<T>> {
        self.locked().get(&key)?.upgrade()
    }

    /// Of two threads that make the same value, both get the first.
    fn insert(&self, key: Digest, value: T) -> Arc<T> {
        let mut values = self.locked();
        if let Some(first) = values.get(&key).and_then(Weak::upgrade) {
            return first;
        }
        // Entries whose values have been dropped make room before the table grows.
        if values.len() == values.capacity() {
            values.retain(|_, value| value.strong_count() > 0);
            let living = values.len();
            values.reserve(living);
        }
        let value = Arc::new(value);
        values.insert(key, Arc::downgrade(&value));
        value
    }
}
