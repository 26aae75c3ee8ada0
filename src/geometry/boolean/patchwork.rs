//! A boolean's result as parts of its operands' faces, and the mesh sewn from them.

use super::operand::{Operand, Source};
use super::surface::Surface;
use crate::geometry::builder::face_axes;
use crate::geometry::planar::{self, Edge, noding::lies_on};
use crate::geometry::{Closure, Face, Mesh, MeshBuilder, Vertex};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use smallvec::SmallVec;

/// A part of a face with a new outline, counter-clockwise from outside the result.
pub struct Patch {
    pub source: Source,
    /// It faces the other way from its source.
    pub flipped: bool,
    pub edges: SmallVec<[Edge; 4]>,
}

/// Faces of one operand that pass through with their own triangles.
pub struct Whole {
    pub operand: u32,
    pub flipped: bool,
    pub faces: Vec<u32>,
    /// The point for each of the operand's positions.
    pub points: Vec<u32>,
}

#[derive(Default)]
pub struct Patchwork {
    pub points: Vec<DVec3>,
    pub wholes: Vec<Whole>,
    pub patches: Vec<Patch>,
}

impl Patchwork {
    /// Removes the points that only lie along a straight edge, from all faces at once.
    pub fn drop_idle_points(&mut self, operands: &[Operand]) {
        const NONE: u32 = u32::MAX;
        let mut neighbours = vec![[NONE; 2]; self.points.len()];
        let mut is_corner = vec![false; self.points.len()];
        for whole in &self.wholes {
            let mesh = operands[whole.operand as usize].mesh;
            for triangle in whole.faces.iter().flat_map(|&face| mesh.face_triangles(face as usize)) {
                for position in mesh.corners(triangle) {
                    is_corner[whole.points[position as usize] as usize] = true;
                }
            }
        }
        for &[a, b] in self.patches.iter().flat_map(|patch| &patch.edges) {
            for (point, other) in [(a as usize, b), (b as usize, a)] {
                match neighbours[point].iter_mut().find(|known| **known == other || **known == NONE) {
                    Some(known) => *known = other,
                    None => is_corner[point] = true,
                }
            }
        }
        // Each point is judged against the neighbours that remain, so a gentle curve is not worn straight.
        let mut remaining = neighbours.clone();
        for point in 0..self.points.len() {
            let [a, b] = remaining[point];
            let place = |name: u32| self.points[name as usize];
            is_corner[point] |= b == NONE || lies_on(place(a), place(b), self.points[point]).is_none();
            if !is_corner[point] {
                for (end, other) in [(a, b), (b, a)] {
                    remaining[end as usize]
                        .iter_mut()
                        .filter(|known| **known == point as u32)
                        .for_each(|known| *known = other);
                }
            }
        }
        for patch in &mut self.patches {
            patch.edges.retain(|[from, to]| {
                let mut last = *from;
                while is_corner[*from as usize] && !is_corner[*to as usize] {
                    let [a, b] = neighbours[*to as usize];
                    (last, *to) = (*to, if a == last { b } else { a });
                }
                is_corner[*from as usize]
            });
        }
    }

    pub fn sew(self, operands: &[Operand]) -> Mesh {
        let total: usize = self.patches.iter().map(|patch| patch.edges.len()).sum();
        // Batches depend on the work alone, never on the threads, so the result does not either.
        let (mut weight, share) = (0, (total / 16).max(4096));
        let batches: Vec<&[Patch]> = (self.patches)
            .split_inclusive(|patch| {
                weight += patch.edges.len();
                weight >= share && std::mem::take(&mut weight) > 0
            })
            .collect();
        let copy_wholes = || self.wholes.iter().map(|whole| copy(operands, whole)).collect::<Vec<_>>();
        let fill = |batch: &&[Patch]| fill(operands, &self.points, batch);
        let (mut parts, filled): (_, Vec<_>) = if batches.len() > 1 {
            rayon::join(copy_wholes, || batches.par_iter().with_max_len(1).map(fill).collect())
        } else {
            (copy_wholes(), batches.iter().map(fill).collect())
        };
        parts.extend(filled);

        let mut builder = MeshBuilder {
            positions: self.points,
            vertices: Vec::with_capacity(parts.iter().map(|part| part.vertices.len()).sum()),
            triangles: Vec::with_capacity(parts.iter().map(|part| part.triangles.len()).sum()),
            faces: Vec::with_capacity(parts.iter().map(|part| part.faces.len()).sum()),
        };
        for part in parts {
            let (vertices, triangles) = (builder.vertices.len() as u32, builder.triangles.len() as u32);
            builder.vertices.extend_from_slice(&part.vertices);
            builder
                .triangles
                .extend(part.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + vertices)));
            builder.faces.extend(part.faces.iter().map(|face| Face { end: face.end + triangles, ..*face }));
        }
        builder.drop_unused_positions();
        builder.finish(Closure::Solid)
    }
}

fn copy(operands: &[Operand], whole: &Whole) -> MeshBuilder {
    let operand = &operands[whole.operand as usize];
    let mesh = operand.mesh;
    let turn = operand.matrix.matrix3.inverse().transpose() * if whole.flipped { -1.0 } else { 1.0 };
    let unturned = turn == glam::DMat3::IDENTITY;
    let rewound = whole.flipped != operand.is_mirrored();
    let mut builder = MeshBuilder::default();
    let mut copied = vec![u32::MAX; mesh.vertices.len()];
    for &face in &whole.faces {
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
                    builder.vertices.push(Vertex { position: whole.points[position as usize], normal, uv });
                }
                copied[index as usize]
            });
            builder.triangles.push(triangle);
        }
        builder.end_face(operand.result_slot(mesh.faces[face as usize].slot));
    }
    builder
}

fn fill(operands: &[Operand], points: &[DVec3], patches: &[Patch]) -> MeshBuilder {
    let edges: usize = patches.iter().map(|patch| patch.edges.len()).sum();
    let mut builder = MeshBuilder {
        vertices: Vec::with_capacity(edges),
        triangles: Vec::with_capacity(edges + edges / 4),
        faces: Vec::with_capacity(patches.len()),
        ..Default::default()
    };
    // One more than the latest vertex at each point.
    let mut vertex_at = vec![0u32; points.len()];
    for patch in patches.iter().filter(|patch| !patch.edges.is_empty()) {
        let surface = Surface::of(operands, patch.source);
        let sign = if patch.flipped { -1.0 } else { 1.0 };
        let [right, up] = face_axes(surface.normal * sign);
        let (first_vertex, first_triangle) = (builder.vertices.len() as u32, builder.triangles.len());
        let flat = |name: u32| DVec2::new(points[name as usize].dot(right), points[name as usize].dot(up));
        planar::triangulate(&patch.edges, flat, &mut builder.triangles);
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
