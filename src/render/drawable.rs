//! One geometry as GPU-ready vertices: an indexed triangle list for each material slot, and a line list of its creases.

use super::proxy::Proxy;
use super::vertex::Vertex;
use crate::base::{angle::sin_cos, digest::Digest};
use crate::geometry::{Closure, Mesh, planar};
use crate::shape::{Geometry, Item, quantised_matrix};
use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;

/// Faces that meet at more than this many degrees get a line between them.
const CREASE: f64 = 28.0;

/// The normals of the faces on either side of a line, in 127ths. The fourth number is padding.
pub type AdjacentNormals = [[i8; 4]; 2];

/// The triangles of one material slot.
pub struct Faces {
    pub slot: u32,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub proxy: Option<Proxy>,
}

pub struct Drawable {
    pub key: Digest,
    /// The point that the positions are relative to.
    pub centre: DVec3,
    pub two_sided: bool,
    pub faces: Vec<Faces>,
    /// The ends of creases and borders, or of a path's segments.
    pub lines: Vec<[f32; 3]>,
    /// The normals of the adjacent faces, for each end in `lines`.
    pub normals: Vec<AdjacentNormals>,
}

/// The matrix by which a texture is laid on an item, scaled to keep volumes. The shader puts the scale back.
fn unscaled_uv_space(item: &Item) -> Option<DMat3> {
    let matrix = item.uv_space()?.matrix;
    Some(quantised_matrix(DAffine3::from_mat3(matrix / matrix.determinant().abs().cbrt())).matrix3)
}

impl Drawable {
    /// A key that is equal for items that can share a drawable: of their geometry, and of their orientation if they are textured.
    pub fn key_of(item: &Item) -> Digest {
        match unscaled_uv_space(item).zip(item.geometry.surface()) {
            Some((uv_space, mesh)) => Digest::of(&(&item.geometry, uv_space, item.unwrapping_key(mesh))),
            None => item.geometry.key(),
        }
    }

    /// Counts the triangles of one entry of `faces`, or else the lines.
    pub fn count(&self, faces: Option<usize>) -> usize {
        faces.map_or(self.lines.len() / 2, |index| self.faces[index].indices.len() / 3)
    }

    pub fn of(item: &Item) -> Self {
        let key = Self::key_of(item);
        let Some(mesh) = item.geometry.surface() else {
            let ends: Vec<DVec3> = match &item.geometry {
                Geometry::Path(path) => path.segments().flatten().collect(),
                // A bare frame shows its axes, with +Z the longest.
                _ => [0.25 * DVec3::X, 0.25 * DVec3::Y, 0.5 * DVec3::Z]
                    .into_iter()
                    .flat_map(|tip| [DVec3::ZERO, tip])
                    .collect(),
            };
            let lines = ends.iter().map(|end| (end - ends[0]).as_vec3().to_array()).collect();
            let normals = vec![[[0, 127, 0, 0]; 2]; ends.len()];
            return Self { key, centre: ends[0], two_sided: false, faces: Vec::new(), lines, normals };
        };
        let centre = mesh.far_centre();
        let place = |position: u32| (mesh.positions[position as usize] - centre).as_vec3().to_array();
        let unwrapped = unscaled_uv_space(item).map(|uv_space| item.unwrapped(mesh, &uv_space));
        let (shaded, rises) = unwrapped.as_ref().map_or((mesh, &[][..]), |own| (&own.mesh, &own.rises));
        let of_face = |index: usize| {
            let vertex = shaded.vertices[index];
            let rise = rises.get(index).copied().unwrap_or(0.0);
            [place(vertex.position), vertex.normal.to_array(), vertex.uv.extend(rise).to_array()]
        };
        let faces = shaded.batches_of(of_face).map(|(slot, vertices, indices)| {
            let proxy = Proxy::of(&vertices, &indices);
            Faces { slot, vertices, indices, proxy }
        });
        let creases = creases(mesh);
        let face_normal = |vertex: u32| {
            (127.0 * mesh.vertices[vertex as usize].normal.extend(0.0)).to_array().map(|part| part as i8)
        };
        Self {
            key,
            centre,
            two_sided: matches!(mesh.closure, Closure::Sheet | Closure::SelfIntersecting),
            faces: faces.collect(),
            lines: creases.iter().flat_map(|(ends, _)| ends.map(place)).collect(),
            normals: creases.iter().flat_map(|(_, sides)| [sides.map(face_normal); 2]).collect(),
        }
    }
}

/// The edges at which the shading breaks sharply or the surface ends; never a face's diagonals.
/// Each comes with a vertex of the face on either side.
fn creases(mesh: &Mesh) -> Vec<(planar::Edge, [u32; 2])> {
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
    edges
        .chunk_by(|a, b| a.0 == b.0)
        .filter(is_crease)
        .map(|sides| (sides[0].0, [sides[0].1, sides[sides.len() - 1].1]))
        .collect()
}
