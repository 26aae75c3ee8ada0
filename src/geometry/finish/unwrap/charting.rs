//! From a chart for each face to the UVs of vertices.

use super::survey::{Chart, Survey};
use super::{box_projection, courses};
use crate::geometry::{Mesh, MeshBuilder, Vertex};
use glam::DVec3;

pub struct Unwrapped {
    /// In the same coordinates as before.
    pub mesh: Mesh,
    /// For each vertex, what its v gains for each metre by which the mesh is lifted.
    pub rises: Vec<f32>,
}

/// For each face, a chart with u level and v up the face.
pub fn level_charts(survey: &Survey) -> Vec<Chart> {
    let mut charts = vec![Chart::default(); survey.mesh.faces.len()];
    courses::lay(survey, &mut charts);
    box_projection::lay(survey, &mut charts);
    charts
}

/// A face with no chart keeps its UVs. `points` are the mesh's positions as the charts see them.
pub fn charted(mesh: &Mesh, points: &[DVec3], chart_of: impl Fn(usize) -> Option<Chart>) -> Unwrapped {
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
    for face in 0..mesh.faces.len() {
        let slot = mesh.faces[face].slot;
        let chart = chart_of(face);
        for corner in builder.triangles[mesh.face_triangles(face)].as_flattened_mut() {
            let old = mesh.vertices[*corner as usize];
            let (uv, rise) = match chart {
                Some(chart) => (chart.uv(points[old.position as usize]).as_vec2(), chart.rise as f32),
                None => (old.uv, 0.0),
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
