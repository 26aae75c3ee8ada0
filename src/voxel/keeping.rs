//! Chunks and their parts in the memo, each under the field as it is narrowed to it.

use super::chunk::Chunk;
use super::contour::Contour;
use super::octree::{Cube, Octree};
use crate::base::digest::Digest;
use crate::base::memo::Memo;
use crate::field::Field;
use glam::UVec3;
use std::sync::Arc;

/// What is kept of one chunk's place.
pub struct Keeper<'a> {
    memo: &'a Memo,
    /// Stands for the place, and for all settings but the field.
    place: Digest,
}

impl<'a> Keeper<'a> {
    pub fn new(contour: &Contour<'a>, corner: UVec3, size: u32) -> Option<Self> {
        let Contour { grid, memo, placement, normals, tolerance, .. } = *contour;
        let memo = memo?;
        let place = (grid.key_within(&grid.cube(corner, size)), corner.to_array(), size);
        Some(Self { memo, place: Digest::of(&(place, (placement as u8, normals as u8, tolerance))) })
    }

    /// A chunk that has had to ask the whole field is not self-contained, and is kept under that.
    fn chunk_key(&self, field: &Field, is_self_contained: bool) -> Digest {
        Digest::of(&("chunk", (field, is_self_contained), self.place))
    }

    pub fn chunk(&self, field: &Field, is_self_contained: bool) -> Option<Arc<Chunk>> {
        self.memo.get(self.chunk_key(field, is_self_contained))
    }

    pub fn keep_chunk(&self, field: &Field, is_self_contained: bool, chunk: Chunk) -> Arc<Chunk> {
        let key = self.chunk_key(field, is_self_contained);
        self.memo.insert(key, Arc::new(Chunk { key, ..chunk })).0
    }

    fn part_key(&self, field: &Field, corner: UVec3) -> Digest {
        Digest::of(&("part of a chunk", (field, corner.to_array()), self.place))
    }

    /// A cube that was kept by itself, or else in a whole chunk of this field, as before a solid came near. Only branches
    /// are given, since a leaf would need its planes to merge further.
    pub fn part(&self, field: &Field, corner: UVec3, size: u32) -> Option<Cube> {
        match self.memo.get::<Arc<Octree>>(self.part_key(field, corner)) {
            Some(part) => part.branch(corner, size),
            None => self.chunk(field, true)?.octree.branch(corner, size),
        }
    }

    pub fn keep_part(&self, field: &Field, corner: UVec3, size: u32, part: &Cube) {
        if matches!(part, Cube::Branch(_)) {
            self.memo.insert(self.part_key(field, corner), Arc::new(Octree::new(part, corner, size)));
        }
    }
}
