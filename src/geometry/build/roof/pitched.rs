//! Roofs over the straight skeleton.

use super::design::{Design, Style, gradient};
use super::gables::{gables_for_ridge, raise_gables};
use crate::base::cancel::Cancel;
use crate::geometry::planar::{self, Edge, reversed};
use crate::geometry::query::{intersects_itself, mark_self_intersection};
use crate::geometry::skeleton::Wavefront;
use crate::geometry::{Closure, FLUSH, GeometryError, Mesh, MeshBuilder, Plane, Region, Result};
use glam::DVec3;

/// A steeper side is a gable.
const STEEPEST: f64 = 89.9;

/// The lengths, in turn, below which the arcs of a tangled skeleton are collapsed.
const TIDYING: [f64; 5] = [4e-6, 1.6e-5, 6.4e-5, 2.5e-4, 1e-3];

/// With the same pitch on every side. Time is the distance inward.
pub fn evenly_pitched(plan: &Region, design: &Design, cancel: &Cancel) -> Result<Mesh> {
    let mut front = Wavefront::new(plan, false)?;
    let upper = gradient(design.pitch);
    let mut lower = gradient(design.pitch);
    let mut knee = 0.0;
    if design.style == Style::Mansard {
        lower = gradient(design.steep);
        knee = design.knee / lower;
        front.advance(knee, cancel)?;
        front.start_new_faces(knee);
    }
    front.finish(plan, design.overhang, cancel)?;
    let height = |inward: f64| inward.min(knee) * lower + (inward - knee).max(0.0) * upper;
    untangled(front, design.style == Style::Gable, height, cancel)
}

/// With a pitch for each side: the weighted straight skeleton, in which time is height. It starts from the eaves, whose
/// `sources` are sides of the plan. Each side stands still until the height at which its slope comes down to them.
pub fn pitched_by_side(
    plan: &Region,
    eaves: &Region,
    sources: &[Option<usize>],
    design: &Design,
    cancel: &Cancel,
) -> Result<Mesh> {
    let gables = match gables_for_ridge(plan, design.ridge) {
        _ if design.style != Style::Gable => Vec::new(),
        Some(gables) => gables.to_vec(),
        None => usual_gables(plan, cancel)?,
    };
    // Each is the height at which a side of the eaves takes on a pitch.
    let mut changes: Vec<(f64, usize, f64)> = Vec::new();
    for (side, source) in sources.iter().enumerate() {
        let Some(source) = source else { continue };
        let own = design.side_pitches.get(*source).copied().flatten();
        let has_knee = own.is_none() && design.style == Style::Mansard;
        let usual = if gables.contains(source) { 90.0 } else { design.pitch };
        let lowest = if has_knee { design.steep } else { own.unwrap_or(usual) };
        changes.extend((lowest <= STEEPEST).then(|| (-design.overhang * gradient(lowest), side, lowest)));
        changes.extend(has_knee.then_some((design.knee, side, design.pitch)));
    }
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let bottom = changes.first().ok_or(GeometryError::NoSlope)?.0;
    // The flattest side moves at a speed of 1, for which the skeleton's tolerances are made.
    let flattest = gradient(changes.iter().map(|change| change.2).fold(90.0, f64::min));

    let mut front = Wavefront::new(eaves, false)?;
    for (index, together) in changes.chunk_by(|a, b| b.0 - a.0 < FLUSH).enumerate() {
        let mut speeds = vec![None; sources.len()];
        together.iter().for_each(|&(_, side, pitch)| speeds[side] = Some(flattest / gradient(pitch)));
        if index == 0 {
            front = front.with_speeds(speeds.iter().map(|speed| speed.unwrap_or(0.0)));
        } else {
            let time = (together[0].0 - bottom) / flattest;
            front.advance(time, cancel)?;
            front.change_speeds(time, |face| speeds[face.side?]);
        }
    }
    front.advance(f64::INFINITY, cancel)?;
    if !front.is_finished() {
        return Err(GeometryError::NoSlope);
    }
    front.tidy(FLUSH);
    untangled(front, false, |time| bottom + time * flattest, cancel)
}

fn usual_gables(plan: &Region, cancel: &Cancel) -> Result<Vec<usize>> {
    let mut front = Wavefront::new(plan, false)?;
    front.finish(plan, 0.0, cancel)?;
    Ok(raise_gables(&mut front.nodes, &mut front.faces))
}

fn untangled(
    mut front: Wavefront,
    has_gables: bool,
    height: impl Fn(f64) -> f64,
    cancel: &Cancel,
) -> Result<Mesh> {
    let mut mesh = solid_over(&front, has_gables, &height);
    // Where events all but coincide, rounding may have tangled the faces. They are merged no more than it takes.
    for shortest in TIDYING {
        if front.shortest_arc() > TIDYING[TIDYING.len() - 1] || !is_tangled(&mesh, cancel)? {
            return Ok(mesh);
        }
        front.tidy(shortest);
        mesh = solid_over(&front, has_gables, &height);
    }
    Ok(mark_self_intersection(mesh, cancel)?)
}

fn is_tangled(mesh: &Mesh, cancel: &Cancel) -> Result<bool> {
    let is_folded = |face: usize| {
        let normal = mesh.face_normal(face);
        mesh.face_triangles(face).any(|triangle| mesh.cross(triangle).dot(normal) < -FLUSH * FLUSH)
    };
    Ok((0..mesh.faces.len()).any(is_folded) || intersects_itself(mesh, cancel)?)
}

/// `height` is that of the roof at a time of the front.
fn solid_over(front: &Wavefront, has_gables: bool, height: impl Fn(f64) -> f64) -> Mesh {
    let mut nodes = front.nodes.clone();
    let mut faces = front.faces.clone();
    if has_gables {
        raise_gables(&mut nodes, &mut faces);
    }
    let lifted = |node: &DVec3| Plane::Plan.lift(node.truncate() + front.centre).with_y(height(node.z));
    let mut builder = MeshBuilder { positions: nodes.iter().map(lifted).collect(), ..Default::default() };
    let mut underside = Vec::new();
    for face in &faces {
        let mut edges: Vec<Edge> = face.edges.iter().copied().map(reversed).collect();
        planar::cancel(&mut edges);
        builder.flat_face(&edges);
        underside.extend(&face.edges);
    }
    planar::cancel(&mut underside);
    builder.flat_face(&underside);
    builder.drop_unused_positions();
    builder.finish(Closure::Solid)
}
