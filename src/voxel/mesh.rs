//! Quads as triangles, with normals and UVs.

use super::contour::{Contour, Normals, Placement};
use super::crossing::Crossing;
use super::octree::DualVertex;
use super::sheets::Sheets;
use crate::field::Result;
use crate::geometry::{Closure, Face, Mesh, MeshBuilder, Vertex, planar};
use glam::{DVec3, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use smallvec::SmallVec;

/// The cosine of the most that the field's normal may differ from a triangle's beside a crease, 30°.
const MIN_NORMAL_COSINE: f64 = 0.866;

pub fn assemble(contour: &Contour, crossings: &[Crossing], sheets: Sheets) -> Result<Mesh> {
    let mut triangles: Vec<[u32; 3]> = crossings
        .par_iter()
        .enumerate()
        .flat_map_iter(|(index, crossing)| fill(&sheets, index, crossing))
        .collect();
    contour.cancel.check()?;
    let vertices = sheets.vertices;
    let bounds = contour.grid.bounds;
    // The blocks of `centre` are nothing like the field.
    let by_faces = contour.normals == Normals::Faces || contour.placement == Placement::Centre;
    let is_sharp = |vertex: u32| by_faces || vertices[vertex as usize].is_crease;
    let mesh_vertex = |position: u32, normal: Vec3| {
        let share = ((vertices[position as usize].point - bounds.min) / bounds.size()).xz().as_vec2();
        Vertex { position, normal, uv: share.with_y(1.0 - share.y) }
    };
    let beside_crease = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| vertices[vertex as usize].point);
        let own = (b - a).cross(c - a).normalize_or(vertices[triangle[0] as usize].normal.as_dvec3());
        let centre = (a + b + c) / 3.0;
        let of_field = if !by_faces && contour.grid.holds(centre) {
            contour.grid.normal(contour.field, centre, contour.field.value(centre))
        } else {
            None
        };
        of_field.filter(|normal| normal.dot(own) > MIN_NORMAL_COSINE).unwrap_or(own).as_vec3()
    };
    let normals: Vec<Vec3> = triangles
        .par_iter()
        .filter(|triangle| triangle.iter().any(|&vertex| is_sharp(vertex)))
        .map(beside_crease)
        .collect();
    contour.cancel.check()?;
    let mut normals = normals.into_iter();
    let mut vertex_of = vec![u32::MAX; vertices.len()];
    let mut mesh_vertices = Vec::with_capacity(vertices.len() * 9 / 8);
    for triangle in &mut triangles {
        let sharp = if triangle.iter().any(|&vertex| is_sharp(vertex)) { normals.next() } else { None };
        for corner in triangle {
            let wanted = mesh_vertex(
                *corner,
                sharp.filter(|_| is_sharp(*corner)).unwrap_or(vertices[*corner as usize].normal),
            );
            let latest = &mut vertex_of[*corner as usize];
            if mesh_vertices.get(*latest as usize) != Some(&wanted) {
                *latest = mesh_vertices.len() as u32;
                mesh_vertices.push(wanted);
            }
            *corner = *latest;
        }
    }
    let faces = (1..=triangles.len() as u32).map(|end| Face { end, slot: 0 }).collect();
    let mut builder = MeshBuilder {
        positions: vertices.iter().map(|vertex| vertex.point).collect(),
        vertices: mesh_vertices,
        triangles,
        faces,
    };
    if vertex_of.contains(&u32::MAX) {
        builder.drop_unused_positions();
    }
    Ok(builder.finish(Closure::Solid))
}

fn fill(sheets: &Sheets, index: usize, crossing: &Crossing) -> SmallVec<[[u32; 3]; 2]> {
    let quad @ [a, b, c, d] = sheets.quads[index];
    if let Some((middle, between)) = sheets.fans.get(&(index as u32)) {
        let rim: Vec<u32> =
            (0..4).flat_map(|corner| [Some(quad[corner]), between[corner]]).flatten().collect();
        return planar::around(&rim)
            .filter(|[from, to]| from != to)
            .map(|[from, to]| [*middle, from, to])
            .collect();
    }
    let halves = [[[a, b, c], [a, c, d]], [[b, c, d], [b, d, a]]];
    let is_quad = b != c && c != d;
    let outward = DVec3::AXES[usize::from(crossing.axis)] * if crossing.rises { 1.0 } else { -1.0 };
    let turned = is_quad
        && !crossing.may_repeat
        && prefers_second_diagonal(quad.map(|vertex| &sheets.vertices[vertex as usize]), outward);
    halves[usize::from(turned)].into_iter().filter(|[a, b, c]| a != b && b != c).collect()
}

/// A diagonal must not fold the quad over. Of two that do not, one along a crease wins, and else the shorter.
fn prefers_second_diagonal(vertices: [&DualVertex; 4], outward: DVec3) -> bool {
    let merit = |first: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| vertices[(first + step) % 4]);
        let facing =
            |p: &DualVertex, q: &DualVertex| (p.point - a.point).cross(q.point - a.point).dot(outward) > 0.0;
        (facing(b, c) && facing(c, d), a.is_crease && c.is_crease, -a.point.distance_squared(c.point))
    };
    merit(1) > merit(0)
}
