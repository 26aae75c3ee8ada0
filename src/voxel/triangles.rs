//! Quads as triangles, with normals and UVs.

use super::contour::Contour;
use super::crossing::Crossing;
use super::octree::{DualVertex, NO_VERTEX};
use crate::geometry::Vertex;
use glam::{DVec3, Vec3, Vec3Swizzles};

/// The cosine of the most that the field's normal may differ from a triangle's beside a crease, 30°.
const MIN_NORMAL_COSINE: f64 = 0.866;

/// A part of a mesh, whose positions are some dual vertices.
pub struct Submesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// For each dual vertex, the last mesh vertex that was made from it, if any. Only a crease makes more than one.
    pub latest: Vec<u32>,
}

#[inline]
pub fn of_quad<'a, Corner: Copy + PartialEq, Leaf>(
    quad: [Corner; 4],
    crossing: &Crossing<Leaf>,
    dual: impl Fn(Corner) -> &'a DualVertex,
) -> impl Iterator<Item = [Corner; 3]> {
    let [a, b, c, d] = quad;
    let is_quad = b != c && c != d;
    let outward = DVec3::AXES[usize::from(crossing.axis)] * if crossing.rises { 1.0 } else { -1.0 };
    let turned = is_quad
        && !crossing.may_repeat
        && prefers_second_diagonal([dual(a), dual(b), dual(c), dual(d)], outward);
    let halves = if turned { [[b, c, d], [b, d, a]] } else { [[a, b, c], [a, c, d]] };
    halves.into_iter().filter(|[a, b, c]| a != b && b != c)
}

/// A diagonal must not fold the quad over. Of two that do not, one along a crease wins, and else the shorter.
fn prefers_second_diagonal([a, b, c, d]: [&DualVertex; 4], outward: DVec3) -> bool {
    let merit = |[a, b, c, d]: [&DualVertex; 4]| {
        let facing =
            |p: &DualVertex, q: &DualVertex| (p.point - a.point).cross(q.point - a.point).dot(outward) > 0.0;
        (facing(b, c) && facing(c, d), a.is_crease && c.is_crease, -a.point.distance_squared(c.point))
    };
    merit([b, c, d, a]) > merit([a, b, c, d])
}

/// Gives normals and UVs to triangles whose corners are indices into `duals`.
pub fn shaded(contour: &Contour, duals: &[DualVertex], mut triangles: Vec<[u32; 3]>) -> Submesh {
    let bounds = contour.grid.bounds;
    let by_faces = contour.is_shaded_by_faces();
    let is_sharp = |dual: u32| by_faces || duals[dual as usize].is_crease;
    let mut latest = vec![NO_VERTEX; duals.len()];
    let mut vertices: Vec<Vertex> = Vec::with_capacity(duals.len());
    for triangle in &mut triangles {
        let has_sharp = triangle.iter().any(|&dual| is_sharp(dual));
        let sharp =
            has_sharp.then(|| beside_crease(contour, triangle.map(|dual| &duals[dual as usize]), by_faces));
        for corner in triangle {
            let dual = &duals[*corner as usize];
            let normal = sharp.filter(|_| is_sharp(*corner)).unwrap_or(dual.normal);
            let latest = &mut latest[*corner as usize];
            if vertices.get(*latest as usize).is_none_or(|vertex| vertex.normal != normal) {
                let share = ((dual.point - bounds.min).xz() / bounds.size().xz()).as_vec2();
                *latest = vertices.len() as u32;
                vertices.push(Vertex { position: *corner, normal, uv: share.with_y(1.0 - share.y) });
            }
            *corner = *latest;
        }
    }
    Submesh { vertices, triangles, latest }
}

fn beside_crease(contour: &Contour, corners: [&DualVertex; 3], by_faces: bool) -> Vec3 {
    let [a, b, c] = corners.map(|corner| corner.point);
    let own = (b - a).cross(c - a).normalize_or(corners[0].normal.as_dvec3());
    let centre = (a + b + c) / 3.0;
    let Contour { grid, field, .. } = contour;
    let of_field = (!by_faces && grid.holds(centre))
        .then(|| field.rising(grid.probe((centre, field.value(centre)))))
        .flatten();
    of_field.filter(|normal| normal.dot(own) > MIN_NORMAL_COSINE).unwrap_or(own).as_vec3()
}
