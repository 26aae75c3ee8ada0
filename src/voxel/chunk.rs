//! A subtree of the octree, with the triangles that depend on it alone. Chunks are cached, so an edit contours only
//! those that it reaches.

use super::contour::Contour;
use super::crossing::{self, Around, Crossing, LeafEdge};
use super::octree::{Cube, DualVertex, Edges, NO_VERTEX, Node, Octree};
use super::qef::Qef;
use super::triangles::{self, Submesh};
use crate::base::digest::{Digest, Digester};
use crate::base::memo::Memoised;
use crate::base::memory;
use glam::UVec3;
use std::sync::Arc;

pub struct Chunk {
    /// The chunk's key in the memo, if there is a memo.
    pub key: Digest,
    pub octree: Octree,
    /// The QEF of the root, if the root is a leaf.
    pub qef: Qef,
    /// The chunk's own triangles, whose positions are the octree's dual vertices.
    pub submesh: Submesh,
    /// The crossed edges that are left to the chunk's boundary, each with how many triangles come before its quad.
    pub open_edges: Vec<(LeafEdge, u32)>,
}

/// Finds the leaves of one chunk.
struct LeafFinder<'a> {
    octree: &'a Octree,
    /// The base-2 logarithm of the side of the finest leaves.
    shift: u32,
    /// For each finest cell that is a leaf, the leaf's index; for other cells, 0.
    finest: Vec<u16>,
}

impl Chunk {
    /// `step` is the side of the chunk's finest leaves.
    pub fn new(contour: &Contour, (root, qef): (Cube, Qef), corner: UVec3, size: u32, step: u32) -> Self {
        let octree = Octree::new(&root, corner, size);
        let finder = LeafFinder::new(&octree, step);
        // An edge on the chunk's faces has no crossing yet.
        let mut crossings: Vec<(LeafEdge, Option<Crossing>)> =
            Vec::with_capacity(octree.vertices.len() * 5 / 4);
        for (node, leaf) in octree.nodes.iter().zip(0..) {
            let Some(signs) = node.signs.filter(|signs| signs.uniform().is_none()) else { continue };
            for (low, axis) in signs.crossed_edges().less(finder.owned_by_others(node)).iter() {
                let edge = LeafEdge { leaf, low: low as u8, axis: axis as u8 };
                match crossing::owned(edge, (leaf, node), |corner, size| finder.around(corner, size)) {
                    Around::Found(crossing) => crossings.push((edge, Some(crossing))),
                    Around::Outside => crossings.push((edge, None)),
                    Around::Divided => {}
                }
            }
        }
        let has_single_vertex = single_vertex_leaves(
            contour,
            &octree,
            crossings.iter().filter_map(|(_, crossing)| crossing.as_ref()),
        );
        let mut corners = Vec::with_capacity(2 * crossings.len());
        let mut open_edges = Vec::new();
        for (edge, crossing) in crossings {
            match crossing
                .filter(|crossing| crossing.leaves.iter().all(|&leaf| has_single_vertex[leaf as usize]))
            {
                Some(crossing) => {
                    let quad = crossing.leaves.map(|leaf| octree.nodes[leaf as usize].link);
                    corners
                        .extend(triangles::of_quad(quad, &crossing, |dual| &octree.vertices[dual as usize]));
                }
                None => open_edges.push((edge, corners.len() as u32)),
            }
        }
        let submesh = triangles::shaded(contour, &octree.vertices, corners);
        Self { key: Digest::default(), octree, qef, submesh, open_edges }
    }

    /// One leaf as a chunk.
    pub fn single_leaf(contour: &Contour, leaf: (Cube, Qef), corner: UVec3, size: u32) -> Self {
        let chunk = Self::new(contour, leaf, corner, size, size);
        let signs = chunk.octree.nodes[0].signs.map_or(0, |signs| signs.0);
        let mut key = Digester::default();
        key.add(&("single leaf", (corner.to_array(), size), signs));
        for DualVertex { point, normal, is_crease } in &chunk.octree.vertices {
            key.add(&(point, normal.to_array(), is_crease));
        }
        Self { key: key.finish(), ..chunk }
    }
}

/// Whether each leaf is sure to have just one vertex. Beside finer cells, its corners do not show every sheet in it.
fn single_vertex_leaves<'a>(
    contour: &Contour,
    octree: &Octree,
    crossings: impl Iterator<Item = &'a Crossing>,
) -> Vec<bool> {
    let mut has_single_vertex: Vec<bool> = octree.nodes.iter().map(|node| node.link != NO_VERTEX).collect();
    if contour.grid.coarse > 1 {
        let root = octree.nodes[0];
        for (node, has_single_vertex) in octree.nodes.iter().zip(&mut has_single_vertex) {
            let is_on_face =
                node.corner.cmpeq(root.corner) | (node.corner + node.size).cmpeq(root.corner + root.size);
            *has_single_vertex &= node.size == 1 || !is_on_face.any();
        }
        for crossing in crossings {
            for leaf in crossing.leaves.map(|leaf| leaf as usize) {
                has_single_vertex[leaf] &= octree.nodes[leaf].size == crossing.length;
            }
        }
    }
    has_single_vertex
}

impl<'a> LeafFinder<'a> {
    fn new(octree: &'a Octree, step: u32) -> Self {
        let shift = step.trailing_zeros();
        let side = (octree.nodes[0].size >> shift) as usize;
        let mut finder = Self { octree, shift, finest: Vec::new() };
        if octree.nodes.len() > 1 {
            finder.finest = vec![0; side.pow(3)];
            for (node, index) in octree.nodes.iter().zip(0..).filter(|(node, _)| node.size == step) {
                let slot = finder.slot(node.corner);
                finder.finest[slot] = index;
            }
        }
        finder
    }

    fn slot(&self, corner: UVec3) -> usize {
        let root = &self.octree.nodes[0];
        let side = root.size >> self.shift;
        ((corner - root.corner) >> self.shift).dot(UVec3::new(1, side, side * side)) as usize
    }

    /// The edges of a leaf that an earlier neighbour owns. Nearly three in four are such, and this test rarely branches.
    fn owned_by_others(&self, leaf: &Node) -> Edges {
        let root = &self.octree.nodes[0];
        let mut edges = Edges::default();
        if leaf.size != 1 << self.shift || self.finest.is_empty() {
            return edges;
        }
        let side = (root.size >> self.shift) as usize;
        let slot = self.slot(leaf.corner);
        let has_room = leaf.corner.cmpgt(root.corner).bitmask() as usize;
        // `axes` has a bit for each axis along which to go back.
        let is_behind = |axes: usize| {
            let back = (axes & 1) + (axes >> 1 & 1) * side + (axes >> 2) * side * side;
            has_room & axes == axes && self.finest[slot - back] > 0
        };
        for axis in 0..3 {
            let [u, v] = [1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3)];
            edges =
                edges.with(is_behind(u | v), 0, axis).with(is_behind(v), u, axis).with(is_behind(u), v, axis);
        }
        edges
    }

    fn around(&self, corner: UVec3, size: u32) -> Around<(u32, u32)> {
        let root = &self.octree.nodes[0];
        if corner.wrapping_sub(root.corner).max_element() >= root.size {
            return Around::Outside;
        }
        match self.finest.get(self.slot(corner)) {
            Some(&leaf) if leaf > 0 && size == 1 << self.shift => Around::Found((leaf.into(), size)),
            _ => self.octree.leaf_around(corner, size).map_or(Around::Divided, Around::Found),
        }
    }
}

impl Memoised for Arc<Chunk> {
    fn claim_bytes(&self) -> usize {
        let Chunk { octree, submesh, open_edges, .. } = &**self;
        let mesh = memory::of_vec(&submesh.vertices)
            + memory::of_vec(&submesh.triangles)
            + memory::of_vec(&submesh.latest);
        memory::of_arc(self) + octree.bytes() + mesh + memory::of_vec(open_edges)
    }
}
