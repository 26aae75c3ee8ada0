//! The top of the octree, whose leaves are chunks. The nodes of all the chunks are numbered in one run.

use super::chunk::Chunk;
use super::crossing::Around;
use super::octree::{Node, child_towards};
use glam::UVec3;
use std::sync::Arc;

pub enum Top {
    Chunk(Arc<Chunk>),
    Branch(Box<[Top; 8]>),
}

#[derive(Clone, Copy)]
enum Link {
    Chunk(u32),
    Branch(u32),
}

pub struct Forest {
    size: u32,
    root: Link,
    branches: Vec<[Link; 8]>,
    /// In the order of their triangles in the mesh.
    pub chunks: Vec<Arc<Chunk>>,
    /// For each chunk, the number of its first node.
    pub first_nodes: Vec<u32>,
}

impl Forest {
    pub fn new(top: Top, size: u32) -> Self {
        let mut forest = Self {
            size,
            root: Link::Chunk(0),
            branches: Vec::new(),
            chunks: Vec::new(),
            first_nodes: Vec::new(),
        };
        forest.root = forest.add(top);
        forest
    }

    /// `faces` numbers its results by the order of triangles, so that is part of the format: leaves first, then branches.
    fn add(&mut self, top: Top) -> Link {
        match top {
            Top::Chunk(chunk) => {
                let last = self.first_nodes.last().zip(self.chunks.last());
                self.first_nodes
                    .push(last.map_or(0, |(first, chunk)| first + chunk.octree.nodes.len() as u32));
                self.chunks.push(chunk);
                Link::Chunk(self.chunks.len() as u32 - 1)
            }
            Top::Branch(children) => {
                let mut children: Vec<(usize, Top)> = (*children).into_iter().enumerate().collect();
                children.sort_by_key(
                    |(_, child)| !matches!(child, Top::Chunk(chunk) if chunk.octree.nodes.len() == 1),
                );
                let mut links = [Link::Chunk(0); 8];
                children.into_iter().for_each(|(place, child)| links[place] = self.add(child));
                self.branches.push(links);
                Link::Branch(self.branches.len() as u32 - 1)
            }
        }
    }

    /// The leaf that holds the cube of this size at this corner, and its size.
    pub fn leaf_around(&self, corner: UVec3, size: u32) -> Around<(u32, u32)> {
        let mut link = self.root;
        let mut side = self.size;
        loop {
            match link {
                Link::Branch(_) if side == size => return Around::Divided,
                Link::Branch(branch) => {
                    link = self.branches[branch as usize][child_towards(corner, side) as usize]
                }
                Link::Chunk(chunk) => {
                    let first = self.first_nodes[chunk as usize];
                    let found = self.chunks[chunk as usize].octree.leaf_around(corner, size);
                    return found.map_or(Around::Divided, |(leaf, size)| Around::Found((first + leaf, size)));
                }
            }
            side /= 2;
        }
    }

    /// With the index of its chunk.
    pub fn node(&self, number: u32) -> (usize, &Node) {
        let chunk = self.first_nodes.partition_point(|&first| first <= number) - 1;
        (chunk, &self.chunks[chunk].octree.nodes[(number - self.first_nodes[chunk]) as usize])
    }
}
