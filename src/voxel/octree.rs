//! The voxel store. A cube that is all inside or all outside is one leaf, however large.

use crate::base::memo::Memoised;
use crate::base::memory;
use glam::{DVec3, UVec3, Vec3};
use std::sync::{Arc, LazyLock};

/// A cell's vertex of the dual mesh, which lies on the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DualVertex {
    pub point: DVec3,
    pub normal: Vec3,
    /// Whether the vertex lies on an edge or a corner of the surface, where no one normal suits it.
    pub is_crease: bool,
}

/// A bit for each corner of a cube that is inside. Bits 0, 1 and 2 of a corner's number are its x, y and z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signs(pub u8);

/// Some of a cube's edges: a byte for each axis, with a bit for each lower corner.
#[derive(Clone, Copy, Default)]
pub struct Edges(u32);

impl Edges {
    /// These edges and one more, if it is `wanted`. The test does not branch.
    pub fn with(self, wanted: bool, low: usize, axis: usize) -> Self {
        Self(self.0 | u32::from(wanted) << (8 * axis + low))
    }

    pub fn less(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// Each edge as its lower corner and its axis.
    pub fn iter(self) -> impl Iterator<Item = (usize, usize)> {
        ones(self.0.into()).map(|bit| (bit as usize % 8, bit as usize / 8))
    }
}

/// The places of the bits that are set, rising.
pub fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let next = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(next)
    })
}

pub fn corner_offset(corner: usize) -> UVec3 {
    UVec3::new(corner as u32 & 1, corner as u32 >> 1 & 1, corner as u32 >> 2)
}

/// The child of a cube of this size that holds a point of the lattice.
pub fn child_towards(point: UVec3, size: u32) -> u32 {
    (point & (size / 2)).cmpgt(UVec3::ZERO).bitmask()
}

impl Signs {
    /// The signs of eight cubes, if all are leaves.
    pub fn of_all(cubes: impl Iterator<Item = Option<Self>>) -> Option<[Self; 8]> {
        let mut each = [Self(0); 8];
        for (signs, own) in each.iter_mut().zip(cubes) {
            *signs = own?;
        }
        Some(each)
    }

    pub fn of(is_inside: impl Fn(usize) -> bool) -> Self {
        Self((0..8).fold(0, |bits, corner| bits | u8::from(is_inside(corner)) << corner))
    }

    pub fn is_inside(self, corner: usize) -> bool {
        self.0 >> corner & 1 == 1
    }

    /// Whether all corners are inside, if they agree.
    pub fn uniform(self) -> Option<bool> {
        matches!(self.0, 0 | 255).then_some(self.0 > 0)
    }

    /// The edges whose ends differ.
    pub fn crossed_edges(self) -> Edges {
        let bits = u32::from(self.0);
        Edges(
            (bits ^ bits >> 1) & 0x55 | ((bits ^ bits >> 2) & 0x33) << 8 | ((bits ^ bits >> 4) & 0x0f) << 16,
        )
    }

    /// Whether one sheet parts the corners: the inside ones are connected along edges, and so are the outside ones.
    pub fn is_simple(self) -> bool {
        static IS_SIMPLE: LazyLock<[bool; 256]> =
            LazyLock::new(|| std::array::from_fn(|set| is_connected(set as u8) && is_connected(!set as u8)));
        IS_SIMPLE[usize::from(self.0)]
    }
}

/// Whether some corners of a cube are connected along its edges.
fn is_connected(set: u8) -> bool {
    let spread = |bits: u8| {
        bits | (bits & 0x55) << 1
            | bits >> 1 & 0x55
            | (bits & 0x33) << 2
            | bits >> 2 & 0x33
            | bits.rotate_left(4)
    };
    (0..7).fold(set & set.wrapping_neg(), |reached, _| spread(reached) & set) == set
}

/// A cube while the tree is being built.
pub enum Cube {
    Uniform(bool),
    /// A leaf on the surface. It has no vertex if its signs are not simple.
    Surface(Signs, Option<DualVertex>),
    Branch(Box<[Cube; 8]>),
}

impl Cube {
    /// The signs of a leaf's corners. A branch has none.
    pub fn signs(&self) -> Option<Signs> {
        match self {
            Self::Uniform(inside) => Some(Signs(if *inside { 255 } else { 0 })),
            Self::Surface(signs, _) => Some(*signs),
            Self::Branch(_) => None,
        }
    }
}

/// The `link` of a leaf that has no vertex.
pub const NO_VERTEX: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Node {
    pub corner: UVec3,
    pub size: u32,
    /// The signs of a leaf's corners. A branch has none.
    pub signs: Option<Signs>,
    /// A branch's first child, or a leaf's vertex.
    pub link: u32,
}

/// A chunk's finished tree in one list, root first, so that a leaf has a number.
pub struct Octree {
    pub nodes: Vec<Node>,
    pub vertices: Vec<DualVertex>,
}

impl Octree {
    pub fn new(root: &Cube, corner: UVec3, size: u32) -> Self {
        let mut tree =
            Self { nodes: vec![Node { corner, size, signs: None, link: NO_VERTEX }], vertices: Vec::new() };
        tree.fill(0, root);
        memory::compact(&mut tree.nodes);
        memory::compact(&mut tree.vertices);
        tree
    }

    fn fill(&mut self, index: usize, cube: &Cube) {
        let node = self.nodes[index];
        let first = self.nodes.len();
        self.nodes[index].signs = cube.signs();
        match cube {
            Cube::Uniform(_) | Cube::Surface(_, None) => {}
            Cube::Surface(_, Some(vertex)) => {
                self.nodes[index].link = self.vertices.len() as u32;
                self.vertices.push(*vertex);
            }
            Cube::Branch(children) => {
                let size = node.size / 2;
                self.nodes[index].link = first as u32;
                self.nodes.extend((0..8).map(|child| Node {
                    corner: node.corner + corner_offset(child) * size,
                    size,
                    ..node
                }));
                for (index, child) in (first..).zip(&**children) {
                    self.fill(index, child);
                }
            }
        }
    }

    /// The smallest node that holds the cube of this size at this corner, with its number.
    #[inline]
    fn node_around(&self, corner: UVec3, size: u32) -> (u32, &Node) {
        let mut index = 0;
        loop {
            let node = &self.nodes[index as usize];
            if node.signs.is_some() || node.size == size {
                return (index, node);
            }
            index = node.link + child_towards(corner, node.size);
        }
    }

    /// The leaf that holds the cube of this size at this corner, and the leaf's size, unless that cube is divided.
    pub fn leaf_around(&self, corner: UVec3, size: u32) -> Option<(u32, u32)> {
        let (index, node) = self.node_around(corner, size);
        node.signs.map(|_| (index, node.size))
    }

    /// The subtree of the cube of this size at this corner, if that cube is divided.
    pub fn branch(&self, corner: UVec3, size: u32) -> Option<Cube> {
        let (_, node) = self.node_around(corner, size);
        node.signs.is_none().then(|| self.cube(node))
    }

    fn cube(&self, node: &Node) -> Cube {
        let link = node.link as usize;
        match node.signs.map(|signs| (signs, signs.uniform())) {
            Some((_, Some(inside))) => Cube::Uniform(inside),
            Some((signs, None)) => Cube::Surface(signs, self.vertices.get(link).copied()),
            None => Cube::Branch(Box::new(std::array::from_fn(|child| self.cube(&self.nodes[link + child])))),
        }
    }

    pub fn bytes(&self) -> usize {
        memory::of_vec(&self.nodes) + memory::of_vec(&self.vertices)
    }
}

impl Memoised for Arc<Octree> {
    fn claim_bytes(&self) -> usize {
        memory::of_arc(self) + self.bytes()
    }
}
