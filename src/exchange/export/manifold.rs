//! Making a closed mesh manifold where its solids touch along an edge or at a corner.
//!
//! Nothing moves: the solids get points of their own in the same places.

use crate::geometry::planar::{self, Edge};
use crate::geometry::{Mesh, Partition};
use glam::DVec3;
use rustc_hash::FxHashMap;

/// A triangle's side, numbered like the corner at which it starts: three times the triangle, plus 0, 1 or 2.
type HalfEdge = u32;

fn next(side: HalfEdge) -> HalfEdge {
    side / 3 * 3 + (side + 1) % 3
}

/// Triangles over shared positions, each with its paint slot.
pub struct IndexedMesh {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    pub slots: Vec<u32>,
}

impl IndexedMesh {
    pub fn of(mesh: &Mesh) -> Self {
        let faces = mesh.faces.iter().enumerate();
        Self {
            positions: mesh.positions.clone(),
            triangles: (0..mesh.triangles.len()).map(|triangle| mesh.corners(triangle)).collect(),
            slots: faces.flat_map(|(index, face)| mesh.face_triangles(index).map(|_| face.slot)).collect(),
        }
    }

    /// Afterwards every edge has two triangles, and the triangles at each position form one fan.
    pub fn into_manifold(mut self) -> Self {
        let mut sides: Vec<HalfEdge> = (0..3 * self.triangles.len() as u32).collect();
        sides.sort_by_cached_key(|&side| self.edge(side));
        let mut fans = Partition::new(sides.len());
        let mut touching = Vec::new();
        for around in sides.chunk_by(|&a, &b| self.edge(a) == self.edge(b)) {
            let mut join = |[side, twin]: [HalfEdge; 2]| {
                fans.join(side, next(twin));
                fans.join(twin, next(side));
            };
            if let &[side, twin] = around {
                join([side, twin]);
                continue;
            }
            for (rank, pair) in self.wedges(around).into_iter().enumerate() {
                join(pair);
                touching.extend((rank > 0).then_some((pair, rank)));
            }
        }
        self.separate(fans);
        self.split_doubled_edges(&touching);
        self
    }

    fn start(&self, side: HalfEdge) -> u32 {
        self.triangles.as_flattened()[side as usize]
    }

    fn edge(&self, side: HalfEdge) -> Edge {
        planar::undirected([self.start(side), self.start(next(side))])
    }

    /// Pairs the triangles around one edge so that each pair bounds a wedge of solid.
    fn wedges(&self, around: &[HalfEdge]) -> Vec<[HalfEdge; 2]> {
        let [low, high] = self.edge(around[0]);
        let origin = self.positions[low as usize];
        let axis = (self.positions[high as usize] - origin).normalize_or(DVec3::Y);
        let across = axis.any_orthonormal_vector();
        let angle = |side: HalfEdge| {
            let wing = self.positions[self.start(next(next(side))) as usize] - origin;
            wing.dot(axis.cross(across)).atan2(wing.dot(across))
        };
        // Going counter-clockwise about the axis, a wedge opens at a side that runs against it.
        let opens = |side: HalfEdge| self.start(side) == high;
        let mut sorted = around.to_vec();
        sorted.sort_by(|&a, &b| angle(a).total_cmp(&angle(b)).then(opens(a).cmp(&opens(b))));
        let mut pairs = Vec::new();
        let mut open = Vec::new();
        let mut early = Vec::new();
        for side in sorted {
            if opens(side) {
                open.push(side);
            } else if let Some(opening) = open.pop() {
                pairs.push([opening, side]);
            } else {
                early.push(side);
            }
        }
        // These wedges span the angle at which the sorting starts.
        pairs.extend(open.into_iter().rev().zip(early).map(<[HalfEdge; 2]>::from));
        pairs
    }

    /// The first fan at a position keeps it, and each other one gets a copy.
    fn separate(&mut self, mut fans: Partition) {
        let mut is_taken = vec![false; self.positions.len()];
        let corners = self.triangles.as_flattened_mut();
        for corner in 0..corners.len() {
            let first = fans.first(corner as u32) as usize;
            let position = corners[corner] as usize;
            if first != corner {
                corners[corner] = corners[first];
            } else if std::mem::replace(&mut is_taken[position], true) {
                corners[corner] = self.positions.len() as u32;
                self.positions.push(self.positions[position]);
            }
        }
    }

    /// A reader that goes by places would still find four triangles on an edge, so each later wedge gets a point of its
    /// own along it. Each comes with its rank among the wedges there.
    fn split_doubled_edges(&mut self, touching: &[([HalfEdge; 2], usize)]) {
        let mut middles = FxHashMap::default();
        for &(pair, rank) in touching {
            let [from, to] = [pair[0], next(pair[0])].map(|side| self.positions[self.start(side) as usize]);
            middles.extend(pair.map(|side| (side, self.positions.len() as u32)));
            self.positions.push(from.lerp(to, 1.0 / (1 + rank) as f64));
        }
        if middles.is_empty() {
            return;
        }
        let whole = std::mem::take(&mut self.triangles).into_iter().zip(std::mem::take(&mut self.slots));
        for (triangle, (corners, slot)) in (0u32..).zip(whole) {
            self.push_split(corners, [0, 1, 2].map(|side| middles.get(&(3 * triangle + side)).copied()));
            self.slots.resize(self.triangles.len(), slot);
        }
    }

    fn push_split(&mut self, [a, b, c]: [u32; 3], middles: [Option<u32>; 3]) {
        match middles {
            [None, None, None] => self.triangles.push([a, b, c]),
            [None, second, third] => self.push_split([b, c, a], [second, third, None]),
            [Some(middle), second, third] => {
                self.push_split([a, middle, c], [None, None, third]);
                self.push_split([middle, b, c], [None, second, None]);
            }
        }
    }
}
