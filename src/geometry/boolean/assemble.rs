//! A boolean's result as parts of its operands' faces, and the mesh that is assembled from them.

use super::operand::{Operand, SourceFace};
use super::surface::Surface;
use crate::geometry::planar::noding::lies_on;
use crate::geometry::planar::{self, Edge};
use crate::geometry::{Closure, Face, Mesh, MeshBuilder, Vertex, face_axes};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use smallvec::SmallVec;

/// A part of a face with a new outline, counter-clockwise from outside the result.
pub struct CutFace {
    pub source: SourceFace,
    /// It faces the other way from its source.
    pub flipped: bool,
    pub edges: SmallVec<[Edge; 4]>,
}

/// Faces of one operand that pass through with their own triangles.
pub struct IntactFaces {
    pub operand: u32,
    pub flipped: bool,
    pub faces: Vec<u32>,
    /// The point for each of the operand's positions.
    pub points: Vec<u32>,
}

#[derive(Default)]
pub struct Assembly {
    pub points: Vec<DVec3>,
    pub intact: Vec<IntactFaces>,
    pub cut_faces: Vec<CutFace>,
}

impl Assembly {
    /// Removes the points that only lie along a straight edge, from all faces at once.
    pub fn drop_collinear_points(&mut self, operands: &[Operand]) {
        const NONE: u32 = u32::MAX;
        let mut neighbours = vec![[NONE; 2]; self.points.len()];
        let mut is_corner = vec![false; self.points.len()];
        for intact in &self.intact {
            let mesh = operands[intact.operand as usize].mesh;
            for triangle in intact.faces.iter().flat_map(|&face| mesh.face_triangles(face as usize)) {
                for position in mesh.corners(triangle) {
                    is_corner[intact.points[position as usize] as usize] = true;
                }
            }
        }
        for &[a, b] in self.cut_faces.iter().flat_map(|cut_face| &cut_face.edges) {
            for (point, other) in [(a as usize, b), (b as usize, a)] {
                match neighbours[point].iter_mut().find(|known| **known == other || **known == NONE) {
                    Some(known) => *known = other,
                    None => is_corner[point] = true,
                }
            }
        }
        // Each point is judged against the neighbours that remain, so a gentle curve is not straightened.
        let mut remaining = neighbours.clone();
        for point in 0..self.points.len() {
            let [a, b] = remaining[point];
            let place = |name: u32| self.points[name as usize];
            is_corner[point] |= b == NONE || lies_on(place(a), place(b), self.points[point]).is_none();
            if !is_corner[point] {
                for (end, other) in [(a, b), (b, a)] {
                    for known in remaining[end as usize].iter_mut().filter(|known| **known == point as u32) {
                        *known = other;
                    }
                }
            }
        }
        for cut_face in &mut self.cut_faces {
            cut_face.edges.retain(|[from, to]| {
                let mut last = *from;
                while is_corner[*from as usize] && !is_corner[*to as usize] {
                    let [a, b] = neighbours[*to as usize];
                    (last, *to) = (*to, if a == last { b } else { a });
                }
                is_corner[*from as usize]
            });
        }
    }

    pub fn into_mesh(self, operands: &[Operand]) -> Mesh {
        let total: usize = self.cut_faces.iter().map(|cut_face| cut_face.edges.len()).sum();
        // Batches depend on the work alone, never on the threads, so the result does not either.
        let mut weight = 0;
        let share = (total / 16).max(4096);
        let batches: Vec<&[CutFace]> = (self.cut_faces)
            .split_inclusive(|cut_face| {
                weight += cut_face.edges.len();
                let is_full = weight >= share;
                if is_full {
                    weight = 0;
                }
                is_full
            })
            .collect();
        let intact_faces: usize = self.intact.iter().map(|intact| intact.faces.len()).sum();
        let copy = |intact| copy(operands, intact);
        let fill = |batch: &&[CutFace]| fill(operands, &self.points, batch);
        let (mut parts, filled): (Vec<_>, Vec<_>) = if batches.len() > 1 || intact_faces > 4096 {
            rayon::join(
                || self.intact.par_iter().map(copy).collect(),
                || batches.par_iter().with_max_len(1).map(fill).collect(),
            )
        } else {
            (self.intact.iter().map(copy).collect(), batches.iter().map(fill).collect())
        };
        parts.extend(filled);

        let mut builder = MeshBuilder {
            positions: self.points,
            vertices: Vec::with_capacity(parts.iter().map(|part| part.vertices.len()).sum()),
            triangles: Vec::with_capacity(parts.iter().map(|part| part.triangles.len()).sum()),
            faces: Vec::with_capacity(parts.iter().map(|part| part.faces.len()).sum()),
        };
        for part in parts {
            let vertices = builder.vertices.len() as u32;
            let triangles = builder.triangles.len() as u32;
            builder.vertices.extend_from_slice(&part.vertices);
            builder
                .triangles
                .extend(part.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + vertices)));
            builder.faces.extend(part.faces.iter().map(|face| Face { end: face.end + triangles, ..*face }));
        }
        builder.drop_unused_positions();
        let is_mapped = operands.iter().any(|operand| operand.mesh.is_mapped);
        Mesh { is_mapped, ..builder.finish(Closure::Solid) }
    }
}

fn copy(operands: &[Operand], intact: &IntactFaces) -> MeshBuilder {
    let operand = &operands[intact.operand as usize];
    let mesh = operand.mesh;
    let turn = operand.matrix.matrix3.inverse().transpose() * if intact.flipped { -1.0 } else { 1.0 };
    let unturned = turn == glam::DMat3::IDENTITY;
    let rewound = intact.flipped != operand.is_mirrored();
    let mut builder = MeshBuilder::default();
    let mut copied = vec![u32::MAX; mesh.vertices.len()];
    for &face in &intact.faces {
        for &[a, b, c] in &mesh.triangles[mesh.face_triangles(face as usize)] {
            let triangle = if rewound { [a, c, b] } else { [a, b, c] }.map(|index| {
                if copied[index as usize] == u32::MAX {
                    let Vertex { position, normal, uv } = mesh.vertices[index as usize];
                    let normal = if unturned {
                        normal
                    } else {
                        (turn * normal.as_dvec3()).normalize_or(DVec3::Y).as_vec3()
                    };
                    copied[index as usize] = builder.vertices.len() as u32;
                    builder.vertices.push(Vertex { position: intact.points[position as usize], normal, uv });
                }
                copied[index as usize]
            });
            builder.triangles.push(triangle);
        }
        builder.end_face(operand.result_slot(mesh.faces[face as usize].slot));
    }
    builder
}

fn fill(operands: &[Operand], points: &[DVec3], cut_faces: &[CutFace]) -> MeshBuilder {
    let edges: usize = cut_faces.iter().map(|cut_face| cut_face.edges.len()).sum();
    let mut builder = MeshBuilder {
        vertices: Vec::with_capacity(edges),
        triangles: Vec::with_capacity(edges + edges / 4),
        faces: Vec::with_capacity(cut_faces.len()),
        ..Default::default()
    };
    // One more than the latest vertex at each point.
    let mut vertex_at = vec![0u32; points.len()];
    for cut_face in cut_faces.iter().filter(|cut_face| !cut_face.edges.is_empty()) {
        let surface = Surface::of(operands, cut_face.source);
        let sign = if cut_face.flipped { -1.0 } else { 1.0 };
        let [right, up] = face_axes(surface.normal * sign);
        let first_vertex = builder.vertices.len() as u32;
        let first_triangle = builder.triangles.len();
        let flat = |name: u32| DVec2::new(points[name as usize].dot(right), points[name as usize].dot(up));
        planar::triangulate(&cut_face.edges, flat, &mut builder.triangles);
        for corner in builder.triangles[first_triangle..].as_flattened_mut() {
            let known = &mut vertex_at[*corner as usize];
            if *known <= first_vertex {
                let (normal, uv) = surface.at(points[*corner as usize]);
                builder.vertices.push(Vertex {
                    position: *corner,
                    normal: (normal * sign).as_vec3(),
                    uv: uv.as_vec2(),
                });
                *known = builder.vertices.len() as u32;
            }
            *corner = *known - 1;
        }
        builder.end_face(surface.slot);
    }
    builder
}
