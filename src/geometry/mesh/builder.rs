//! Putting a mesh together, face by face.

use super::data::{Closure, Face, Mesh, Vertex};
use crate::geometry::face_axes;
use crate::geometry::planar::{self, Edge};
use glam::{DAffine3, DVec2, DVec3, Vec2};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct MeshBuilder {
    pub positions: Vec<DVec3>,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    pub faces: Vec<Face>,
}

impl MeshBuilder {
    pub fn position(&mut self, point: DVec3) -> u32 {
        self.positions.push(point);
        self.positions.len() as u32 - 1
    }

    pub fn vertex(&mut self, position: u32, normal: DVec3, uv: DVec2) -> u32 {
        self.vertices.push(Vertex { position, normal: normal.as_vec3(), uv: uv.as_vec2() });
        self.vertices.len() as u32 - 1
    }

    /// Makes a face of the triangles added since the last one, if there are any.
    pub fn end_face(&mut self, slot: u32) {
        let end = self.triangles.len() as u32;
        if end > self.faces.last().map_or(0, |face| face.end) {
            self.faces.push(Face { end, slot });
        }
    }

    /// A flat face through a ring of positions.
    pub fn polygon(&mut self, ring: &[u32]) {
        self.flat_face(&planar::around(ring).collect::<Vec<_>>());
    }

    /// A flat face inside some edges, with UVs from 0 to 1 across it.
    pub fn flat_face(&mut self, edges: &[Edge]) {
        let Some(&[anchor, _]) = edges.first() else { return };
        let offset = |position: u32| self.positions[position as usize] - self.positions[anchor as usize];
        let normal = edges
            .iter()
            .map(|&[from, to]| offset(from).cross(offset(to)))
            .sum::<DVec3>()
            .normalize_or(DVec3::Y);
        let [right, up] = face_axes(normal);
        let flat = |position: u32| DVec2::new(offset(position).dot(right), offset(position).dot(up));
        let [min, max] = planar::extent(edges.iter().map(|edge| flat(edge[0])));
        let first = self.triangles.len();
        planar::triangulate(edges, flat, &mut self.triangles);
        let mut vertex_at = FxHashMap::default();
        for corner in self.triangles[first..].as_flattened_mut() {
            *corner = *vertex_at.entry(*corner).or_insert_with(|| {
                let uv: Vec2 = ((flat(*corner) - min) / (max - min).max(DVec2::splat(1e-300))).as_vec2();
                self.vertices.push(Vertex { position: *corner, normal: normal.as_vec3(), uv });
                self.vertices.len() as u32 - 1
            });
        }
        self.end_face(0);
    }

    /// Adds a whole mesh under a transform.
    pub fn append(&mut self, mesh: &Mesh, matrix: &DAffine3, slot: impl Fn(u32) -> u32) {
        let [positions, vertices, triangles] =
            [self.positions.len(), self.vertices.len(), self.triangles.len()].map(|count| count as u32);
        let turn = matrix.matrix3.inverse().transpose();
        let mirrored = matrix.matrix3.determinant() < 0.0;
        self.positions.extend(mesh.positions.iter().map(|&point| matrix.transform_point3(point)));
        self.vertices.extend(mesh.vertices.iter().map(|vertex| Vertex {
            position: vertex.position + positions,
            normal: (turn * vertex.normal.as_dvec3()).normalize_or(DVec3::Y).as_vec3(),
            uv: vertex.uv,
        }));
        let wound = |&[a, b, c]: &[u32; 3]| if mirrored { [a, c, b] } else { [a, b, c] };
        self.triangles
            .extend(mesh.triangles.iter().map(|triangle| wound(triangle).map(|vertex| vertex + vertices)));
        self.faces
            .extend(mesh.faces.iter().map(|face| Face { end: face.end + triangles, slot: slot(face.slot) }));
    }

    /// Drops the positions that no vertex uses.
    pub fn drop_unused_positions(&mut self) {
        let mut place = vec![u32::MAX; self.positions.len()];
        let mut kept = Vec::with_capacity(self.positions.len().min(self.vertices.len()));
        for vertex in &mut self.vertices {
            let place = &mut place[vertex.position as usize];
            if *place == u32::MAX {
                *place = kept.len() as u32;
                kept.push(self.positions[vertex.position as usize]);
            }
            vertex.position = *place;
        }
        self.positions = kept;
    }

    pub fn finish(self, closure: Closure) -> Mesh {
        let Self { positions, vertices, triangles, faces } = self;
        Mesh { positions, vertices, triangles, faces, closure, ..Mesh::default() }
    }

    /// For a mesh that is another one over again.
    pub fn finish_like(self, original: &Mesh) -> Mesh {
        Mesh { tolerance: original.tolerance, is_mapped: original.is_mapped, ..self.finish(original.closure) }
    }
}

impl Mesh {
    /// With a slot for each face.
    pub fn with_slots(&self, slots: impl IntoIterator<Item = u32>) -> Self {
        let faces = self.faces.iter().zip(slots).map(|(face, slot)| Face { slot, ..*face }).collect();
        MeshBuilder {
            positions: self.positions.clone(),
            vertices: self.vertices.clone(),
            triangles: self.triangles.clone(),
            faces,
        }
        .finish_like(self)
    }

    /// A copy with a transform baked in. A mirrored copy is rewound, so it is not inside out.
    pub fn transformed(&self, matrix: &DAffine3) -> Self {
        let mut builder = MeshBuilder::default();
        builder.append(self, matrix, |slot| slot);
        builder.finish_like(self)
    }
}
