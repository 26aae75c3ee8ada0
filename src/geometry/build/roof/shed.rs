//! A roof of one slope.

use super::design::{Design, gradient};
use crate::geometry::outline::direction;
use crate::geometry::planar::{self, Edge};
use crate::geometry::{Closure, FLUSH, Mesh, MeshBuilder, Plane, Region};
use glam::DVec2;

pub fn shed(plan: &Region, eaves: &Region, design: &Design) -> Mesh {
    let rising = direction(design.turn).rotate(plan.longest_side().perp());
    let [foot, lowest] =
        [plan, eaves].map(|region| region.points().map(|point| point.dot(rising)).fold(f64::MAX, f64::min));
    let lifted =
        |point: DVec2, run: f64| Plane::Plan.lift(point).with_y((run - foot) * gradient(design.pitch));
    let (points, edges) = eaves.figure();
    let mut builder = MeshBuilder {
        positions: points.iter().map(|&point| lifted(point, lowest)).collect(),
        ..Default::default()
    };
    let raise = |(index, &point): (u32, &DVec2)| {
        let top = lifted(point, point.dot(rising));
        if top.y - builder.positions[0].y < FLUSH { index } else { builder.position(top) }
    };
    let tops: Vec<u32> = (0u32..).zip(&points).map(raise).collect();
    builder.flat_face(&edges);
    builder.flat_face(
        &edges.iter().map(|&[from, to]| [tops[to as usize], tops[from as usize]]).collect::<Vec<_>>(),
    );
    for [from, to] in edges {
        let mut edges: Vec<Edge> =
            planar::around(&[to, from, tops[from as usize], tops[to as usize]]).collect();
        planar::cancel(&mut edges);
        builder.flat_face(&edges);
    }
    builder.finish(Closure::Solid)
}
