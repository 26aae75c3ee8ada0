//! UVs in metres, with u level and v up each face.
//!
//! The [`survey`] finds the regular parts of a surface: planes, cylinders, cones and domes. Those get exact
//! [`courses`]. The rest is rough, and gets a [`box_projection`].

mod box_projection;
mod courses;
mod survey;

use crate::geometry::{Mesh, MeshBuilder, Vertex};
use glam::DMat3;
use survey::{Chart, Survey};

pub struct Unwrapped {
    /// In the same coordinates as before.
    pub mesh: Mesh,
    /// For each vertex, what its v gains for each metre by which the mesh is lifted.
    pub rises: Vec<f32>,
}

/// `stance` stretches and turns the mesh about its far centre, into a frame whose +Y is up.
/// Only the faces in the slots that are `wanted` get new UVs. No vertex of the result is in two slots.
pub fn unwrap(mesh: &Mesh, stance: &DMat3, wanted: impl Fn(u32) -> bool) -> Unwrapped {
    let survey = Survey::of(mesh, stance);
    let mut charts = vec![Chart::default(); mesh.faces.len()];
    courses::lay(&survey, &mut charts);
    box_projection::lay(&survey, &mut charts);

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
            let (uv, rise) = match is_wanted {
                true => (chart.uv(survey.points[old.position as usize]).as_vec2(), chart.rise as f32),
                false => (old.uv, 0.0),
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
