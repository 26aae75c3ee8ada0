//! One geometry as the vertices that a GPU takes.

use crate::base::{angle::sin_cos, digest::Digest};
use crate::geometry::{Closure, Mesh, planar};
use crate::shape::Geometry;
use glam::DVec3;
use rayon::prelude::*;

/// Faces that meet at more than this many degrees get a line between them.
const CREASE: f64 = 28.0;

/// The faces in one slot.
pub struct Faces {
    pub slot: u32,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

pub struct Drawable {
    /// The geometry's.
    pub key: Digest,
    /// What was taken off the positions.
    pub centre: DVec3,
    pub two_sided: bool,
    pub faces: Vec<Faces>,
    /// The ends of creases and borders, or of a path's segments.
    pub lines: Vec<[f32; 3]>,
}

impl Drawable {
    pub fn of(geometry: &Geometry) -> Self {
        let key = geometry.key();
        let Some(mesh) = geometry.surface() else {
            let ends: Vec<DVec3> = match geometry {
                Geometry::Path(path) => path.segments().flatten().collect(),
                // A bare frame shows its axes, with +Z the longest.
                _ => [0.25 * DVec3::X, 0.25 * DVec3::Y, 0.5 * DVec3::Z]
                    .into_iter()
                    .flat_map(|tip| [DVec3::ZERO, tip])
                    .collect(),
            };
            let lines = ends.iter().map(|end| (end - ends[0]).as_vec3().to_array()).collect();
            return Self { key, centre: ends[0], two_sided: false, faces: Vec::new(), lines };
        };
        let centre = mesh.far_centre();
        let place = |position: u32| (mesh.positions[position as usize] - centre).as_vec3().to_array();
        let faces = mesh.batches().map(|(slot, vertices, indices)| Faces {
            slot,
            positions: vertices.iter().map(|vertex| place(vertex.position)).collect(),
            normals: vertices.iter().map(|vertex| vertex.normal.to_array()).collect(),
            uvs: vertices.iter().map(|vertex| vertex.uv.to_array()).collect(),
            indices,
        });
        let lines = creases(mesh).into_iter().flatten().map(place).collect();
        Self {
            key,
            centre,
            two_sided: matches!(mesh.closure, Closure::Sheet | Closure::SelfIntersecting),
            faces: faces.collect(),
            lines,
        }
    }
}

/// The edges at which the shading breaks sharply or the surface ends; never a face's diagonals.
fn creases(mesh: &Mesh) -> Vec<planar::Edge> {
    let mut edges = Vec::with_capacity(3 * mesh.triangles.len());
    for [from, to] in mesh.triangles.iter().flat_map(|triangle| planar::around(triangle)) {
        let [start, end] = [from, to].map(|vertex| mesh.vertices[vertex as usize].position);
        edges.push((planar::undirected([start, end]), if start < end { from } else { to }));
    }
    edges.par_sort_unstable();
    let least_cosine = sin_cos(CREASE).1 as f32;
    let is_crease = |sides: &&[(planar::Edge, u32)]| match sides {
        [(_, a), (_, b)] => {
            mesh.vertices[*a as usize].normal.dot(mesh.vertices[*b as usize].normal) < least_cosine
        }
        _ => true,
    };
    edges.chunk_by(|a, b| a.0 == b.0).filter(is_crease).map(|sides| sides[0].0).collect()
}
