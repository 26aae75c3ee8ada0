//! Patches as triangles, with normals and UVs.

use super::crossing::Crossing;
use super::octree::Spot;
use super::sheets::Sheets;
use super::{Contour, Normals, Placement, Result};
use crate::geometry::{Closure, Face, Mesh, MeshBuilder, Vertex, planar};
use glam::{DVec3, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use smallvec::SmallVec;

/// The cosine of the most that the field's normal may differ from a triangle's beside a crease, 30°.
const AKIN: f64 = 0.866;

pub fn assemble(contour: &Contour, crossings: &[Crossing], sheets: Sheets) -> Result<Mesh> {
    let mut triangles: Vec<[u32; 3]> = crossings
        .par_iter()
        .enumerate()
        .flat_map_iter(|(index, crossing)| fill(&sheets, index, crossing))
        .collect();
    contour.cancel.check()?;
    let (spots, bounds) = (sheets.spots, contour.grid.bounds);
    // The blocks of `centre` are nothing like the field.
    let by_faces = contour.normals == Normals::Faces || contour.placement == Placement::Centre;
    let is_sharp = |spot: u32| by_faces || spots[spot as usize].is_crease;
    let vertex = |position: u32, normal: Vec3| {
        let share = ((spots[position as usize].point - bounds.min) / bounds.size()).xz().as_vec2();
        Vertex { position, normal, uv: share.with_y(1.0 - share.y) }
    };
    let beside_crease = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|spot| spots[spot as usize].point);
        let own = (b - a).cross(c - a).normalize_or(spots[triangle[0] as usize].normal.as_dvec3());
        let centre = (a + b + c) / 3.0;
        let of_field = (!by_faces && contour.grid.holds(centre))
            .then(|| contour.grid.normal(contour.field, centre, contour.field.value(centre)));
        of_field.flatten().filter(|normal| normal.dot(own) > AKIN).unwrap_or(own).as_vec3()
    };
    let normals: Vec<Vec3> = triangles
        .par_iter()
        .filter(|triangle| triangle.iter().any(|&spot| is_sharp(spot)))
        .map(beside_crease)
        .collect();
    contour.cancel.check()?;
    let (mut normals, mut vertex_of, mut vertices) =
        (normals.into_iter(), vec![u32::MAX; spots.len()], Vec::with_capacity(spots.len() * 9 / 8));
    for triangle in &mut triangles {
        let sharp = if triangle.iter().any(|&spot| is_sharp(spot)) { normals.next() } else { None };
        for corner in triangle {
            let (wanted, latest) = (
                vertex(
                    *corner,
                    sharp.filter(|_| is_sharp(*corner)).unwrap_or(spots[*corner as usize].normal),
                ),
                &mut vertex_of[*corner as usize],
            );
            if vertices.get(*latest as usize) != Some(&wanted) {
                *latest = vertices.len() as u32;
                vertices.push(wanted);
            }
            *corner = *latest;
        }
    }
    let faces = (1..=triangles.len() as u32).map(|end| Face { end, slot: 0 }).collect();
    let mut builder =
        MeshBuilder { positions: spots.iter().map(|spot| spot.point).collect(), vertices, triangles, faces };
    if vertex_of.contains(&u32::MAX) {
        builder.drop_unused_positions();
    }
    Ok(builder.finish(Closure::Solid))
}

fn fill(sheets: &Sheets, index: usize, crossing: &Crossing) -> SmallVec<[[u32; 3]; 2]> {
    let patch @ [a, b, c, d] = sheets.patches[index];
    if let Some((middle, between)) = sheets.fans.get(&(index as u32)) {
        let rim: Vec<u32> =
            (0..4).flat_map(|corner| [Some(patch[corner]), between[corner]]).flatten().collect();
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
        && prefers_second_diagonal(patch.map(|spot| &sheets.spots[spot as usize]), outward);
    halves[usize::from(turned)].into_iter().filter(|[a, b, c]| a != b && b != c).collect()
}

/// A diagonal must not fold the patch over. Of two that do not, one along a crease wins, and else the shorter.
fn prefers_second_diagonal(spots: [&Spot; 4], outward: DVec3) -> bool {
    let merit = |first: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| spots[(first + step) % 4]);
        let facing = |p: &Spot, q: &Spot| (p.point - a.point).cross(q.point - a.point).dot(outward) > 0.0;
        (facing(b, c) && facing(c, d), a.is_crease && c.is_crease, -a.point.distance_squared(c.point))
    };
    merit(1) > merit(0)
}
