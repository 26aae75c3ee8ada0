//! The triangles that neither a chunk nor its hem can make: those at creases between chunks, and those of leaves with
//! several sheets.

use super::contour::Contour;
use super::crossing::Crossing;
use super::forest::{Forest, InChunk};
use super::hem::{Hem, Stitch};
use super::octree::{DualVertex, NO_VERTEX, Node, Octree};
use super::sheets::{self, Sheets};
use super::triangles::{self, Shaded};
use crate::field::Result;
use crate::geometry::planar;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub struct Seams {
    /// One for each chunk.
    pub hems: Vec<Hem>,
    pub duals: Vec<DualVertex>,
    /// The list of duals starts with copies of the chunks' own. These are where they come from.
    pub homes: Vec<InChunk>,
    pub shaded: Shaded,
    /// For each of the hems' crossings, how many triangles it has become.
    pub counts: Vec<usize>,
}

pub fn stitch(contour: &Contour, forest: &Forest) -> Result<Seams> {
    let hem = |chunk| Hem::of(contour, forest, chunk);
    let hems: Vec<Hem> = (0..forest.chunks.len()).into_par_iter().map(hem).collect();
    contour.cancel.check()?;
    let (leaves, homes, crossings) = gather_leaves(forest, &hems);
    let sheets = sheets::separate(contour, &leaves, &crossings)?;

    let mut corners = Vec::with_capacity(2 * crossings.len());
    let mut counts = Vec::with_capacity(crossings.len());
    for (index, crossing) in crossings.iter().enumerate() {
        let before = corners.len();
        fill(&sheets, index, crossing, &mut corners);
        counts.push(corners.len() - before);
    }
    let shaded = triangles::shaded(contour, &sheets.vertices, corners);
    Ok(Seams { hems, duals: sheets.vertices, homes, shaded, counts })
}

/// Just the leaves around the hems' crossings, the home of each one's vertex, and the crossings in terms of them.
fn gather_leaves(forest: &Forest, hems: &[Hem]) -> (Octree, Vec<InChunk>, Vec<Crossing>) {
    let mut leaves = Octree { nodes: Vec::new(), vertices: Vec::new() };
    let mut homes = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut number = |leaf: InChunk| {
        *numbers.entry(leaf).or_insert_with(|| {
            let node = forest.node(leaf);
            let vertex = forest.dual(leaf);
            leaves.nodes.push(Node { link: vertex.map_or(NO_VERTEX, |_| homes.len() as u32), ..*node });
            leaves.vertices.extend(vertex);
            homes.extend(vertex.map(|_| InChunk { index: node.link, ..leaf }));
            leaves.nodes.len() as u32 - 1
        })
    };
    let crossing = |(_, stitch)| match stitch {
        Stitch::Crossing(crossing) => Some(crossing.renamed(&mut number)),
        Stitch::Triangle(_) => None,
    };
    let crossings = hems.iter().flat_map(Hem::stitches).filter_map(crossing).collect();
    (leaves, homes, crossings)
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
