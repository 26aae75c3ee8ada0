//! The triangles that no chunk can make alone: those between chunks, and those of leaves with several sheets.

use super::contour::Contour;
use super::crossing::{self, Around, Crossing, LeafEdge};
use super::forest::Forest;
use super::octree::{DualVertex, NO_VERTEX, Node, Octree};
use super::sheets::{self, Sheets};
use super::triangles::{self, Shaded};
use crate::field::Result;
use crate::geometry::planar;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub struct Seams {
    pub duals: Vec<DualVertex>,
    /// For the first of those, which chunks have too: the chunk, and the vertex there.
    pub homes: Vec<(usize, u32)>,
    pub shaded: Shaded,
    /// For each triangle, its chunk and how many of that one's own come before it.
    pub places: Vec<(usize, u32)>,
}

pub fn stitch(contour: &Contour, forest: &Forest) -> Result<Seams> {
    let of_chunk = |index: usize| {
        let chunk = &forest.chunks[index];
        chunk.open_edges.iter().filter_map(move |&(edge, before)| {
            let numbered = LeafEdge { leaf: forest.first_nodes[index] + edge.leaf, ..edge };
            let node = &chunk.octree.nodes[edge.leaf as usize];
            match crossing::owned(numbered, node, |corner, size| forest.leaf_around(corner, size)) {
                Around::Found(crossing) => Some((crossing, (index, before))),
                Around::Divided | Around::Outside => None,
            }
        })
    };
    let (mut crossings, owners): (Vec<Crossing>, Vec<_>) =
        (0..forest.chunks.len()).into_par_iter().flat_map_iter(of_chunk).unzip();
    contour.cancel.check()?;
    let (leaves, homes) = gather_leaves(forest, &mut crossings);
    let sheets = sheets::separate(contour, &leaves, &crossings)?;

    let mut corners = Vec::with_capacity(2 * crossings.len());
    let mut places = Vec::with_capacity(2 * crossings.len());
    for (index, (crossing, owner)) in crossings.iter().zip(owners).enumerate() {
        fill(&sheets, index, crossing, &mut corners);
        places.resize(corners.len(), owner);
    }
    let shaded = triangles::shaded(contour, &sheets.vertices, corners);
    Ok(Seams { duals: sheets.vertices, homes, shaded, places })
}

/// Just the leaves around some crossings, which are numbered anew. Gives the home of each one's vertex too.
fn gather_leaves(forest: &Forest, crossings: &mut [Crossing]) -> (Octree, Vec<(usize, u32)>) {
    let mut leaves = Octree { nodes: Vec::new(), vertices: Vec::new() };
    let mut homes = Vec::new();
    let mut numbers = FxHashMap::with_capacity_and_hasher(2 * crossings.len(), Default::default());
    for leaf in crossings.iter_mut().flat_map(|crossing| &mut crossing.leaves) {
        *leaf = *numbers.entry(*leaf).or_insert_with(|| {
            let (chunk, node) = forest.node(*leaf);
            let vertex = forest.chunks[chunk].octree.vertices.get(node.link as usize);
            leaves.nodes.push(Node { link: vertex.map_or(NO_VERTEX, |_| homes.len() as u32), ..*node });
            leaves.vertices.extend(vertex);
            homes.extend(vertex.map(|_| (chunk, node.link)));
            leaves.nodes.len() as u32 - 1
        });
    }
    (leaves, homes)
}

fn fill(sheets: &Sheets, index: usize, crossing: &Crossing, corners: &mut Vec<[u32; 3]>) {
    let quad = sheets.quads[index];
    let Some((middle, between)) = sheets.fans.get(&(index as u32)) else {
        return corners.extend(triangles::of_quad(quad, crossing, &sheets.vertices));
    };
    let rim: Vec<u32> = (0..4).flat_map(|corner| [Some(quad[corner]), between[corner]]).flatten().collect();
    corners
        .extend(planar::around(&rim).filter(|[from, to]| from != to).map(|[from, to]| [*middle, from, to]));
}
