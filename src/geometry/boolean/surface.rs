//! The normals and UVs of an operand's face, at any point of its plane.

use super::operand::{Operand, SourceFace};
use glam::{DVec2, DVec3};

pub struct Surface {
    /// Of the plane, outward from the operand.
    pub normal: DVec3,
    pub slot: u32,
    shading: Shading,
}

enum Shading {
    /// One normal and one UV map.
    Even(Chart),
    /// A facet of a round surface: each triangle has its own maps.
    Varying(Vec<(Chart, [DVec3; 3])>),
}

/// Barycentric coordinates over one triangle.
struct Chart {
    origin: DVec3,
    gradients: [DVec3; 2],
    uvs: [DVec2; 3],
}

impl Chart {
    fn new(operand: &Operand, triangle: usize) -> Self {
        let vertices = operand.mesh.triangles[triangle].map(|vertex| operand.mesh.vertices[vertex as usize]);
        let [a, b, c] = vertices.map(|vertex| operand.point(vertex.position));
        let cross = (b - a).cross(c - a);
        let scaled = cross / cross.length_squared().max(f64::MIN_POSITIVE);
        Self {
            origin: a,
            gradients: [(c - a).cross(scaled), scaled.cross(b - a)],
            uvs: vertices.map(|vertex| vertex.uv.as_dvec2()),
        }
    }

    #[inline]
    fn weights(&self, point: DVec3) -> DVec3 {
        let [b, c] = self.gradients.map(|gradient| gradient.dot(point - self.origin));
        DVec3::new(1.0 - b - c, b, c)
    }

    #[inline]
    fn uv(&self, weights: DVec3) -> DVec2 {
        self.uvs[0] * weights.x + self.uvs[1] * weights.y + self.uvs[2] * weights.z
    }
}

/// Whether one normal and one UV map serve the whole face.
fn is_even(operand: &Operand, face: u32) -> bool {
    let mesh = operand.mesh;
    let corners = mesh.triangles[mesh.face_triangles(face as usize)].as_flattened();
    let first = mesh.vertices[corners[0] as usize].normal;
    corners.iter().all(|&vertex| mesh.vertices[vertex as usize].normal.distance_squared(first) < 1e-10)
}

/// Whether neighbouring faces that lie in one plane and face one way may become one.
pub fn may_merge(operands: &[Operand], a: SourceFace, b: SourceFace) -> bool {
    let finish = |source: SourceFace| {
        let operand = &operands[source.operand as usize];
        is_even(operand, source.face)
            .then(|| operand.result_slot(operand.mesh.faces[source.face as usize].slot))
    };
    a == b || (finish(a).is_some_and(|slot| finish(b) == Some(slot)) && !has_seam(operands, a, b))
}

/// Whether a picture breaks off between two faces.
fn has_seam(operands: &[Operand], a: SourceFace, b: SourceFace) -> bool {
    let [ours, theirs] = [a, b].map(|source| &operands[source.operand as usize]);
    if !ours.mesh.is_mapped && !theirs.mesh.is_mapped {
        return false;
    }
    let surface = Surface::of(operands, a);
    let corners = theirs.mesh.triangles[theirs.mesh.face_triangles(b.face as usize)].as_flattened();
    let mut vertices = corners.iter().map(|&vertex| theirs.mesh.vertices[vertex as usize]);
    vertices
        .any(|vertex| !surface.at(theirs.point(vertex.position)).1.abs_diff_eq(vertex.uv.as_dvec2(), 1e-4))
}

impl Surface {
    pub fn of(operands: &[Operand], source: SourceFace) -> Self {
        let operand = &operands[source.operand as usize];
        let mesh = operand.mesh;
        let triangles = operand.mesh.face_triangles(source.face as usize);
        let mut sum = DVec3::ZERO;
        let mut largest = (0.0, triangles.start);
        for triangle in triangles.clone() {
            let cross = mesh.cross(triangle);
            sum += cross;
            if cross.length_squared() > largest.0 {
                largest = (cross.length_squared(), triangle);
            }
        }
        let turn = operand.matrix.matrix3.inverse().transpose();
        let shading = if is_even(operand, source.face) {
            Shading::Even(Chart::new(operand, largest.1))
        } else {
            let normals = |triangle: usize| {
                mesh.triangles[triangle].map(|vertex| {
                    (turn * mesh.vertices[vertex as usize].normal.as_dvec3()).normalize_or_zero()
                })
            };
            Shading::Varying(
                triangles.map(|triangle| (Chart::new(operand, triangle), normals(triangle))).collect(),
            )
        };
        let slot = operand.result_slot(mesh.faces[source.face as usize].slot);
        Self { normal: (turn * sum).normalize_or(DVec3::Y), slot, shading }
    }

    /// The shading normal and the UV.
    #[inline]
    pub fn at(&self, point: DVec3) -> (DVec3, DVec2) {
        match &self.shading {
            Shading::Even(chart) => (self.normal, chart.uv(chart.weights(point))),
            Shading::Varying(charts) => {
                let depth = |index: usize| charts[index].0.weights(point).min_element();
                let holder = (0..charts.len()).max_by(|&a, &b| depth(a).total_cmp(&depth(b))).unwrap_or(0);
                let (chart, normals) = &charts[holder];
                let weights = chart.weights(point);
                let normal = normals[0] * weights.x + normals[1] * weights.y + normals[2] * weights.z;
                (normal.normalize_or(self.normal), chart.uv(weights))
            }
        }
    }
}
