//! Regions pushed into prisms.

use crate::geometry::{Closure, Mesh, MeshBuilder, Region, planar};

/// The solid between two levels along the way the region faces, `low` below `high`.
pub fn extrude(region: &Region, low: f64, high: f64) -> Mesh {
    let (points, edges) = region.figure();
    let plane = region.plane;
    let mut builder = MeshBuilder::default();
    for level in [low, high] {
        builder.positions.extend(points.iter().map(|&point| plane.lift(point) + plane.facing() * level));
    }
    let raised = |position: u32| position + points.len() as u32;
    let edges: Vec<_> = edges.into_iter().map(|edge| plane.seen_from_front(edge)).collect();
    builder.flat_face(&edges.iter().map(|edge| edge.map(raised)).collect::<Vec<_>>());
    builder.flat_face(&edges.iter().copied().map(planar::reversed).collect::<Vec<_>>());
    for [from, to] in edges {
        builder.polygon(&[from, to, raised(to), raised(from)]);
    }
    builder.finish(Closure::Solid)
}
