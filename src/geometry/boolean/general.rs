//! The route for any two closed meshes. Only the faces that meet the other mesh are taken apart.

use super::Operation;
use super::contact::{self, Body};
use super::crossing::{self, Crossings};
use super::mend::{self, Piece};
use super::operand::{Operand, Source};
use super::patchwork::{Patchwork, Whole};
use crate::base::cancel::Cancel;
use crate::geometry::partition::Partition;
use crate::geometry::planar::{self, Edge, reversed, undirected};
use crate::geometry::topology::connected_positions;
use crate::geometry::{FLUSH, Mesh, MeshBuilder, Result};
use std::collections::BTreeMap;

pub fn combine(operands: [Operand; 2], operation: Operation, cancel: &Cancel) -> Result<Mesh> {
    run(operands, operation, false, cancel)
}

/// Subtracts a solid that is known to lie within the first, where it may touch the surface.
pub fn hollow(operands: [Operand; 2], cancel: &Cancel) -> Result<Mesh> {
    run(operands, Operation::Subtract, true, cancel)
}

fn run(operands: [Operand; 2], operation: Operation, is_within: bool, cancel: &Cancel) -> Result<Mesh> {
    let mut points = Vec::new();
    let bodies = operands.each_ref().map(|operand| Body::new(operand, &mut points));
    let near = contact::near_pairs(&points, &bodies, cancel)?;
    let flush = contact::snap_flush_faces(&mut points, &bodies, &near);
    let crossings = if is_within {
        let windings = (0..points.len()).map(|point| i32::from(bodies[1].points.contains(&point))).collect();
        Crossings { windings, ..Default::default() }
    } else {
        crossing::find(&mut points, &bodies, &near, cancel)?
    };

    // The seams across each face that is met, with the part inside the other body on their left.
    let mut met: BTreeMap<Source, Vec<Edge>> = BTreeMap::new();
    let source = |side: usize, faces: [u32; 2]| Source { operand: side as u32, face: faces[side] };
    for &(faces, seam) in &crossings.seams {
        met.entry(source(0, faces)).or_default().push(seam);
        met.entry(source(1, faces)).or_default().push(reversed(seam));
    }
    for (&faces, side) in flush.iter().flat_map(|faces| [(faces, 0), (faces, 1)]) {
        met.entry(source(side, faces)).or_default();
    }
    // A face in several pieces may lie on both sides without being crossed.
    for (operand, body) in (0u32..).zip(&bodies) {
        for face in 0..body.mesh.faces.len() as u32 {
            let mut windings =
                body.face(face).iter().map(|triangle| crossings.windings[triangle[0] as usize]);
            if windings.next().is_some_and(|first| windings.any(|winding| winding != first)) {
                met.entry(Source { operand, face }).or_default();
            }
        }
    }

    let keeps_inside = |side: u32| operation == Operation::Intersect || operation.flips(side);
    let mut is_met = bodies.each_ref().map(|body| vec![false; body.mesh.faces.len()]);
    let mut pieces = Vec::with_capacity(met.len());
    for (source, seams) in met {
        let side = source.operand as usize;
        is_met[side][source.face as usize] = true;
        let mut outline = operands[side].outline(source.face);
        outline.as_flattened_mut().iter_mut().for_each(|end| *end += bodies[side].points.start as u32);
        let mut edges = kept_part(&outline, seams, &crossings, keeps_inside(source.operand));
        let flipped = operation.flips(source.operand);
        if flipped {
            edges.iter_mut().chain(&mut outline).for_each(|edge| *edge = reversed(*edge));
        }
        pieces.push(Piece { source, flipped, edges, outline });
    }
    let wholes = (0u32..).zip(&bodies).map(|(side, body)| {
        let is_inside = |face: u32| crossings.windings[body.face(face)[0][0] as usize] == 1;
        let is_kept =
            |&face: &u32| !is_met[side as usize][face as usize] && is_inside(face) == keeps_inside(side);
        Whole {
            operand: side,
            flipped: operation.flips(side),
            faces: (0..body.mesh.faces.len() as u32).filter(is_kept).collect(),
            points: body.points.clone().map(|point| point as u32).collect(),
        }
    });

    let mut planes = Partition::new(pieces.len());
    for &faces in &flush {
        let [a, b] =
            [0, 1].map(|side| pieces.partition_point(|piece| piece.source < source(side, faces)) as u32);
        planes.join(a, b);
    }
    let mut patchwork = Patchwork { points, wholes: wholes.collect(), patches: Vec::new() };
    mend::mend(&mut patchwork, &operands, pieces, &planes.sets(), cancel)?;
    let mesh = mend::sealed(patchwork.sew(&operands))?;
    Ok(if flush.is_empty() { mesh } else { without_skins(mesh) })
}

/// Drops whole shells that are thinner than `FLUSH`. Faces that are only nearly in one plane may leave such.
fn without_skins(mesh: Mesh) -> Mesh {
    let mut shells = connected_positions(&mesh);
    let mut shell_of = |triangle: usize| shells.first(mesh.corners(triangle)[0]) as usize;
    let mut sizes = vec![(0.0, 0.0); mesh.positions.len()];
    for triangle in 0..mesh.triangles.len() {
        let (shell, cross) = (shell_of(triangle), mesh.cross(triangle));
        let (volume, area) = &mut sizes[shell];
        *volume += (mesh.points(triangle)[0] - mesh.positions[shell]).dot(cross) / 6.0;
        *area += cross.length() / 2.0;
    }
    let mut is_kept = |triangle: usize| {
        let (volume, area): (f64, f64) = sizes[shell_of(triangle)];
        volume.abs() > area / 2.0 * FLUSH
    };
    if (0..mesh.triangles.len()).all(&mut is_kept) {
        return mesh;
    }
    let mut builder = MeshBuilder { positions: mesh.positions.clone(), ..Default::default() };
    let mut copies = vec![None; mesh.vertices.len()];
    for face in 0..mesh.faces.len() {
        for triangle in mesh.face_triangles(face).filter(|&triangle| is_kept(triangle)) {
            builder.triangles.push(mesh.triangles[triangle].map(|vertex| {
                *copies[vertex as usize].get_or_insert_with(|| {
                    builder.vertices.push(mesh.vertices[vertex as usize]);
                    builder.vertices.len() as u32 - 1
                })
            }));
        }
        builder.end_face(mesh.faces[face].slot);
    }
    builder.drop_unused_positions();
    builder.finish_like(&mesh)
}

/// The edges around the part of a face that is inside the other body, or outside it.
fn kept_part(outline: &[Edge], seams: Vec<Edge>, crossings: &Crossings, inside: bool) -> Vec<Edge> {
    let mut edges = seams;
    if !inside {
        edges.iter_mut().for_each(|edge| *edge = reversed(*edge));
    }
    for &edge in outline {
        let [mut from, last] = undirected(edge);
        let mut winding = crossings.windings[from as usize];
        let stops =
            crossings.stops.get(&[from, last]).into_iter().flatten().map(|stop| (stop.point, stop.step));
        for (to, step) in stops.chain([(last, 0)]) {
            // Stops that all but coincide may be out of order; counting copies keeps the sum right even so.
            let copies = if inside { winding } else { 1 - winding };
            let part = if (copies > 0) == (edge[1] == last) { [from, to] } else { [to, from] };
            edges.extend(std::iter::repeat_n(part, copies.unsigned_abs() as usize));
            (from, winding) = (to, winding + step);
        }
    }
    planar::cancel(&mut edges);
    edges
}
