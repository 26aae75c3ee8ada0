//! Solid roofs on plan regions.

use super::planar::{self, Edge, reversed};
use super::skeleton::{self, Wavefront};
use super::{Closure, FLUSH, GeometryError, Mesh, MeshBuilder, Plane, Region, Result, extrude::extrude};
use crate::base::{angle::sin_cos, cancel::Cancel};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Hip,
    Gable,
    Mansard,
    Shed,
    Flat,
}

/// Angles are in degrees.
pub struct Design {
    pub style: Style,
    pub pitch: f64,
    pub overhang: f64,
    /// A mansard's lower pitch.
    pub steep: f64,
    /// The height at which a mansard's pitch changes.
    pub knee: f64,
    /// Turns a shed's slope from rising away from the longest side.
    pub turn: f64,
    /// Of a flat roof.
    pub thickness: f64,
}

fn gradient(degrees: f64) -> f64 {
    let (sin, cos) = sin_cos(degrees);
    sin / cos
}

/// The slopes pass through the plan's outline at y = 0.
pub fn roof(plan: &Region, design: &Design, cancel: &Cancel) -> Result<Mesh> {
    let plan = plan.without_idle_points()?;
    let eaves = || skeleton::offset(&plan, design.overhang, cancel)?.ok_or(GeometryError::NoArea);
    match design.style {
        Style::Flat => Ok(extrude(&eaves()?, 0.0, design.thickness)),
        Style::Shed => Ok(shed(&plan, &eaves()?, design)),
        Style::Hip | Style::Gable | Style::Mansard => pitched(&plan, design, cancel),
    }
}

fn pitched(plan: &Region, design: &Design, cancel: &Cancel) -> Result<Mesh> {
    let mut front = Wavefront::new(plan, false)?;
    let (upper, mut lower, mut knee) = (gradient(design.pitch), gradient(design.pitch), 0.0);
    if design.style == Style::Mansard {
        lower = gradient(design.steep);
        knee = design.knee / lower;
        front.advance(knee, cancel)?;
        front.start_new_swaths(knee);
    }
    front.finish(plan, design.overhang, cancel)?;
    if design.style == Style::Gable {
        raise_gables(&mut front);
    }
    let height = |inward: f64| inward.min(knee) * lower + (inward - knee).max(0.0) * upper;
    let lifted = |node: &DVec3| Plane::Plan.lift(node.truncate() + front.centre).with_y(height(node.z));
    let mut builder =
        MeshBuilder { positions: front.nodes.iter().map(lifted).collect(), ..Default::default() };
    let mut underside = Vec::new();
    for swath in &front.swaths {
        let mut edges: Vec<Edge> = swath.edges.iter().copied().map(reversed).collect();
        planar::cancel(&mut edges);
        builder.flat_face(&edges);
        underside.extend(&swath.edges);
    }
    planar::cancel(&mut underside);
    builder.flat_face(&underside);
    builder.drop_unused_positions();
    Ok(builder.finish(Closure::Solid))
}

/// Stands triangular swaths upright, the narrowest first, by carrying their neighbours on to the eaves.
/// Neighbours cannot both be gables.
fn raise_gables(front: &mut Wavefront) {
    let Wavefront { nodes, swaths, .. } = front;
    let (mut owner, mut arcs) = (FxHashMap::default(), vec![0; nodes.len()]);
    for (index, swath) in swaths.iter().enumerate() {
        owner.extend(swath.edges.iter().map(|&edge| (edge, index)));
        swath.edges.iter().for_each(|edge| arcs[edge[0] as usize] += 1);
    }
    for swath in swaths.iter_mut() {
        // Only an edge along the eaves has no other swath behind it.
        let eaves = swath.edges.iter().position(|&edge| !owner.contains_key(&reversed(edge)));
        swath.edges.swap(0, eaves.unwrap_or(0));
    }
    let is_hip = |edges: &[Edge]| edges.len() == 3 && !owner.contains_key(&reversed(edges[0]));
    let mut triangles: Vec<usize> = (0..swaths.len()).filter(|&index| is_hip(&swaths[index].edges)).collect();
    // Widths are rounded, so that on a square it is the order of the sides that decides.
    triangles.sort_by_key(|&index| {
        let [from, to] = swaths[index].edges[0].map(|node| nodes[node as usize]);
        (from.distance(to) / (100.0 * FLUSH)).round() as u64
    });
    let mut is_slope = vec![false; swaths.len()];
    for index in triangles {
        let [from, to] = swaths[index].edges[0];
        let Some(&[_, apex]) = swaths[index].edges.iter().find(|edge| edge[0] == to) else { continue };
        let (Some(&before), Some(&after)) = (owner.get(&[from, apex]), owner.get(&[apex, to])) else {
            continue;
        };
        let [start, end] = [from, to].map(|node| nodes[node as usize].truncate());
        let eaves = nodes[from as usize].z;
        let [rise, fall] = [swaths[before].time_at(end) - eaves, swaths[after].time_at(start) - eaves];
        if is_slope[index] || rise.min(fall) < 1e-3 {
            continue;
        }
        let share = fall / (rise + fall);
        let peak = start.lerp(end, share).extend(eaves + rise * share);
        if arcs[apex as usize] == 3 {
            nodes[apex as usize] = peak;
        } else {
            let top = nodes.len() as u32;
            nodes.push(peak);
            swaths[index].edges = vec![[from, to], [to, top], [top, from]];
            swaths[before].edges.extend([[apex, from], [from, top], [top, apex]]);
            swaths[after].edges.extend([[to, apex], [apex, top], [top, to]]);
        }
        (is_slope[before], is_slope[after]) = (true, true);
    }
}

fn shed(plan: &Region, eaves: &Region, design: &Design) -> Mesh {
    let sides = plan.rings.iter().flat_map(|ring| planar::around(ring)).map(|[from, to]| to - from);
    let longest = sides.reduce(|best, side| if side.length() > best.length() + FLUSH { side } else { best });
    let rising = super::region::direction(design.turn).rotate(longest.unwrap_or(DVec2::X).normalize().perp());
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
