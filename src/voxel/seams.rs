//! The triangles that are stitched anew for every mesh: those at creases between chunks, and those of leaves with
//! several sheets.

use super::boundary::{ChunkBoundary, Stitch};
use super::chunk_tree::{ChunkTree, InChunk};
use super::contour::Contour;
use super::crossing::Crossing;
use super::octree::{DualVertex, NO_VERTEX, Node, Octree};
use super::sheets::{self, Sheets};
use super::triangles::{self, Submesh};
use crate::field::Result;
use crate::geometry::planar;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub struct Seams {
    /// The boundary of each chunk.
    pub boundaries: Vec<ChunkBoundary>,
    pub duals: Vec<DualVertex>,
    /// `duals` starts with copies of the chunks' own dual vertices. This is where each copy comes from.
    pub sources: Vec<InChunk>,
    pub submesh: Submesh,
    /// For each crossing that the boundaries leave to the seams, how many triangles it has become.
    pub counts: Vec<usize>,
}

pub fn stitch(contour: &Contour, chunk_tree: &ChunkTree) -> Result<Seams> {
    let boundary = |chunk| ChunkBoundary::of(contour, chunk_tree, chunk);
    let boundaries: Vec<ChunkBoundary> = (0..chunk_tree.chunks.len()).into_par_iter().map(boundary).collect();
    contour.cancel.check()?;
    let (leaves, sources, crossings) = gather_leaves(chunk_tree, &boundaries);
    let sheets = sheets::separate(contour, &leaves, &crossings)?;

    let mut corners = Vec::with_capacity(2 * crossings.len());
    let mut counts = Vec::with_capacity(crossings.len());
    for (index, crossing) in crossings.iter().enumerate() {
        let before = corners.len();
        fill(&sheets, index, crossing, &mut corners);
        counts.push(corners.len() - before);
    }
    let submesh = triangles::shaded(contour, &sheets.vertices, corners);
    Ok(Seams { boundaries, duals: sheets.vertices, sources, submesh, counts })
}

/// The leaves around the boundaries' crossings, the source of each leaf's vertex, and the crossings with the leaves
/// renumbered.
fn gather_leaves(
    chunk_tree: &ChunkTree,
    boundaries: &[ChunkBoundary],
) -> (Octree, Vec<InChunk>, Vec<Crossing>) {
    let mut leaves = Octree { nodes: Vec::new(), vertices: Vec::new() };
    let mut sources = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut number = |leaf: InChunk| {
        *numbers.entry(leaf).or_insert_with(|| {
            let node = chunk_tree.node(leaf);
            let vertex = chunk_tree.dual(leaf);
            leaves.nodes.push(Node { link: vertex.map_or(NO_VERTEX, |_| sources.len() as u32), ..*node });
            leaves.vertices.extend(vertex);
            sources.extend(vertex.map(|_| InChunk { index: node.link, ..leaf }));
            leaves.nodes.len() as u32 - 1
        })
    };
    let crossing = |(_, stitch)| match stitch {
        Stitch::Crossing(crossing) => Some(crossing.renamed(&mut number)),
        Stitch::Triangle(_) => None,
    };
    let crossings = boundaries.iter().flat_map(ChunkBoundary::stitches).filter_map(crossing).collect();
    (leaves, sources, crossings)
}

fn fill(sheets: &Sheets, index: usize, crossing: &Crossing, corners: &mut Vec<[u32; 3]>) {
    let quad = sheets.quads[index];
    let Some((middle, between)) = sheets.fans.get(&(index as u32)) else {
        return corners.extend(triangles::of_quad(quad, crossing, |dual| &sheets.vertices[dual as usize]));
    };
    let rim: Vec<u32> = (0..4).flat_map(|corner| [Some(quad[corner]), between[corner]]).flatten().collect();
    corners
        .extend(planar::around(&rim).filter(|[from, to]| from != to).map(|[from, to]| [*middle, from, to]));
}
