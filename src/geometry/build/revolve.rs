//! Profiles turned around the Y axis: the lathe, and every round primitive.

use crate::base::limits;
use crate::geometry::outline::direction;
use crate::geometry::planar::{self, Edge};
use crate::geometry::{Closure, FLUSH, GeometryError, Mesh, MeshBuilder, Plane, Region, Result};
use glam::{DVec2, DVec3};

#[derive(Clone, Copy)]
pub struct Turn {
    pub segments: usize,
    pub degrees: f64,
    pub smooth: bool,
}

impl Turn {
    pub fn full(segments: usize, smooth: bool) -> Self {
        Self { segments, degrees: 360.0, smooth }
    }
}

/// The region between an open profile and the axis. Points are (radius, height).
pub fn closed_to_axis(profile: &[DVec2]) -> Result<Region> {
    check_one_side(profile.iter().copied())?;
    let feet = [profile.last(), profile.first()].into_iter().flatten().map(|end| DVec2::new(0.0, end.y));
    Region::new(Plane::Wall, profile.iter().copied().chain(feet).collect(), Vec::new())
}

fn check_one_side(points: impl Iterator<Item = DVec2>) -> Result<bool> {
    let (least, most) =
        points.fold((0.0_f64, 0.0_f64), |(least, most), point| (least.min(point.x), most.max(point.x)));
    match (least < -FLUSH, most > FLUSH) {
        (true, true) => Err(GeometryError::ProfileCrossesAxis(least)),
        (left, _) => Ok(left),
    }
}

/// Turns a region whose points are (radius, height). Its corners stay sharp.
pub fn lathe(profile: &Region, turn: Turn) -> Result<Mesh> {
    if check_one_side(profile.points())? {
        return lathe(&profile.mapped(|point| DVec2::new(-point.x, point.y))?, turn);
    }
    revolve(profile, turn, |_| None)
}

/// As [`lathe`]; where the profile stands for a curve, `normal_at` gives the curve's normal.
pub fn revolve(profile: &Region, turn: Turn, normal_at: impl Fn(DVec2) -> Option<DVec2>) -> Result<Mesh> {
    if turn.degrees / turn.segments as f64 >= 180.0 {
        return Err(GeometryError::TooFewSegments);
    }
    let (points, edges) = profile.figure();
    limits::TRIANGLES.check(2 * edges.len() * turn.segments)?;
    let mut rings = Rings::new(&points, turn);
    let on_axis = |name: u32| points[name as usize].x < FLUSH;
    let is_level = |[from, to]: Edge| points[from as usize].y == points[to as usize].y;
    let length = |[from, to]: Edge| points[from as usize].distance(points[to as usize]);
    let swept = || edges.iter().copied().filter(|&[from, to]| !(on_axis(from) && on_axis(to)));
    let round_length: f64 = swept().filter(|&edge| !is_level(edge)).map(length).sum();

    let bands = swept().filter(|&edge| !is_level(edge)).count();
    rings.builder.vertices.reserve(2 * bands * (turn.segments + 1));
    rings.builder.triangles.reserve(2 * bands * turn.segments);
    rings.builder.faces.reserve(bands * turn.segments);

    let mut travelled = 0.0;
    for edge in swept() {
        if is_level(edge) {
            rings.level_face(edge);
            continue;
        }
        let [from, to] = edge.map(|end| points[end as usize]);
        let normals = [from, to].map(|point| normal_at(point).unwrap_or(-(to - from).perp().normalize()));
        rings.band(edge, normals, [travelled, travelled + length(edge)].map(|along| along / round_length));
        travelled += length(edge);
    }
    if !rings.whole {
        for (step, way) in [(0, planar::reversed as fn(Edge) -> Edge), (turn.segments, |edge| edge)] {
            let cap: Vec<Edge> = edges.iter().map(|edge| way(edge.map(|end| rings.at(end, step)))).collect();
            rings.builder.flat_face(&cap);
        }
    }
    Ok(rings.builder.finish(Closure::Solid))
}

/// The positions that each point of a profile passes through.
struct Rings {
    builder: MeshBuilder,
    turn: Turn,
    whole: bool,
    directions: Vec<DVec2>,
    /// For each point its first position, and whether it has more.
    starts: Vec<(u32, bool)>,
}

impl Rings {
    fn new(points: &[DVec2], turn: Turn) -> Self {
        let whole = turn.degrees > 360.0 - 1e-6;
        let degrees = if whole { 360.0 } else { turn.degrees };
        let directions: Vec<_> =
            (0..=turn.segments).map(|step| direction(degrees * step as f64 / turn.segments as f64)).collect();
        let mut builder = MeshBuilder::default();
        builder.positions.reserve(points.len() * (directions.len() - usize::from(whole)));
        let mut start = |point: &DVec2| {
            let first = builder.positions.len() as u32;
            let turns = point.x >= FLUSH;
            if turns {
                let distinct = &directions[..directions.len() - usize::from(whole)];
                builder.positions.extend(distinct.iter().map(|&way| spun(*point, way)));
            } else {
                builder.position(DVec3::Y * point.y);
            }
            (first, turns)
        };
        let starts = points.iter().map(&mut start).collect();
        Self { builder, turn, whole, directions, starts }
    }

    fn at(&self, point: u32, step: usize) -> u32 {
        match self.starts[point as usize] {
            (first, true) if !(self.whole && step == self.turn.segments) => first + step as u32,
            (first, _) => first,
        }
    }

    fn facet(&self, [from, to]: Edge, step: usize) -> [u32; 4] {
        [self.at(from, step), self.at(to, step), self.at(to, step + 1), self.at(from, step + 1)]
    }

    /// A disc, ring or sector is one face, so that a cylinder is known for a prism.
    fn level_face(&mut self, edge: Edge) {
        let mut outline = Vec::new();
        for step in 0..self.turn.segments {
            outline.extend(planar::around(&self.facet(edge, step)));
        }
        planar::cancel(&mut outline);
        self.builder.flat_face(&outline);
    }

    fn band(&mut self, edge: Edge, normals: [DVec2; 2], v: [f64; 2]) {
        let segments = self.turn.segments;
        // The turn runs to the left as seen from outside, and to the right as seen from the axis.
        let inner = normals[0].x + normals[1].x < 0.0;
        let uv = |end: usize, step: usize| {
            let share = step as f64 / segments as f64;
            if inner { DVec2::new(share, 1.0 - v[end]) } else { DVec2::new(1.0 - share, v[end]) }
        };
        if !self.turn.smooth {
            for step in 0..segments {
                let uvs = [uv(0, step), uv(1, step), uv(1, step + 1), uv(0, step + 1)];
                self.builder.sharp_facet(self.facet(edge, step), uvs);
            }
            return;
        }
        let first = self.builder.vertices.len() as u32;
        for step in 0..=segments {
            for end in 0..2 {
                let normal = spun(normals[end], self.directions[step]);
                self.builder.vertex(self.at(edge[end], step), normal, uv(end, step));
            }
        }
        for step in 0..segments as u32 {
            self.builder.facet([0, 1, 3, 2].map(|corner| first + 2 * step + corner));
        }
    }
}

fn spun(point: DVec2, way: DVec2) -> DVec3 {
    DVec3::new(point.x * way.x, point.y, point.x * way.y)
}
