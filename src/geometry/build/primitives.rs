//! Solids made from a few numbers, centred on the origin.

use super::extrude::extrude;
use super::revolve::{Turn, revolve};
use crate::base::limits;
use crate::geometry::outline::curves::arc;
use crate::geometry::{Closure, FLUSH, GeometryError, Mesh, MeshBuilder, Plane, Region, Result, face_axes};
use glam::{DVec2, DVec3, dvec2, dvec3};
use rustc_hash::FxHashMap;
use std::f64::consts::{PI, TAU};

pub use crate::geometry::mesh::cuboid;

pub fn rounded_box(size: DVec3, radius: f64, segments: usize) -> Result<Mesh> {
    let radius = radius.min(size.min_element() / 2.0);
    if radius < FLUSH {
        return Ok(cuboid(size));
    }
    limits::TRIANGLES.check(12 * (2 * segments + 1).pow(2))?;
    let core = (size / 2.0 - radius).map(|half| if half < FLUSH { 0.0 } else { half });
    // The grid lines along an axis: which corner of the core, and how many steps out from it.
    let reach = segments as i32;
    let grid_lines = |axis: usize| {
        let positive = (i32::from(core[axis] == 0.0)..=reach).map(|step| (1.0, step));
        (-reach..=0).map(|step| (-1.0, step)).chain(positive).collect::<Vec<_>>()
    };
    let mut builder = MeshBuilder::default();
    let mut positions = FxHashMap::default();
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1), (axis, -1)]) {
        let [right, up] = face_axes(DVec3::AXES[axis] * f64::from(sign));
        let (across, along) =
            if sign > 0 { ((axis + 1) % 3, (axis + 2) % 3) } else { ((axis + 2) % 3, (axis + 1) % 3) };
        let columns = grid_lines(across);
        let rows = grid_lines(along);
        let first = builder.vertices.len();
        for (row, column) in rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column))) {
            let mut grid_point = [(f64::from(sign), sign * reach); 3];
            grid_point[across] = *column;
            grid_point[along] = *row;
            let centre = core * DVec3::from(grid_point.map(|(side, _)| side));
            let out = DVec3::from(grid_point.map(|(_, step)| f64::from(step) / f64::from(reach)));
            let name = grid_point.map(|(side, step)| (side > 0.0, step));
            let position =
                *positions.entry(name).or_insert_with(|| builder.position(centre + out.normalize() * radius));
            let on_cube = (centre + out * radius) / size;
            builder.vertex(position, out.normalize(), dvec2(on_cube.dot(right), on_cube.dot(up)) + 0.5);
        }
        for (row, column) in
            (1..rows.len()).flat_map(|row| (1..columns.len()).map(move |column| (row, column)))
        {
            let last = first + row * columns.len() + column;
            let width = columns.len();
            builder.facet([last - width - 1, last - width, last, last - 1].map(|vertex| vertex as u32));
        }
    }
    Ok(builder.finish(Closure::Solid))
}

/// A triangle in XY along Z, with its apex in the middle or over the left corner.
pub fn prism(size: DVec3, right: bool) -> Mesh {
    let half = size / 2.0;
    let apex = dvec2(if right { -half.x } else { 0.0 }, half.y);
    extrude(&profile(vec![dvec2(-half.x, -half.y), dvec2(half.x, -half.y), apex]), -half.z, half.z)
}

/// Also the cylinder and the cone.
pub fn frustum(bottom: f64, top: f64, length: f64, turn: Turn) -> Result<Mesh> {
    if bottom.max(top) < FLUSH {
        return Err(GeometryError::Zero("bottom` or `top"));
    }
    let half = length / 2.0;
    let mut ring = vec![dvec2(0.0, -half), dvec2(bottom, -half), dvec2(top, half), dvec2(0.0, half)];
    ring.dedup_by(|a, b| a.distance(*b) < FLUSH);
    revolve(&profile(ring), turn, |_| None)
}

pub fn tube(radius: f64, thickness: f64, length: f64, turn: Turn) -> Result<Mesh> {
    if thickness > radius {
        return Err(GeometryError::MustBeLess("thickness", "radius"));
    }
    let inner = radius - thickness;
    let half = length / 2.0;
    let ring = vec![dvec2(inner, -half), dvec2(radius, -half), dvec2(radius, half), dvec2(inner, half)];
    revolve(&profile(ring), turn, |_| None)
}

pub fn sphere(radius: f64, turn: Turn) -> Result<Mesh> {
    let ring = arc(radius, -90.0, 90.0, (turn.segments / 2).max(2)).collect();
    revolve(&profile(ring), turn, |point| Some(point / radius))
}

pub fn hemisphere(radius: f64, turn: Turn) -> Result<Mesh> {
    let ring = [DVec2::ZERO].into_iter().chain(arc(radius, 0.0, 90.0, (turn.segments / 4).max(1))).collect();
    revolve(&profile(ring), turn, |point| Some(point / radius))
}

pub fn capsule(radius: f64, length: f64, turn: Turn) -> Result<Mesh> {
    let bands = (turn.segments / 4).max(1);
    let half = length / 2.0;
    let lower = arc(radius, -90.0, 0.0, bands).map(|point| point - DVec2::Y * half);
    let mut ring: Vec<_> =
        lower.chain(arc(radius, 0.0, 90.0, bands).map(|point| point + DVec2::Y * half)).collect();
    ring.dedup_by(|a, b| a.distance(*b) < FLUSH.min(radius / 1e6));
    revolve(&profile(ring), turn, |point| Some((point - DVec2::Y * point.y.clamp(-half, half)) / radius))
}

pub fn torus(major: f64, minor: f64, sides: usize, turn: Turn) -> Result<Mesh> {
    if minor > major - FLUSH {
        return Err(GeometryError::MustBeLess("minor", "major"));
    }
    let centre = DVec2::X * major;
    let ring = arc(minor, 0.0, 360.0, sides).take(sides).map(|point| point + centre).collect();
    revolve(&profile(ring), turn, |point| Some((point - centre) / minor))
}

pub fn icosphere(radius: f64, level: usize, smooth: bool) -> Result<Mesh> {
    limits::TRIANGLES.check(20 << (2 * level))?;
    let golden = (1.0 + 5f64.sqrt()) / 2.0;
    let mut units: Vec<DVec3> = [(1.0, golden), (1.0, -golden), (-1.0, golden), (-1.0, -golden)]
        .into_iter()
        .flat_map(|(a, b)| [dvec3(a, b, 0.0), dvec3(0.0, a, b), dvec3(b, 0.0, a)].map(DVec3::normalize))
        .collect();
    // The faces are the triples of mutual neighbours, taken once and the right way round.
    let triples = (0..12).flat_map(|a| (a + 1..12).flat_map(move |b| (a + 1..12).map(move |c| [a, b, c])));
    let mut triangles: Vec<[u32; 3]> = triples
        .filter(|triple: &[u32; 3]| {
            let [a, b, c] = triple.map(|corner| units[corner as usize]);
            a.dot(b).min(b.dot(c)).min(c.dot(a)) > 0.4 && a.dot(b.cross(c)) > 0.1
        })
        .collect();
    for _ in 0..level {
        let mut middles = FxHashMap::default();
        let mut middle = |a: u32, b: u32| {
            *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                units.push((units[a as usize] + units[b as usize]).normalize());
                units.len() as u32 - 1
            })
        };
        let quarters = |[a, b, c]: [u32; 3]| {
            let ab = middle(a, b);
            let bc = middle(b, c);
            let ca = middle(c, a);
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        triangles = triangles.into_iter().flat_map(quarters).collect();
    }

    let mut builder =
        MeshBuilder { positions: units.iter().map(|unit| unit * radius).collect(), ..Default::default() };
    let longitude = |unit: DVec3| 1.0 - unit.z.atan2(unit.x).rem_euclid(TAU) / TAU;
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| units[corner as usize]);
        let facing = (b - a).cross(c - a).normalize();
        let middle = longitude(a + b + c);
        let vertices = triangle.map(|corner| {
            let unit = units[corner as usize];
            // A triangle across the seam stays on one side of it, and a pole takes its triangle's longitude.
            let u = if unit.y.abs() == 1.0 {
                middle
            } else {
                longitude(unit) + (middle - longitude(unit)).round()
            };
            let uv = dvec2(u.clamp(0.0, 1.0), 0.5 + unit.y.asin() / PI);
            builder.vertex(corner, if smooth { unit } else { facing }, uv)
        });
        builder.triangles.push(vertices);
        builder.end_face(0);
    }
    Ok(builder.finish(Closure::Solid))
}

fn profile(ring: Vec<DVec2>) -> Region {
    Region { plane: Plane::Wall, rings: vec![ring] }
}
