//! UVs at a given size in metres.

use super::builder::MeshBuilder;
use super::data::{Mesh, Vertex};
use super::parts::owners;
use crate::geometry::face_axes;
use crate::geometry::planar::{Edge, reversed};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// The cosine of the sharpest edge that a texture is wrapped around, 40°.
const WRAPS: f64 = 0.766;

impl Mesh {
    /// With UVs that grow by one every `size` metres: u level and v up each face. They run on over gentle edges.
    pub fn tiled(&self, size: f64) -> Self {
        let normals: Vec<DVec3> =
            (0..self.faces.len()).map(|face| self.face_normal(face).normalize_or(DVec3::Y)).collect();
        let flat = |face: usize, position: u32| {
            DVec2::from(face_axes(normals[face]).map(|axis| axis.dot(self.positions[position as usize])))
        };
        let outlines: Vec<Vec<Edge>> = (0..self.faces.len()).map(|face| self.outline(face)).collect();
        let owners = owners(outlines.iter());
        let mut shifts: Vec<Option<DVec2>> = vec![None; self.faces.len()];
        for seed in 0..self.faces.len() {
            let mut queue = VecDeque::from([(seed, DVec2::ZERO)]);
            while let Some((face, shift)) = queue.pop_front() {
                if shifts[face].is_some() {
                    continue;
                }
                shifts[face] = Some(shift);
                for &edge in &outlines[face] {
                    let next =
                        owners.get(&reversed(edge)).filter(|&&next| normals[next].dot(normals[face]) > WRAPS);
                    queue.extend(next.map(|&next| (next, flat(face, edge[0]) + shift - flat(next, edge[0]))));
                }
            }
        }
        let mut builder = MeshBuilder {
            positions: self.positions.clone(),
            triangles: self.triangles.clone(),
            faces: self.faces.clone(),
            vertices: Vec::new(),
        };
        for (face, shift) in shifts.into_iter().enumerate() {
            let mut copies = FxHashMap::default();
            for corner in builder.triangles[self.face_triangles(face)].as_flattened_mut() {
                let vertex = self.vertices[*corner as usize];
                *corner = *copies.entry(*corner).or_insert_with(|| {
                    let uv = (flat(face, vertex.position) + shift.unwrap_or_default()) / size;
                    builder.vertices.push(Vertex { uv: uv.as_vec2(), ..vertex });
                    builder.vertices.len() as u32 - 1
                });
            }
        }
        builder.finish_like(self)
    }
}
