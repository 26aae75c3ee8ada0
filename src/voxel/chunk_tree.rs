//! The top of the octree, whose leaves are chunks.

use super::chunk::Chunk;
use super::crossing::Around;
use super::octree::{DualVertex, Node, child_towards, corner_offset};
use glam::UVec3;
use std::sync::Arc;

pub enum Subtree {
    Chunk(Arc<Chunk>),
    Branch(Box<[Subtree; 8]>),
}

/// A node or a vertex of some chunk.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct InChunk {
    pub chunk: u32,
    pub index: u32,
}

#[derive(Clone, Copy)]
enum Link {
    Chunk(u32),
    Branch(u32),
}

pub struct ChunkTree {
    size: u32,
    root: Link,
    branches: Vec<[Link; 8]>,
    /// The chunks, in the order of their triangles in the mesh.
    pub chunks: Vec<Arc<Chunk>>,
}

impl ChunkTree {
    pub fn new(top: Subtree, size: u32) -> Self {
        let mut chunk_tree = Self { size, root: Link::Chunk(0), branches: Vec::new(), chunks: Vec::new() };
        chunk_tree.root = chunk_tree.add(top);
        chunk_tree
    }

    /// `faces` numbers its results by the order of triangles, so that is part of the format: leaves first, then branches.
    fn add(&mut self, top: Subtree) -> Link {
        match top {
            Subtree::Chunk(chunk) => {
                self.chunks.push(chunk);
                Link::Chunk(self.chunks.len() as u32 - 1)
            }
            Subtree::Branch(children) => {
                let mut children: Vec<(usize, Subtree)> = (*children).into_iter().enumerate().collect();
                children.sort_by_key(
                    |(_, child)| !matches!(child, Subtree::Chunk(chunk) if chunk.octree.nodes.len() == 1),
                );
                let mut links = [Link::Chunk(0); 8];
                children.into_iter().for_each(|(place, child)| links[place] = self.add(child));
                self.branches.push(links);
                Link::Branch(self.branches.len() as u32 - 1)
            }
        }
    }

    /// The leaf that holds the cube of this size at this corner, and its size.
    pub fn leaf_around(&self, corner: UVec3, size: u32) -> Around<(InChunk, u32)> {
        let mut link = self.root;
        let mut side = self.size;
        loop {
            match link {
                Link::Branch(_) if side == size => return Around::Divided,
                Link::Branch(branch) => {
                    link = self.branches[branch as usize][child_towards(corner, side) as usize]
                }
                Link::Chunk(chunk) => {
                    let found = self.chunks[chunk as usize].octree.leaf_around(corner, size);
                    return found.map_or(Around::Divided, |(index, size)| {
                        Around::Found((InChunk { chunk, index }, size))
                    });
                }
            }
            side /= 2;
        }
    }

    /// A chunk and those that touch it, in an order that depends only on their places.
    pub fn neighbours(&self, chunk: &Chunk) -> Vec<u32> {
        let own = chunk.octree.nodes[0];
        let mut found = Vec::with_capacity(27);
        let mut pending = vec![(self.root, UVec3::ZERO, self.size)];
        while let Some((link, corner, size)) = pending.pop() {
            match link {
                Link::Chunk(chunk) => found.push(chunk),
                Link::Branch(branch) => {
                    let half = size / 2;
                    for (child, &link) in self.branches[branch as usize].iter().enumerate() {
                        let corner = corner + corner_offset(child) * half;
                        if (corner.cmple(own.corner + own.size) & own.corner.cmple(corner + half)).all() {
                            pending.push((link, corner, half));
                        }
                    }
                }
            }
        }
        found
    }

    pub fn node(&self, leaf: InChunk) -> &Node {
        &self.chunks[leaf.chunk as usize].octree.nodes[leaf.index as usize]
    }

    /// A leaf's dual vertex. A leaf with several sheets has none.
    pub fn dual(&self, leaf: InChunk) -> Option<&DualVertex> {
        self.chunks[leaf.chunk as usize].octree.vertices.get(self.node(leaf).link as usize)
    }
}
