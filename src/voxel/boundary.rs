//! A chunk's boundary: the triangles that stitch it to its neighbours, from the edges that it has left open. A boundary
//! is cached until one of those chunks changes.

use super::chunk_tree::{ChunkTree, InChunk};
use super::contour::Contour;
use super::crossing::{self, Around, Crossing};
use super::octree::NO_VERTEX;
use super::triangles;
use crate::base::digest::{Digest, Digester};
use crate::base::memo::Memoised;
use crate::base::memory;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub enum Stitch {
    /// A triangle between vertices that the chunks have already.
    Triangle([InChunk; 3]),
    /// A crossing among leaves at a crease or with several sheets, which is left to the [seams](super::seams).
    Crossing(Crossing<InChunk>),
}

/// Each stitch with how many of the chunk's own triangles come before it. Chunks are numbered among the neighbours.
type Stitches = Arc<[(u32, Stitch)]>;

#[derive(Default)]
pub struct ChunkBoundary {
    neighbours: Vec<u32>,
    stitches: Stitches,
}

impl ChunkBoundary {
    pub fn of(contour: &Contour, chunk_tree: &ChunkTree, chunk: usize) -> Self {
        if chunk_tree.chunks[chunk].open_edges.is_empty() {
            return Self::default();
        }
        let neighbours = chunk_tree.neighbours(&chunk_tree.chunks[chunk]);
        let among_neighbours = |chunk| neighbours.iter().take_while(|&&other| other != chunk).count() as u32;
        let stitch_open_edges = || {
            let stitches = stitch_open_edges(contour, chunk_tree, chunk).into_iter();
            stitches.map(|(before, stitch)| (before, stitch.renumbered(among_neighbours))).collect()
        };
        let stitches = match contour.memo {
            Some(memo) => {
                let key = key(contour, chunk_tree, chunk, &neighbours);
                memo.get(key).unwrap_or_else(|| memo.insert(key, stitch_open_edges()).0)
            }
            None => stitch_open_edges(),
        };
        Self { neighbours, stitches }
    }

    /// The stitches, with chunks numbered as in the whole tree.
    pub fn stitches(&self) -> impl Iterator<Item = (u32, Stitch)> {
        let in_tree = |neighbour: u32| self.neighbours[neighbour as usize];
        self.stitches.iter().map(move |&(before, stitch)| (before, stitch.renumbered(in_tree)))
    }

    pub fn triangle_count(&self) -> usize {
        self.stitches.iter().filter(|(_, stitch)| matches!(stitch, Stitch::Triangle(_))).count()
    }
}

fn key(contour: &Contour, chunk_tree: &ChunkTree, chunk: usize, neighbours: &[u32]) -> Digest {
    let mut key = Digester::default();
    key.add(&(
        "chunk boundary",
        chunk_tree.chunks[chunk].key,
        (contour.grid.coarse, contour.is_shaded_by_faces()),
    ));
    for &neighbour in neighbours {
        key.add(&chunk_tree.chunks[neighbour as usize].key);
    }
    key.finish()
}

fn stitch_open_edges(contour: &Contour, chunk_tree: &ChunkTree, chunk: usize) -> Vec<(u32, Stitch)> {
    let open_edges = &chunk_tree.chunks[chunk].open_edges;
    let mut stitches = Vec::with_capacity(2 * open_edges.len());
    for &(edge, before) in open_edges {
        let leaf = InChunk { chunk: chunk as u32, index: edge.leaf };
        let leaf_around = |corner, size| chunk_tree.leaf_around(corner, size);
        let Around::Found(crossing) = crossing::owned(edge, (leaf, chunk_tree.node(leaf)), leaf_around)
        else {
            continue;
        };
        let vertices = crossing.leaves.map(|leaf| Some((smooth_vertex(contour, chunk_tree, leaf)?, leaf)));
        if let [Some(a), Some(b), Some(c), Some(d)] = vertices {
            let dual = |(_, leaf)| chunk_tree.dual(leaf).expect("a smooth leaf has a point");
            let triangles = triangles::of_quad([a, b, c, d], &crossing, dual);
            stitches.extend(triangles.map(|[a, b, c]| (before, Stitch::Triangle([a.0, b.0, c.0]))));
        } else {
            stitches.push((before, Stitch::Crossing(crossing)));
        }
    }
    stitches
}

/// The vertex that serves all of a leaf's triangles, if its chunk has such a one.
fn smooth_vertex(contour: &Contour, chunk_tree: &ChunkTree, leaf: InChunk) -> Option<InChunk> {
    let node = chunk_tree.node(leaf);
    // Beside finer cells, a leaf may turn out to have several sheets.
    let has_single_vertex = contour.grid.coarse == 1 || node.size == 1;
    let is_smooth = !contour.is_shaded_by_faces() && !chunk_tree.dual(leaf)?.is_crease;
    let index = *chunk_tree.chunks[leaf.chunk as usize].submesh.latest.get(node.link as usize)?;
    (has_single_vertex && is_smooth && index != NO_VERTEX).then_some(InChunk { index, ..leaf })
}

impl Stitch {
    #[inline]
    fn renumbered(self, chunk: impl Fn(u32) -> u32) -> Self {
        let renumbered = |own: InChunk| InChunk { chunk: chunk(own.chunk), ..own };
        match self {
            Self::Triangle([a, b, c]) => Self::Triangle([renumbered(a), renumbered(b), renumbered(c)]),
            Self::Crossing(crossing) => Self::Crossing(crossing.renamed(renumbered)),
        }
    }
}

impl Memoised for Stitches {
    fn claim_bytes(&self) -> usize {
        memory::of_arc(self)
    }
}
