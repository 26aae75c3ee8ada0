//! The prism route for openings: a prism that meets only faces parallel to its caps makes a hole in each
//! of those, and a tunnel between them. The solid that it cuts may be any shape.

use super::body::Body;
use super::general;
use super::prism::{PlacedPrism, is_parallel, prisms};
use crate::base::cancel::Cancel;
use crate::geometry::boolean::Operand;
use crate::geometry::boolean::assemble::{Assembly, CutFace, IntactFaces};
use crate::geometry::boolean::operand::SourceFace;
use crate::geometry::planar::{Edge, reversed};
use crate::geometry::triangle::overlaps;
use crate::geometry::{Bounds, Bvh, FLUSH, Mesh, Result};
use glam::{DMat3, DVec3};
use rayon::prelude::*;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// Where a tunnel ends: on a face of the solid, or blind, at the cutter's own cap.
#[derive(Clone, Copy)]
struct End {
    level: f64,
    face: Option<u32>,
}

struct Opening<'a> {
    operand: u32,
    prism: PlacedPrism<'a>,
    tunnels: SmallVec<[[End; 2]; 2]>,
    /// It runs along another face, as a door does along the floor, so the result needs cleanup.
    grazes: bool,
}

/// The first operand, in which the openings are cut.
struct Host<'a> {
    points: Vec<DVec3>,
    body: Body<'a>,
    tree: Bvh,
    normals: Vec<DVec3>,
}

/// Subtracts from the first operand those of the others that make plain openings. They must not touch each
/// other. Gives the mesh and the indices of the operands used.
pub fn subtract(operands: &[Operand], cancel: &Cancel) -> Result<Option<(Mesh, Vec<usize>)>> {
    // The host's tree is costly.
    if !operands[1..].iter().any(|cutter| prisms(cutter).next().is_some()) {
        return Ok(None);
    }
    let mut points = Vec::new();
    let body = Body::new(&operands[0], &mut points);
    let host = Host {
        tree: body.tree(&points, &body.bounds),
        normals: (0..body.mesh.faces.len() as u32)
            .map(|face| body.plane(&points, face).1.normalize_or_zero())
            .collect(),
        points,
        body,
    };
    let opening = |index: usize| {
        cancel.check().ok()?;
        prisms(&operands[index])
            .filter_map(|prism| host.opening(index as u32, &operands[index], prism))
            .min_by_key(|opening| opening.grazes)
    };
    let openings: Vec<Opening> =
        (1..operands.len()).into_par_iter().with_min_len(256).filter_map(opening).collect();
    cancel.check()?;
    if openings.is_empty() {
        return Ok(None);
    }

    let mut assembly = Assembly { points: host.points, ..Default::default() };
    let mut plugs = Assembly::default();
    let mut holed = BTreeMap::new();
    let sides: usize =
        openings.iter().map(|opening| opening.tunnels.len() * opening.prism.prism.sides.len()).sum();
    assembly.points.reserve(2 * sides);
    assembly.cut_faces.reserve(sides + openings.len() + host.normals.len().min(2 * openings.len()));
    for opening in &openings {
        if opening.grazes {
            opening.add_tunnels(&mut plugs, None);
        } else {
            opening.add_tunnels(&mut assembly, Some(&mut holed));
        }
    }
    let untouched = (0..host.normals.len() as u32).filter(|face| !holed.contains_key(face)).collect();
    assembly.intact.push(IntactFaces {
        operand: 0,
        flipped: false,
        faces: untouched,
        points: host.body.points.map(|point| point as u32).collect(),
    });
    let holed = holed.into_iter().map(|(face, mut edges)| {
        edges.extend(operands[0].outline(face));
        CutFace { source: SourceFace { operand: 0, face }, flipped: false, edges: edges.into() }
    });
    assembly.cut_faces.splice(0..0, holed);
    let mut mesh = assembly.into_mesh(operands);
    if !plugs.cut_faces.is_empty() {
        mesh = general::subtract_contained(
            [Operand::plain(&mesh), Operand::plain(&plugs.into_mesh(operands))],
            cancel,
        )?;
    }
    Ok(Some((mesh, openings.iter().map(|opening| opening.operand as usize).collect())))
}

impl Host<'_> {
    fn opening<'a>(&self, index: u32, operand: &Operand, prism: PlacedPrism<'a>) -> Option<Opening<'a>> {
        let across = prism.across();
        let into_prism = DMat3::from_cols(across, prism.axis.cross(across), prism.axis).transpose();
        let mut room = Bounds::of(prism.base().map(|point| into_prism * point));
        [room.min.z, room.max.z] = prism.levels;
        let outer = room.grown(3.0 * FLUSH);
        let inner = room.grown(-FLUSH);
        let column =
            Bounds { min: inner.min.with_z(room.min.z - FLUSH), max: inner.max.with_z(room.max.z + FLUSH) };

        // The faces across the cutter: their level, and whether the solid starts there.
        let mut floors = SmallVec::<[(f64, bool, u32); 4]>::new();
        let mut near = SmallVec::<[u32; 8]>::new();
        let mut blocked = inner.size().min_element() <= 0.0;
        self.tree.touching(&operand.reach().grown(6.0 * FLUSH), |triangle| {
            let face = self.body.face_of[triangle];
            if blocked || floors.iter().any(|floor| floor.2 == face) {
                return;
            }
            let corners = self.body.corners(&self.points, triangle).map(|corner| into_prism * corner);
            let normal = self.normals[face as usize];
            if is_parallel(normal, prism.axis) && overlaps(corners, &column) {
                floors.push((corners[0].z, normal.dot(prism.axis) < 0.0, face));
            } else if overlaps(corners, &outer) {
                blocked |= overlaps(corners, &inner);
                near.push(face);
            }
        });
        if blocked || floors.is_empty() {
            return None;
        }
        let mut grazes = near.iter().any(|face| floors.iter().all(|floor| floor.2 != *face));
        floors.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let count = floors.len();
        floors.dedup_by(|a, b| (a.0 - b.0).abs() < FLUSH && a.1 == b.1);
        grazes |= floors.len() < count;
        if floors.windows(2).any(|pair| pair[0].1 == pair[1].1) {
            return None;
        }

        let [near_cap, far_cap] = prism.levels.map(|level| End { level, face: None });
        let mut ends = SmallVec::<[End; 4]>::new();
        if !floors[0].1 {
            ends.push(near_cap);
        }
        ends.extend(floors.iter().map(|&(level, _, face)| End { level, face: Some(face) }));
        if floors[floors.len() - 1].1 {
            ends.push(far_cap);
        }
        let tunnels =
            ends.as_chunks().0.iter().copied().filter(|[from, to]| to.level - from.level >= FLUSH).collect();
        Some(Opening { operand: index, prism, tunnels, grazes })
    }
}

impl Opening<'_> {
    /// Adds the tunnels, with their mouths as holes in faces; or, given no `holes`, the plugs that would fill them.
    fn add_tunnels(&self, assembly: &mut Assembly, mut holes: Option<&mut BTreeMap<u32, Vec<Edge>>>) {
        let prism = &self.prism;
        let flipped = holes.is_some();
        let source = |face: u32| SourceFace { operand: self.operand, face };
        let wound = |edge: Edge| if flipped { reversed(edge) } else { edge };
        for ends in &self.tunnels {
            let [near, far] = ends.map(|end| {
                let first = assembly.points.len() as u32;
                assembly.points.extend(
                    prism.base().map(|point| point + prism.axis * (end.level - point.dot(prism.axis))),
                );
                first
            });
            for ([from, to], face) in prism.sides(prism.axis) {
                let [a, b, c, d] = [near + from, near + to, far + to, far + from];
                let edges = SmallVec::from_buf([wound([a, b]), wound([b, c]), wound([c, d]), wound([d, a])]);
                assembly.cut_faces.push(CutFace { source: source(face), flipped, edges });
            }
            for (end, first) in [(0, near), (1, far)] {
                let cap = |(edge, _): (Edge, u32)| {
                    wound(if end == 0 { reversed(edge) } else { edge }).map(|name| first + name)
                };
                let edges = prism.sides(prism.axis).map(cap);
                match (ends[end].face, &mut holes) {
                    (Some(face), Some(holes)) => holes.entry(face).or_default().extend(edges),
                    _ => assembly.cut_faces.push(CutFace {
                        source: source(prism.prism.caps[end]),
                        flipped,
                        edges: edges.collect(),
                    }),
                }
            }
        }
    }
}
