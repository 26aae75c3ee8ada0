//! The edges of a mesh that may be drawn, and which of them are drawn from any side.

use crate::geometry::mesh::HalfEdges;
use crate::geometry::planar::Edge;
use crate::geometry::{Mesh, Partition};
use glam::DVec3;

/// In degrees. An edge that turns by more is a crease, and one that turns by less than the second is none.
const SHARP: f64 = 20.0;
const FLAT: f64 = 1.0;
/// Between those angles, edges are the seams of a curved surface if they join more planes than this.
const MOST_FOLDS: usize = 6;

pub struct MeshEdge {
    pub ends: Edge,
    pub triangle: u32,
    /// `None` on a border.
    pub across: Option<u32>,
    /// Or else a change of paint. Any other edge is drawn only as a silhouette.
    pub is_crease: bool,
}

/// With `is_never_curved`, as of a roof, shallow folds are creases however many there are.
pub fn edges(mesh: &Mesh, is_never_curved: bool) -> Vec<MeshEdge> {
    let half_edges = HalfEdges::of(mesh);
    let normals: Vec<DVec3> = (0..mesh.faces.len()).map(|face| mesh.face_normal(face)).collect();
    let [sharp, flat] = [SHARP, FLAT].map(|degrees| degrees.to_radians().cos());
    let shading = |half_edge: usize| mesh.vertices[half_edges.vertex(half_edge)].normal;
    let mut planes = Partition::new(mesh.faces.len());
    let mut surfaces = Partition::new(mesh.faces.len());
    let mut edges = Vec::new();
    let mut folds = Vec::new();
    for own in 0..3 * mesh.triangles.len() {
        let mut edge =
            MeshEdge { ends: half_edges.ends(own), triangle: own as u32 / 3, across: None, is_crease: true };
        if let Some(twin) = half_edges.twin(own) {
            let [face, other] = [own, twin].map(|half_edge| half_edges.face(half_edge));
            if face >= other {
                continue;
            }
            let cosine = normals[face].dot(normals[other]);
            let is_smooth = [[own, HalfEdges::next(twin)], [twin, HalfEdges::next(own)]]
                .iter()
                .all(|&[a, b]| shading(a).dot(shading(b)) > 0.9999);
            let is_repainted = mesh.faces[face].slot != mesh.faces[other].slot;
            edge.across = Some(twin as u32 / 3);
            edge.is_crease = is_repainted || (!is_smooth && cosine < sharp);
            if cosine >= sharp {
                surfaces.join(face as u32, other as u32);
            }
            if cosine > 1.0 - 1e-10 {
                planes.join(face as u32, other as u32);
            } else if !is_smooth && (sharp..flat).contains(&cosine) {
                folds.push((edges.len(), face as u32));
            }
        }
        edges.push(edge);
    }
    let mut plane_counts = vec![0; mesh.faces.len()];
    for face in (0..mesh.faces.len() as u32).filter(|&face| planes.first(face) == face) {
        plane_counts[surfaces.first(face) as usize] += 1;
    }
    for (edge, face) in folds {
        edges[edge].is_crease |= is_never_curved || plane_counts[surfaces.first(face) as usize] <= MOST_FOLDS;
    }
    edges
}
