//! Which triangle lies across each edge. Half-edge `3 * t + c` runs from corner `c` of triangle `t` to the next.

use super::data::Mesh;
use crate::geometry::planar::Edge;
use rayon::prelude::*;

const NONE: u32 = u32::MAX;

pub struct HalfEdges<'a> {
    mesh: &'a Mesh,
    twins: Vec<u32>,
    /// For each triangle.
    faces: Vec<u32>,
}

impl<'a> HalfEdges<'a> {
    pub fn of(mesh: &'a Mesh) -> Self {
        let faces =
            (0..mesh.faces.len()).flat_map(|face| mesh.face_triangles(face).map(move |_| face as u32));
        let count = 3 * mesh.triangles.len();
        let mut edges = Self { mesh, twins: vec![NONE; count], faces: faces.collect() };
        let named = |edge: usize| {
            let [from, to] = edges.ends(edge);
            ((u64::from(from.min(to)) << 32 | u64::from(from.max(to))), edge as u32, from < to)
        };
        let mut order: Vec<_> = (0..count).map(named).collect();
        order.par_sort_unstable_by_key(|&(name, ..)| name);
        for along_one_edge in order.chunk_by(|a, b| a.0 == b.0) {
            if let &[(_, a, a_rises), (_, b, b_rises)] = along_one_edge
                && a_rises != b_rises
            {
                edges.twins[a as usize] = b;
                edges.twins[b as usize] = a;
            }
        }
        edges
    }

    /// The one that runs the other way. A sheet's border has none, nor has an edge where more than two faces meet.
    pub fn twin(&self, edge: usize) -> Option<usize> {
        Some(self.twins[edge]).filter(|&twin| twin != NONE).map(|twin| twin as usize)
    }

    /// Within its triangle.
    pub fn next(edge: usize) -> usize {
        if edge % 3 == 2 { edge - 2 } else { edge + 1 }
    }

    /// The index of the vertex at which it starts.
    pub fn vertex(&self, edge: usize) -> usize {
        self.mesh.triangles.as_flattened()[edge] as usize
    }

    /// As positions.
    pub fn ends(&self, edge: usize) -> Edge {
        [edge, Self::next(edge)].map(|edge| self.mesh.vertices[self.vertex(edge)].position)
    }

    pub fn face(&self, edge: usize) -> usize {
        self.faces[edge / 3] as usize
    }

    /// The other faces that a face adjoins, each with the half-edge on which it does.
    pub fn neighbours(&self, face: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let triangles = self.mesh.face_triangles(face);
        let across = |edge: usize| Some((self.face(self.twin(edge)?), edge));
        (3 * triangles.start..3 * triangles.end).filter_map(across).filter(move |&(other, _)| other != face)
    }
}
