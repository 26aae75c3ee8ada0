//! Taking shapes apart into faces, edges and pieces.

use super::parts::{self, Part, Parts};
use super::{landmarks, operands};
use crate::base::digest::Digest;
use crate::geometry::mesh::{Crease, FlatFace};
use crate::geometry::{Mesh, Path, Plane, Region};
use crate::node::{Compass, Context, NodeError, OutputId, Result, Spec, node};
use crate::shape::{Geometry, Item, Keyed, Tags, quantised_matrix};
use glam::{DAffine3, DMat3, DVec3};

/// The sine of the steepest slope that counts as level: a micrometre in a metre.
const LEVEL: f64 = 1e-6;

pub fn specs() -> Vec<Spec> {
    [FacesInputs::spec, EdgesInputs::spec, PiecesInputs::spec].map(|spec| spec("Taking apart")).into()
}

node! {
    /// A region for each flat face, facing out. A level face is a plan region. Any other is a wall region with its
    /// frame at its bottom centre, +Y up the slope and +Z out. Each is tagged `slope` (0° facing up, 90° upright),
    /// `bearing`, `facing` (`'up'` or `'down'` if it is level), `width` and `height`.
    Each "faces" ["explode", "component split", "slopes", "surfaces"] => faces;
    struct FacesInputs<'a> {
        /// Solids or sheets.
        shapes: &'a Item = shapes(),
    }
    reads {
        compass: Compass,
    }
}

fn faces(cx: &mut Context, FacesInputs { shapes, compass }: FacesInputs) -> Result {
    let upright = Upright::of(shapes)?;
    let faces = Parts::remembered(cx, &upright.key(), || {
        let mesh = upright.mesh();
        Ok(mesh.flat_faces().iter().flat_map(|face| regions_of(&mesh, face)).collect())
    })?;
    faces.emit_facing(cx, shapes, &upright.frame, compass)
}

fn regions_of(mesh: &Mesh, face: &FlatFace) -> Vec<Part> {
    let normal = face.normal;
    let tilt = normal.with_y(0.0).length();
    let (plane, axes) = if tilt < LEVEL {
        let up = DVec3::Y * normal.y.signum();
        (Plane::Plan, DMat3::from_cols(DVec3::X, up, DVec3::X.cross(up)))
    } else {
        let right = DVec3::Y.cross(normal).normalize();
        (Plane::Wall, DMat3::from_cols(right, normal.cross(right), normal))
    };
    let Some(anchor) = face.outline.first().map(|edge| mesh.positions[edge[0] as usize]) else {
        return Vec::new();
    };
    let flat = |position: u32| plane.project(axes.transpose() * (mesh.positions[position as usize] - anchor));
    let edges: Vec<_> = face.outline.iter().map(|&edge| plane.seen_from_front(edge)).collect();
    let part = |piece: &Region| {
        let (origin, size) = parts::origin_and_size(piece);
        let slope = ("slope", degrees(tilt.atan2(normal.y)).into());
        let facing = if normal.y > 0.0 { "up" } else { "down" };
        let level = (plane == Plane::Plan).then(|| [("bearing", 0.0.into()), ("facing", facing.into())]);
        Part {
            geometry: parts::about(piece, origin),
            frame: DAffine3::from_mat3_translation(axes, anchor + axes * plane.lift(origin)),
            tags: [slope].into_iter().chain(size).chain(level.into_iter().flatten()).collect(),
            slot: Some(face.slot),
            facing: (plane == Plane::Wall).then_some(normal),
            ..Part::default()
        }
    };
    Region::within(plane, &edges, flat).iter().flat_map(Region::pieces).map(|piece| part(&piece)).collect()
}

/// Rounded, so that `slope == 90` holds for a wall at any angle.
fn degrees(radians: f64) -> f64 {
    (radians.to_degrees() * 1e6).round() / 1e6 + 0.0
}

node! {
    /// A path for each straight run where faces meet, with an upright frame at its middle and +X along it in plan.
    /// Each is tagged `slope` (0° level) and `angle`, by which the surface turns there: positive on a ridge, negative
    /// in a valley.
    Each "edges" ["creases", "wireframe", "ridges", "valleys"] => edges;
    struct EdgesInputs<'a> {
        /// Solids or sheets.
        shapes: &'a Item = shapes(),
        /// The faces must meet at more than this.
        crease: f64 = angle(20.0, 0.0, 180.0),
    }
}

fn edges(cx: &mut Context, EdgesInputs { shapes, crease }: EdgesInputs) -> Result {
    let upright = Upright::of(shapes)?;
    let edges = Parts::remembered(cx, &upright.key(), || {
        let creases = upright.mesh().creases();
        creases.iter().filter(|found| found.angle().abs() > crease + 1e-6).map(path_of).collect()
    })?;
    edges.emit(cx, OutputId::FIRST, shapes, &upright.frame)
}

fn path_of(crease: &Crease) -> Result<Part> {
    let [from, to] = crease.ends;
    let mut half = (to - from) / 2.0;
    let run = half.with_y(0.0).length();
    let outward = (crease.normals[0] + crease.normals[1]).with_y(0.0);
    let is_plumb = run < LEVEL * half.length();
    let mut out = if is_plumb { outward } else { half.cross(DVec3::Y) }.normalize_or(DVec3::Z);
    if out.dot(outward) < -LEVEL {
        half = -half;
        out = -out;
    }
    let axes = DMat3::from_cols(DVec3::Y.cross(out), DVec3::Y, out);
    let slope = degrees(half.y.abs().atan2(run));
    // Equal edges are one path. A nanometre would show in the sum of many lengths.
    let half = (axes.transpose() * half * 1e12).round() / 1e12 + 0.0;
    Ok(Part {
        geometry: Path::new(vec![-half, half], false)?.into(),
        frame: DAffine3::from_mat3_translation(axes, from.midpoint(to)),
        tags: Tags::from([("slope", slope.into()), ("angle", degrees(crease.angle().to_radians()).into())]),
        ..Part::default()
    })
}

/// An item's mesh in a right-handed frame that turns with the item but keeps +Y up.
struct Upright<'a> {
    item: &'a Item,
    mesh: &'a Mesh,
    frame: DAffine3,
    matrix: DAffine3,
}

impl<'a> Upright<'a> {
    fn of(item: &'a Item) -> Result<Self> {
        let Geometry::Mesh(mesh) = &item.geometry else {
            return Err(NodeError::wrong_item("shapes", "a solid or a sheet", item));
        };
        let frame = item.upright_frame();
        Ok(Self { item, mesh, frame, matrix: item.matrix_in(&frame) })
    }

    fn key(&self) -> Digest {
        Digest::of(&(&self.item.geometry, quantised_matrix(self.matrix)))
    }

    fn mesh(&self) -> Mesh {
        self.mesh.transformed(&self.matrix)
    }
}

node! {
    /// One item for each connected part. A solid keeps its cavities. Each is known by where it lies, so it keeps its
    /// random numbers when others come and go.
    Each "pieces" ["separate", "islands", "components", "disjoint"] => pieces;
    struct PiecesInputs<'a> {
        /// Anything. A path or a bare frame is one piece.
        shapes: &'a Item = shapes(),
    }
}

fn pieces(cx: &mut Context, PiecesInputs { shapes }: PiecesInputs) -> Result {
    let pieces = match &shapes.geometry {
        Geometry::Region(_) => operands::pieces_of(&shapes.geometry),
        Geometry::Mesh(mesh) if mesh.topology().shells > 1 => {
            shells(cx, shapes, mesh)?.geometries().cloned().collect()
        }
        Geometry::Mesh(_) if !shapes.seed.is_of_format_1() => {
            let key = landmarks::distinct([landmarks::of_bounds(shapes.rough_bounds())].into_iter()).next();
            return cx.emit(
                shapes.copy(0, shapes.frame, &Tags::default()).known_as(shapes, key.unwrap_or_default()),
            );
        }
        _ => return cx.emit(shapes.copy(0, shapes.frame, &Tags::default())),
    };
    // Not the item's own frame: a union has that of its first part, which may be the one that goes.
    operands::emit_by_landmarks(cx, OutputId::FIRST, shapes, &pieces, &shapes.frame)
}

fn shells(cx: &mut Context, item: &Item, mesh: &Mesh) -> Result<Parts> {
    Parts::remembered(cx, &item.shape_key(), || {
        let part = |(index, piece): (usize, Mesh)| {
            let key = Digest::of(&("piece", item.shape_key(), index));
            Part { geometry: Geometry::Mesh(Keyed::new(key, piece)), ..Part::default() }
        };
        Ok(mesh.transformed(&item.stretching()).pieces().into_iter().enumerate().map(part).collect())
    })
}
