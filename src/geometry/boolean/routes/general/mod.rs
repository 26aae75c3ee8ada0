//! The route for any two closed meshes: a boolean by winding numbers, with exact predicates. A tiny shift of one operand
//! removes degenerate cases, in the spirit of Edelsbrunner and Mücke, "Simulation of Simplicity" (1990).
//!
//! The result is watertight, or else an error. Faces within `FLUSH` of each other are coplanar, and leave no skin
//! or sliver. Only the faces that meet the other mesh are taken apart.
//!
//! [`contact`] finds the triangles that are near each other, and snaps nearly coplanar faces together. [`crossing`] finds
//! where the surfaces cross. What each face keeps then follows from winding numbers.

mod contact;
mod crossing;

use super::body::Body;
use crate::base::cancel::Cancel;
use crate::base::parallel::join_if;
use crate::geometry::boolean::assemble::{Assembly, IntactFaces};
use crate::geometry::boolean::cleanup::{self, Fragment, without_thin_shells};
use crate::geometry::boolean::operand::SourceFace;
use crate::geometry::boolean::{Operand, Operation};
use crate::geometry::planar::{self, Edge, reversed, undirected};
use crate::geometry::{Mesh, Partition, Result};
use crossing::Crossings;
use glam::DVec3;
use std::collections::BTreeMap;

pub fn combine(operands: [Operand; 2], operation: Operation, cancel: &Cancel) -> Result<Mesh> {
    run(operands, operation, Some(DVec3::X), cancel)
}

/// Subtracts a solid that is known to lie within the first, where it may touch the surface.
pub fn subtract_contained(operands: [Operand; 2], cancel: &Cancel) -> Result<Mesh> {
    run(operands, Operation::Subtract, None, cancel)
}

/// Intersects with a solid of which only some triangles are given: all that the first operand touches, as it is or
/// moved along `way_out`.
pub fn intersect_with_excerpt(operands: [Operand; 2], way_out: DVec3, cancel: &Cancel) -> Result<Mesh> {
    run(operands, Operation::Intersect, Some(way_out), cancel)
}

/// Rays are cast along `way_out`, an axis. There is none if the second operand is known to lie within the first.
fn run(
    operands: [Operand; 2],
    operation: Operation,
    way_out: Option<DVec3>,
    cancel: &Cancel,
) -> Result<Mesh> {
    let (bodies, mut points) = Body::pair(&operands);
    let near = contact::near_pairs(&points, &bodies, cancel)?;
    let coplanar = contact::snap_coplanar_faces(&mut points, &bodies, &near);
    let crossings = match way_out {
        Some(way_out) => crossing::find(&mut points, &bodies, &near, way_out, cancel)?,
        None => {
            let windings =
                (0..points.len()).map(|point| i32::from(bodies[1].points.contains(&point))).collect();
            Crossings { windings, ..Default::default() }
        }
    };

    // The seams across each face that is met, with the part inside the other body on their left.
    let mut met: BTreeMap<SourceFace, Vec<Edge>> = BTreeMap::new();
    let source = |side: usize, faces: [u32; 2]| SourceFace { operand: side as u32, face: faces[side] };
    for &(faces, seam) in &crossings.seams {
        met.entry(source(0, faces)).or_default().push(seam);
        met.entry(source(1, faces)).or_default().push(reversed(seam));
    }
    for (&faces, side) in coplanar.iter().flat_map(|faces| [(faces, 0), (faces, 1)]) {
        met.entry(source(side, faces)).or_default();
    }
    let whereabouts = |side: usize| whereabouts(&bodies[side], &crossings);
    let is_large = operands.iter().all(Operand::is_large);
    let mut faces: [Vec<Whereabouts>; 2] = join_if(is_large, || whereabouts(0), || whereabouts(1)).into();
    for (operand, faces) in (0u32..).zip(&faces) {
        for (face, _) in (0u32..).zip(faces).filter(|(_, place)| **place == Whereabouts::Met) {
            met.entry(SourceFace { operand, face }).or_default();
        }
    }

    let keeps_inside = |side: u32| operation == Operation::Intersect || operation.flips(side);
    let mut fragments = Vec::with_capacity(met.len());
    for (source, seams) in met {
        let side = source.operand as usize;
        faces[side][source.face as usize] = Whereabouts::Met;
        let mut outline = operands[side].outline(source.face);
        for end in outline.as_flattened_mut() {
            *end += bodies[side].points.start as u32;
        }
        let mut edges = kept_part(&outline, seams, &crossings, keeps_inside(source.operand));
        let flipped = operation.flips(source.operand);
        if flipped {
            for edge in edges.iter_mut().chain(&mut outline) {
                *edge = reversed(*edge);
            }
        }
        fragments.push(Fragment { source, flipped, edges, outline });
    }
    let intact = (0u32..).zip(&bodies).map(|(side, body)| {
        let kept = if keeps_inside(side) { Whereabouts::Inside } else { Whereabouts::Outside };
        let is_kept = |&face: &u32| faces[side as usize][face as usize] == kept;
        IntactFaces {
            operand: side,
            flipped: operation.flips(side),
            faces: (0..body.mesh.faces.len() as u32).filter(is_kept).collect(),
            points: body.points.clone().map(|point| point as u32).collect(),
        }
    });

    let mut planes = Partition::new(fragments.len());
    for &faces in &coplanar {
        let [a, b] = [0, 1]
            .map(|side| fragments.partition_point(|fragment| fragment.source < source(side, faces)) as u32);
        planes.join(a, b);
    }
    let mut assembly = Assembly { points, intact: intact.collect(), cut_faces: Vec::new() };
    cleanup::clean_up(&mut assembly, &operands, fragments, &planes.sets(), cancel)?;
    let mesh = cleanup::check_watertight(assembly.into_mesh(&operands))?;
    Ok(if coplanar.is_empty() { mesh } else { without_thin_shells(mesh) })
}

/// Where a face lies in relation to the other body.
#[derive(Clone, Copy, PartialEq)]
enum Whereabouts {
    Inside,
    Outside,
    Met,
}

/// For each face, by its corners alone. One in several pieces may lie on both sides without being crossed.
fn whereabouts(body: &Body, crossings: &Crossings) -> Vec<Whereabouts> {
    let of_face = |face: u32| {
        let triangles = body.face(face);
        let is_inside = |triangle: &&[u32; 3]| crossings.windings[triangle[0] as usize] == 1;
        match triangles.iter().filter(is_inside).count() {
            0 => Whereabouts::Outside,
            inside if inside == triangles.len() => Whereabouts::Inside,
            _ => Whereabouts::Met,
        }
    };
    (0..body.mesh.faces.len() as u32).map(of_face).collect()
}

/// The edges around the part of a face that is inside the other body, or outside it.
fn kept_part(outline: &[Edge], seams: Vec<Edge>, crossings: &Crossings, inside: bool) -> Vec<Edge> {
    let mut edges = seams;
    if !inside {
        for edge in &mut edges {
            *edge = reversed(*edge);
        }
    }
    for &edge in outline {
        let [mut from, last] = undirected(edge);
        let mut winding = crossings.windings[from as usize];
        let on_edge = crossings
            .on_edges
            .get(&[from, last])
            .into_iter()
            .flatten()
            .map(|crossing| (crossing.point, crossing.step));
        for (to, step) in on_edge.chain([(last, 0)]) {
            // Stops that all but coincide may be out of order; counting copies keeps the sum right even so.
            let copies = if inside { winding } else { 1 - winding };
            let part = if (copies > 0) == (edge[1] == last) { [from, to] } else { [to, from] };
            edges.extend(std::iter::repeat_n(part, copies.unsigned_abs() as usize));
            from = to;
            winding += step;
        }
    }
    planar::cancel(&mut edges);
    edges
}
