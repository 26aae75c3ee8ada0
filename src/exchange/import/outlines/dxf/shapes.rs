//! The line that each kind of entity draws, by the group codes of the DXF reference.

use super::curves::{self, Spline, own_axes};
use super::entity::Entity;
use super::fit_spline;
use super::records::{Record, code};
use glam::{DAffine3, DVec3};
use std::f64::consts::TAU;

const CLOSED_FLAG: i32 = 1;
const BULGE: i32 = 42;

pub struct Shape {
    pub points: Vec<DVec3>,
    /// From its points to the drawing or its block.
    pub axes: DAffine3,
    pub is_closed: bool,
}

/// The error is what to call the entity among those that are left out.
pub fn shape(entity: &Entity, tolerance: f64) -> Result<Shape, &'static str> {
    let record = entity.record;
    let axes = own_axes(record.point_or(code::NORMAL, DVec3::Z));
    let open = |points| Shape { points, axes: DAffine3::IDENTITY, is_closed: false };
    Ok(match record.kind.as_str() {
        "LINE" | "3DLINE" => open(vec![record.point(code::POINT), record.point(code::POINT + 1)]),
        "CIRCLE" => Shape { points: round(record, 0.0, TAU, tolerance), axes, is_closed: true },
        "ARC" => Shape { points: arc(record, tolerance), axes, is_closed: false },
        "ELLIPSE" => open(ellipse(record, axes.z_axis, tolerance)),
        "SPLINE" => open(spline(record, tolerance).ok_or("faulty spline")?),
        "SOLID" => Shape { points: solid(record), axes, is_closed: true },
        "LWPOLYLINE" => {
            let is_closed = record.has_flag(CLOSED_FLAG);
            Shape { points: curves::bulged(&light_vertices(record), is_closed, tolerance), axes, is_closed }
        }
        "POLYLINE" => polyline(entity, axes, tolerance).ok_or("mesh")?,
        _ => return Err("object"),
    })
}

fn round(record: &Record, start: f64, sweep: f64, tolerance: f64) -> Vec<DVec3> {
    const RADIUS: i32 = 40;
    let radius = record.number(RADIUS).unwrap_or(0.0);
    curves::arc(record.point(code::POINT), [DVec3::X * radius, DVec3::Y * radius], start, sweep, tolerance)
        .collect()
}

fn arc(record: &Record, tolerance: f64) -> Vec<DVec3> {
    const START_ANGLE: i32 = 50;
    const END_ANGLE: i32 = 51;
    let start = record.number(START_ANGLE).unwrap_or(0.0).to_radians();
    let end = record.number(END_ANGLE).unwrap_or(360.0).to_radians();
    round(record, start, curves::sweep(start, end), tolerance)
}

fn ellipse(record: &Record, normal: DVec3, tolerance: f64) -> Vec<DVec3> {
    const MAJOR_AXIS: i32 = 11;
    const AXIS_RATIO: i32 = 40;
    const START: i32 = 41;
    const END: i32 = 42;
    let major = record.point_or(MAJOR_AXIS, DVec3::X);
    let minor = normal.cross(major) * record.number(AXIS_RATIO).unwrap_or(1.0);
    let start = record.number(START).unwrap_or(0.0);
    let sweep = curves::sweep(start, record.number(END).unwrap_or(TAU));
    curves::arc(record.point(code::POINT), [major, minor], start, sweep, tolerance).collect()
}

/// With only fit points it is a smooth curve through those.
fn spline(record: &Record, tolerance: f64) -> Option<Vec<DVec3>> {
    const FIT_POINT: i32 = 11;
    const END_TANGENTS: [i32; 2] = [12, 13];
    const KNOT: i32 = 40;
    const WEIGHT: i32 = 41;
    const DEGREE: i32 = 71;
    let controls = record.points(code::POINT);
    if controls.is_empty() {
        let tangents = END_TANGENTS.map(|code| record.point(code).try_normalize());
        return fit_spline::through(
            record.points(FIT_POINT),
            tangents,
            record.has_flag(CLOSED_FLAG),
            tolerance,
        );
    }
    let weights = record.numbers(WEIGHT).chain(std::iter::repeat(1.0));
    let spline = Spline {
        degree: record.number(DEGREE).unwrap_or(1.0) as usize,
        knots: record.numbers(KNOT).collect(),
        controls: controls
            .into_iter()
            .zip(weights)
            .map(|(point, weight)| point.extend(1.0) * weight)
            .collect(),
    };
    spline.points(tolerance)
}

/// Its corners are listed crosswise, and a triangle may leave out the fourth.
fn solid(record: &Record) -> Vec<DVec3> {
    let [first, second, third] = [0, 1, 2].map(|corner| record.point(code::POINT + corner));
    let fourth = if record.number(code::POINT + 3).is_some() { record.point(code::POINT + 3) } else { third };
    vec![first, second, fourth, third]
}

/// Those of an `LWPOLYLINE`, each with its bulge. Each x starts a vertex.
fn light_vertices(record: &Record) -> Vec<(DVec3, f64)> {
    const Y: i32 = code::POINT + 10;
    const ELEVATION: i32 = 38;
    let height = record.number(ELEVATION).unwrap_or(0.0);
    let mut vertices: Vec<(DVec3, f64)> = Vec::new();
    for (code, value) in &record.pairs {
        match (*code, value.number(), vertices.last_mut()) {
            (code::POINT, Some(x), _) => vertices.push((DVec3::new(x, 0.0, height), 0.0)),
            (Y, Some(y), Some((point, _))) => point.y = y,
            (BULGE, Some(given), Some((_, bulge))) => *bulge = given,
            _ => {}
        }
    }
    vertices
}

/// `None` for one that is a mesh.
fn polyline(entity: &Entity, axes: DAffine3, tolerance: f64) -> Option<Shape> {
    const SPATIAL_FLAG: i32 = 8;
    const MESH_FLAGS: i32 = 16 | 64;
    const CONTROL_POINT_FLAG: i32 = 16;
    let record = entity.record;
    if record.has_flag(MESH_FLAGS) {
        return None;
    }
    let is_flat = !record.has_flag(SPATIAL_FLAG);
    let height = record.point(code::POINT).z;
    let bulging = |vertex: &&Record| {
        let point = vertex.point(code::POINT);
        (if is_flat { point.with_z(height) } else { point }, vertex.number(BULGE).unwrap_or(0.0))
    };
    let vertices: Vec<_> =
        entity.parts.iter().filter(|vertex| !vertex.has_flag(CONTROL_POINT_FLAG)).map(bulging).collect();
    let is_closed = record.has_flag(CLOSED_FLAG);
    let axes = if is_flat { axes } else { DAffine3::IDENTITY };
    Some(Shape { points: curves::bulged(&vertices, is_closed, tolerance), axes, is_closed })
}
