//! The cache of chunks and of their blocks. Each is keyed by the field as narrowed to it, so a distant edit misses it.

use super::chunk::Chunk;
use super::contour::Contour;
use super::octree::{Cube, Octree};
use crate::base::digest::Digest;
use crate::base::memo::Memo;
use crate::field::Field;
use glam::UVec3;
use std::sync::Arc;

/// The memo's entries for one chunk of the grid.
pub struct ChunkCache<'a> {
    memo: &'a Memo,
    /// A digest of the chunk's place, and of all settings but the field.
    place: Digest,
}

impl<'a> ChunkCache<'a> {
    pub fn new(contour: &Contour<'a>, corner: UVec3, size: u32) -> Option<Self> {
        let Contour { grid, memo, placement, normals, tolerance, .. } = *contour;
        let memo = memo?;
        let place = (grid.key_within(&grid.cube(corner, size)), corner.to_array(), size);
        Some(Self { memo, place: Digest::of(&(place, (placement as u8, normals as u8, tolerance))) })
    }

    /// A chunk that has sampled the whole field is not self-contained, and is keyed by the whole field.
    fn chunk_key(&self, field: &Field, is_self_contained: bool) -> Digest {
        Digest::of(&("chunk", (field, is_self_contained), self.place))
    }

    pub fn chunk(&self, field: &Field, is_self_contained: bool) -> Option<Arc<Chunk>> {
        self.memo.get(self.chunk_key(field, is_self_contained))
    }

    pub fn insert_chunk(&self, field: &Field, is_self_contained: bool, chunk: Chunk) -> Arc<Chunk> {
        let key = self.chunk_key(field, is_self_contained);
        self.memo.insert(key, Arc::new(Chunk { key, ..chunk })).0
    }

    fn block_key(&self, field: &Field, corner: UVec3) -> Digest {
        Digest::of(&("block of a chunk", (field, corner.to_array()), self.place))
    }

    /// A block that was cached by itself, or within a whole chunk of this field, as before a solid came near. Only
    /// branches are given, since a leaf would need its QEF to merge further.
    pub fn block(&self, field: &Field, corner: UVec3, size: u32) -> Option<Cube> {
        match self.memo.get::<Arc<Octree>>(self.block_key(field, corner)) {
            Some(block) => block.branch(corner, size),
            None => self.chunk(field, true)?.octree.branch(corner, size),
        }
    }

    pub fn insert_block(&self, field: &Field, corner: UVec3, size: u32, block: &Cube) {
        if matches!(block, Cube::Branch(_)) {
            self.memo.insert(self.block_key(field, corner), Arc::new(Octree::new(block, corner, size)));
        }
    }
}
