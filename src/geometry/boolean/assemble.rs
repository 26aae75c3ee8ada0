//! A boolean's result as parts of its operands' faces, and the mesh that is assembled from them.

use super::operand::{Operand, SourceFace};
use super::surface::Surfaces;
use crate::geometry::planar::noding::lies_on;
use crate::geometry::planar::{self, Edge, axes_from_behind};
use crate::geometry::{Closure, Face, Mesh, MeshBuilder, Vertex};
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
    /// For each point, whether an intact face has it.
    fn intact_corners(&self, operands: &[Operand]) -> Vec<bool> {
        let mut is_corner = vec![false; self.points.len()];
        for intact in &self.intact {
            let mesh = operands[intact.operand as usize].mesh;
            let mut is_used = vec![false; mesh.vertices.len()];
            for run in intact.faces.chunk_by(|face, next| face + 1 == *next) {
                let [first, last] =
                    [run[0], run[run.len() - 1]].map(|face| mesh.face_triangles(face as usize));
                for &vertex in mesh.triangles[first.start..last.end].as_flattened() {
                    is_used[vertex as usize] = true;
                }
            }
            for (vertex, is_used) in mesh.vertices.iter().zip(is_used) {
                is_corner[intact.points[vertex.position as usize] as usize] |= is_used;
            }
        }
        is_corner
    }

    /// Removes the points that only lie along a straight edge, from all faces at once.
    pub fn drop_collinear_points(&mut self, operands: &[Operand]) {
        const NONE: u32 = u32::MAX;
        let mut neighbours = vec![[NONE; 2]; self.points.len()];
        let mut is_corner = self.intact_corners(operands);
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
            is_corner[point] =
                is_corner[point] || b == NONE || lies_on(place(a), place(b), self.points[point]).is_none();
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
        let copy = |builder, intact| with_copies(builder, operands, intact);
        let fill = |builder, batch| with_filled(builder, operands, &self.points, batch);
        let builder = if batches.len() > 1 || intact_faces > 4096 {
            let empty = MeshBuilder::default;
            let (mut parts, filled): (Vec<_>, Vec<_>) = rayon::join(
                || self.intact.par_iter().map(|intact| copy(empty(), intact)).collect(),
                || batches.par_iter().with_max_len(1).map(|batch| fill(empty(), batch)).collect(),
            );
            parts.extend(filled);
            concatenate(self.points, &parts)
        } else {
            let copied = self.intact.iter().fold(MeshBuilder::default(), copy);
            let filled = fill(copied, &self.cut_faces);
            let mut builder = MeshBuilder { positions: self.points, ..filled };
            builder.drop_unused_positions();
            builder
        };
        let is_mapped = operands.iter().any(|operand| operand.mesh.is_mapped);
        Mesh { is_mapped, ..builder.finish(Closure::Solid) }
    }
}

fn with_copies(mut builder: MeshBuilder, operands: &[Operand], intact: &IntactFaces) -> MeshBuilder {
    let operand = &operands[intact.operand as usize];
    let mesh = operand.mesh;
    let turn = operand.normal_matrix() * if intact.flipped { -1.0 } else { 1.0 };
    let unturned = turn == glam::DMat3::IDENTITY;
    let rewound = intact.flipped != operand.is_mirrored();
    let triangles: usize = intact.faces.iter().map(|&face| mesh.face_triangles(face as usize).len()).sum();
    builder.vertices.reserve_exact(mesh.vertices.len().min(3 * triangles));
    builder.triangles.reserve_exact(triangles);
    builder.faces.reserve_exact(intact.faces.len());
    let mut copied = vec![u32::MAX; mesh.vertices.len()];
    for &face in &intact.faces {
        for &[a, b, c] in &mesh.triangles[mesh.face_triangles(face as usize)] {
            let mut triangle = if rewound { [a, c, b] } else { [a, b, c] };
            for corner in &mut triangle {
                let copy = &mut copied[*corner as usize];
                if *copy == u32::MAX {
                    let Vertex { position, normal, uv } = mesh.vertices[*corner as usize];
                    let normal = if unturned {
                        normal
                    } else {
                        (turn * normal.as_dvec3()).normalize_or(DVec3::Y).as_vec3()
                    };
                    *copy = builder.vertices.len() as u32;
                    builder.vertices.push(Vertex { position: intact.points[position as usize], normal, uv });
                }
                *corner = *copy;
            }
            builder.triangles.push(triangle);
        }
        builder.end_face(operand.result_slot(mesh.faces[face as usize].slot));
    }
    builder
}

fn with_filled(
    mut builder: MeshBuilder,
    operands: &[Operand],
    points: &[DVec3],
    cut_faces: &[CutFace],
) -> MeshBuilder {
    let sizes = || cut_faces.iter().map(|cut_face| cut_face.edges.len());
    // A hole adds two triangles, and mostly has four edges or more.
    let triangles = sizes().map(|edges| if edges <= 4 { 2 } else { edges + edges / 2 }).sum();
    builder.vertices.reserve_exact(sizes().sum());
    builder.triangles.reserve_exact(triangles);
    builder.faces.reserve_exact(cut_faces.len());
    let mut surfaces = Surfaces::new(operands);
    // One more than the latest vertex at each point. Quadrilaterals do without it.
    let mut vertex_at = Vec::new();
    for cut_face in cut_faces.iter().filter(|cut_face| !cut_face.edges.is_empty()) {
        let surface = surfaces.of(cut_face.source);
        let sign = if cut_face.flipped { -1.0 } else { 1.0 };
        let [right, up] = if cut_face.flipped { axes_from_behind(surface.axes) } else { surface.axes };
        let flat = |name: u32| DVec2::new(points[name as usize].dot(right), points[name as usize].dot(up));
        let vertex = |position: u32| {
            let (normal, uv) = surface.at(points[position as usize]);
            Vertex { position, normal: (normal * sign).as_vec3(), uv: uv.as_vec2() }
        };
        let first = builder.vertices.len() as u32;
        if let Some(ring) = planar::quadrilateral(&cut_face.edges, flat) {
            // `extend` would be compiled in another codegen unit, which costs a tenth of a boolean's time.
            for position in ring {
                builder.vertices.push(vertex(position));
            }
            builder.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        } else {
            let first_triangle = builder.triangles.len();
            planar::triangulate(&cut_face.edges, flat, &mut builder.triangles);
            vertex_at.resize(points.len(), 0u32);
            for corner in builder.triangles[first_triangle..].as_flattened_mut() {
                let known = &mut vertex_at[*corner as usize];
                if *known <= first {
                    builder.vertices.push(vertex(*corner));
                    *known = builder.vertices.len() as u32;
                }
                *corner = *known - 1;
            }
        }
        builder.end_face(surface.slot);
    }
    builder
}

/// One mesh of parts that share the points.
fn concatenate(positions: Vec<DVec3>, parts: &[MeshBuilder]) -> MeshBuilder {
    let corners = || {
        let vertices = parts.iter().map(|part| &part.vertices[..]).collect::<Vec<_>>().concat();
        let mut builder = MeshBuilder { positions, vertices, ..Default::default() };
        builder.drop_unused_positions();
        builder
    };
    let faces = || {
        let mut triangles = Vec::with_capacity(parts.iter().map(|part| part.triangles.len()).sum());
        let mut faces = Vec::with_capacity(parts.iter().map(|part| part.faces.len()).sum());
        let mut first = 0;
        for part in parts {
            let before = triangles.len() as u32;
            faces.extend(part.faces.iter().map(|face| Face { end: face.end + before, ..*face }));
            triangles.extend(part.triangles.iter().map(|&[a, b, c]| [a + first, b + first, c + first]));
            first += part.vertices.len() as u32;
        }
        (triangles, faces)
    };
    let (builder, (triangles, faces)) = rayon::join(corners, faces);
    MeshBuilder { triangles, faces, ..builder }
}
