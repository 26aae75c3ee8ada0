//! UVs in metres, with u level and v up each face.
//!
//! The [`survey`] finds the regular parts of a surface: planes, cylinders, cones and domes. Those get exact
//! [`courses`]. The rest is rough, and gets a [`box_projection`].

mod box_projection;
mod courses;
mod survey;

use crate::geometry::{Mesh, MeshBuilder, Vertex};
use glam::{DMat3, DVec3};
use survey::{Chart, Survey};

pub struct Unwrapped {
    /// In the same coordinates as before.
    pub mesh: Mesh,
    /// For each vertex, what its v gains for each metre by which the mesh is lifted.
    pub rises: Vec<f32>,
}

/// `linear` stretches and turns the mesh about its far centre, into a frame whose +Y is up.
/// Only the faces in the slots that are `wanted` get new UVs. No vertex of the result is in two slots.
pub fn unwrap(mesh: &Mesh, linear: &DMat3, wanted: impl Fn(u32) -> bool) -> Unwrapped {
    lay(&Survey::of(mesh, linear, mesh.far_centre()), 1.0, wanted)
}

/// The mesh with UVs that grow by one every `size` metres, counted from its own origin.
pub fn tile(mesh: &Mesh, size: f64) -> Mesh {
    lay(&Survey::of(mesh, &DMat3::IDENTITY, DVec3::ZERO), size, |_| true).mesh
}

fn lay(survey: &Survey, size: f64, wanted: impl Fn(u32) -> bool) -> Unwrapped {
    let mesh = survey.mesh;
    let mut charts = vec![Chart::default(); mesh.faces.len()];
    courses::lay(survey, &mut charts);
    box_projection::lay(survey, &mut charts);

    let mut builder = MeshBuilder {
        positions: mesh.positions.clone(),
        triangles: mesh.triangles.clone(),
        faces: mesh.faces.clone(),
        vertices: Vec::with_capacity(mesh.vertices.len()),
    };
    let mut rises = Vec::with_capacity(mesh.vertices.len());
    // The copies of an old vertex are a linked list, with each one's slot.
    let mut latest_copy: Vec<Option<u32>> = vec![None; mesh.vertices.len()];
    let mut copies: Vec<(u32, Option<u32>)> = Vec::with_capacity(mesh.vertices.len());
    for (face, chart) in charts.iter().enumerate() {
        let slot = mesh.faces[face].slot;
        let is_wanted = wanted(slot);
        for corner in builder.triangles[mesh.face_triangles(face)].as_flattened_mut() {
            let old = mesh.vertices[*corner as usize];
            let (uv, rise) = if is_wanted {
                let metres = chart.uv(survey.points[old.position as usize]);
                ((metres / size).as_vec2(), (chart.rise / size) as f32)
            } else {
                (old.uv, 0.0)
            };
            let latest = &mut latest_copy[*corner as usize];
            let is_same = |copy: usize| {
                copies[copy].0 == slot
                    && rises[copy] == rise
                    && builder.vertices[copy].uv.abs_diff_eq(uv, 1e-6)
            };
            let known = std::iter::successors(*latest, |&copy| copies[copy as usize].1)
                .find(|&copy| is_same(copy as usize));
            *corner = known.unwrap_or(copies.len() as u32);
            if known.is_none() {
                copies.push((slot, latest.replace(*corner)));
                builder.vertices.push(Vertex { uv, ..old });
                rises.push(rise);
            }
        }
    }
    Unwrapped { mesh: builder.finish_like(mesh), rises }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::mesh::cuboid;
    use glam::{DAffine3, DQuat, Vec2, dvec3};

    #[test]
    fn a_tiled_box_is_measured_from_the_origin_along_each_face_and_up_it() {
        let place = DAffine3::from_rotation_translation(DQuat::from_rotation_y(0.4), dvec3(7.0, 2.0, -3.0));
        let tiled = tile(&cuboid(dvec3(4.0, 3.0, 0.3)).transformed(&place), 2.0);
        for vertex in &tiled.vertices {
            let point = tiled.positions[vertex.position as usize].as_vec3();
            let normal = vertex.normal;
            let metres = if normal.y.abs() > 0.5 {
                Vec2::new(point.x, -point.z * normal.y)
            } else {
                Vec2::new(point.x * normal.z - point.z * normal.x, point.y)
            };
            assert!(vertex.uv.abs_diff_eq(metres / 2.0, 1e-5), "{vertex:?}");
        }
    }
}
