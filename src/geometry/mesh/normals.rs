//! Shading normals from the faces.

use super::builder::MeshBuilder;
use super::data::Mesh;
use crate::base::angle::sin_cos;
use crate::geometry::triangle::angle_at;
use glam::DVec3;

/// The same mesh with each corner's normal averaged over the faces at its position that lie within `crease`
/// degrees of its own, weighted by their corner angles.
pub fn smoothed(mesh: &Mesh, crease: f64) -> Mesh {
    struct Corner {
        position: u32,
        /// Its index among all triangles' corners.
        index: u32,
        face: u32,
        angle: f64,
    }
    let normals: Vec<DVec3> = (0..mesh.faces.len()).map(|face| mesh.face_normal(face)).collect();
    let mut corners = Vec::with_capacity(3 * mesh.triangles.len());
    for face in 0..mesh.faces.len() {
        for triangle in mesh.face_triangles(face) {
            let points = mesh.points(triangle);
            for (corner, position) in mesh.corners(triangle).into_iter().enumerate() {
                let angle = angle_at(points, corner);
                corners.push(Corner {
                    position,
                    index: (3 * triangle + corner) as u32,
                    face: face as u32,
                    angle,
                });
            }
        }
    }
    corners.sort_unstable_by_key(|corner| (corner.position, corner.index));

    // A facet angle that equals the crease must not fall either way by rounding.
    let least_cosine = sin_cos(crease).1 - 1e-9;
    let mut builder = MeshBuilder {
        positions: mesh.positions.clone(),
        vertices: Vec::with_capacity(mesh.vertices.len()),
        triangles: mesh.triangles.clone(),
        faces: mesh.faces.clone(),
    };
    let mut weighted: Vec<(DVec3, f64)> = Vec::new();
    for fan in corners.chunk_by(|a, b| a.position == b.position) {
        let by_face = || fan.chunk_by(|a, b| a.face == b.face);
        weighted.clear();
        weighted.extend(
            by_face().map(|run| (normals[run[0].face as usize], run.iter().map(|corner| corner.angle).sum())),
        );
        let first = builder.vertices.len();
        for (run, &(own, _)) in by_face().zip(&weighted) {
            let within = weighted.iter().filter(|(normal, _)| normal.dot(own) >= least_cosine);
            let normal = within.map(|&(normal, angle)| normal * angle).sum::<DVec3>().try_normalize();
            for corner in run {
                let slot = &mut builder.triangles.as_flattened_mut()[corner.index as usize];
                let mut vertex = mesh.vertices[*slot as usize];
                vertex.normal = normal.map_or(vertex.normal, |normal| normal.as_vec3());
                let known = builder.vertices[first..].iter().position(|other| *other == vertex);
                *slot = known.map_or(builder.vertices.len(), |index| first + index) as u32;
                if known.is_none() {
                    builder.vertices.push(vertex);
                }
            }
        }
    }
    builder.finish_like(mesh)
}
