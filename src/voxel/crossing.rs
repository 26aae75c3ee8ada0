//! The octree's minimal edges that cross the surface. A minimal edge contains no edge of a smaller leaf.

use super::octree::{Node, corner_offset};
use glam::UVec3;

/// A minimal edge whose ends differ in sign. `Leaf` names a leaf: within one octree, by its index.
#[derive(Clone, Copy)]
pub struct Crossing<Leaf = u32> {
    /// The leaves around the edge, counter-clockwise from outside and starting with a smallest. A large one may
    /// come twice in a row.
    pub leaves: [Leaf; 4],
    /// The edge's lower end.
    pub start: UVec3,
    pub length: u32,
    pub axis: u8,
    /// Whether the edge's lower end is the one inside the body.
    pub rises: bool,
    /// The second and the fourth leaf are both longer than the edge, so they may meet on another too.
    pub may_repeat: bool,
}

impl<Leaf> Crossing<Leaf> {
    pub fn renamed<Other>(self, rename: impl FnMut(Leaf) -> Other) -> Crossing<Other> {
        let Self { leaves, start, length, axis, rises, may_repeat } = self;
        Crossing { leaves: leaves.map(rename), start, length, axis, rises, may_repeat }
    }
}

/// One of a leaf's twelve edges.
#[derive(Clone, Copy)]
pub struct LeafEdge {
    pub leaf: u32,
    /// The index of the edge's lower corner.
    pub low: u8,
    pub axis: u8,
}

/// The outcome of a search among a leaf's neighbours.
pub enum Around<T> {
    Found(T),
    /// Another leaf owns the edge: a smaller one, or an earlier one of the same size.
    Divided,
    /// A neighbour lies outside the tree that was searched.
    Outside,
}

/// The crossing on an edge of a leaf, if that leaf owns the edge. Each edge has one owner, so it makes one quad.
/// `leaf_around` gives the leaf that holds a cube, and its size.
#[inline]
pub fn owned<Leaf: Copy>(
    edge: LeafEdge,
    (leaf, node): (Leaf, &Node),
    leaf_around: impl Fn(UVec3, u32) -> Around<(Leaf, u32)>,
) -> Around<Crossing<Leaf>> {
    // The four places around an edge, counter-clockwise about its axis.
    const AROUND: [(u32, u32); 4] = [(1, 1), (0, 1), (0, 0), (1, 0)];
    let [low, axis] = [edge.low, edge.axis].map(usize::from);
    let rises = node.signs.is_some_and(|signs| signs.is_inside(low));
    let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    let start = node.corner + corner_offset(low) * node.size;
    let own = [[2, 1], [3, 0]][low >> u & 1][low >> v & 1];
    let mut leaves = [(leaf, node.size); 4];
    let mut is_whole = true;
    for (index, (back_u, back_v)) in AROUND.into_iter().enumerate().filter(|(index, _)| *index != own) {
        let corner = start.wrapping_sub((UVec3::AXES[u] * back_u + UVec3::AXES[v] * back_v) * node.size);
        match leaf_around(corner, node.size) {
            Around::Found((_, size)) if index < own && size == node.size => return Around::Divided,
            Around::Found(other) => leaves[if rises { 4 + index - own } else { 4 + own - index } % 4] = other,
            Around::Divided => return Around::Divided,
            Around::Outside => is_whole = false,
        }
    }
    let may_repeat = leaves[1].1 > node.size && leaves[3].1 > node.size;
    let leaves = leaves.map(|(leaf, _)| leaf);
    match is_whole {
        true => {
            Around::Found(Crossing { leaves, start, length: node.size, axis: edge.axis, rises, may_repeat })
        }
        false => Around::Outside,
    }
}
