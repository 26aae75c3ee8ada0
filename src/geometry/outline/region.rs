//! Flat regions with holes.

use super::path::Path;
use crate::base::angle::sin_cos;
use crate::base::{limits, memory};
use crate::geometry::planar::noding::lies_on;
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::planar::{self, Edge};
use crate::geometry::{Closure, FLUSH, GeometryError, Mesh, MeshBuilder, Plane, Result};
use glam::{DAffine3, DVec2};
use std::cell::LazyCell;

/// One or more pieces. In (u, v), outer rings run counter-clockwise and holes clockwise; none cross.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub plane: Plane,
    pub rings: Vec<Vec<DVec2>>,
}

impl Region {
    /// From outlines as people draw them: either way round, with repeated points or not.
    pub fn new(plane: Plane, outer: Vec<DVec2>, holes: Vec<Vec<DVec2>>) -> Result<Self> {
        limits::POINTS.check(outer.len() + holes.iter().map(Vec::len).sum::<usize>())?;
        let mut rings: Vec<_> = [outer].into_iter().chain(holes).collect();
        for (index, ring) in rings.iter_mut().enumerate() {
            ring.dedup_by(|a, b| a.distance(*b) < FLUSH);
            while ring.len() > 1 && ring[0].distance(ring[ring.len() - 1]) < FLUSH {
                ring.pop();
            }
            if ring.len() < 3 {
                return Err(GeometryError::NoArea);
            }
            if (planar::ring_area(ring) > 0.0) != (index == 0) {
                ring[1..].reverse();
            }
        }
        Self::from_rings(plane, rings)
    }

    /// From rings that already run the right way, but may cross.
    pub fn from_rings(plane: Plane, rings: Vec<Vec<DVec2>>) -> Result<Self> {
        let mut overlay = Overlay::default();
        for ring in &rings {
            overlay.add_ring(0, ring);
        }
        let report = overlay.node()?;
        if let Some(place) = report.crossing {
            return Err(GeometryError::OutlineCrosses(place));
        }
        let mut overlaps = false;
        let outline = overlay.outline(|cover| {
            overlaps |= !(0..=1).contains(&cover.winding(0));
            cover.winding(0) == 1
        });
        if overlaps {
            return Err(GeometryError::OutlineOverlaps);
        }
        if outline.is_empty() {
            return Err(GeometryError::NoArea);
        }
        Ok(Self { plane, rings: if report.touched { outline } else { rings } })
    }

    pub fn rectangle(plane: Plane, size: DVec2) -> Self {
        Self::between(plane, -size / 2.0, size / 2.0)
    }

    /// The rectangle with these least and greatest corners.
    pub fn between(plane: Plane, min: DVec2, max: DVec2) -> Self {
        Self { plane, rings: vec![planar::rectangle(min, max).into()] }
    }

    /// The least and the greatest (u, v).
    pub fn extent(&self) -> [DVec2; 2] {
        planar::extent(self.points())
    }

    /// The same without the points that lie along straight sides.
    pub fn without_collinear_points(&self) -> Result<Self> {
        Self::from_outline(self.plane, self.rings.clone()).ok_or(GeometryError::NoArea)
    }

    /// A regular polygon with its first corner on +u.
    pub fn circle(plane: Plane, radius: f64, segments: usize) -> Self {
        let corner = |index| direction(360.0 * index as f64 / segments as f64) * radius;
        Self { plane, rings: vec![(0..segments).map(corner).collect()] }
    }

    /// What an overlay left, without points along straight edges; `None` if that is nothing.
    pub fn from_outline(plane: Plane, rings: Vec<Vec<DVec2>>) -> Option<Self> {
        // A point where rings touch must stay in both.
        let bits = |point: &DVec2| planar::point_key(*point);
        let uses = LazyCell::new(|| {
            let mut uses = rustc_hash::FxHashMap::<_, u32>::default();
            rings.iter().flatten().for_each(|point| *uses.entry(bits(point)).or_default() += 1);
            uses
        });
        let rings: Vec<_> = (rings.iter())
            .map(|ring| corners_of(ring, |point| uses[&bits(&point)] > 1))
            .filter(|ring| ring.len() > 2)
            .collect();
        (!rings.is_empty()).then_some(Self { plane, rings })
    }

    /// What lies to the left of some edges between numbered points; `None` if that is nothing.
    pub fn within(plane: Plane, edges: &[Edge], point: impl Fn(u32) -> DVec2 + Copy) -> Option<Self> {
        let rings = planar::rings(edges, point).into_iter().map(|ring| ring.into_iter().map(point).collect());
        Self::from_outline(plane, rings.collect())
    }

    pub fn points(&self) -> impl Iterator<Item = DVec2> + '_ {
        self.rings.iter().flatten().copied()
    }

    /// Ring after ring, each with the inside on its left.
    pub fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        self.rings.iter().flat_map(|ring| planar::around(ring))
    }

    /// The distinct points, and the edges between them. Rings that touch share the point.
    pub fn figure(&self) -> (Vec<DVec2>, Vec<Edge>) {
        let count = self.rings.iter().map(Vec::len).sum();
        let mut points = indexmap::IndexMap::with_capacity_and_hasher(count, rustc_hash::FxBuildHasher);
        let mut edges = Vec::with_capacity(count);
        for ring in &self.rings {
            let mut name = |&point: &DVec2| points.insert_full(planar::point_key(point), point).0 as u32;
            edges.extend(planar::around(&ring.iter().map(&mut name).collect::<Vec<_>>()));
        }
        (points.into_values().collect(), edges)
    }

    /// As [`Self::figure`], for an overlay, which finds out by itself where rings touch.
    pub fn loose_figure(&self) -> (Vec<DVec2>, Vec<Edge>) {
        let mut edges = Vec::with_capacity(self.rings.iter().map(Vec::len).sum());
        for ring in &self.rings {
            edges.extend(planar::ring_edges(edges.len(), ring.len()));
        }
        (self.rings.concat(), edges)
    }

    pub fn area(&self) -> f64 {
        self.rings.iter().map(|ring| planar::ring_area(ring)).sum()
    }

    pub fn contains(&self, point: DVec2) -> bool {
        planar::winding(self.sides(), point) != 0
    }

    /// The stretches of a segment that lie within it, in order, as shares of the way along.
    pub fn spans_along(&self, [from, to]: [DVec2; 2]) -> Vec<[f64; 2]> {
        let way = to - from;
        let crossing = |[a, b]: [DVec2; 2]| {
            let [left_of_a, left_of_b] = [a, b].map(|end| way.perp_dot(end - from));
            let point = || a.lerp(b, left_of_a / (left_of_a - left_of_b));
            ((left_of_a > 0.0) != (left_of_b > 0.0)).then(|| (point() - from).dot(way) / way.length_squared())
        };
        let mut crossings: Vec<f64> = self.sides().filter_map(crossing).collect();
        crossings.sort_by(f64::total_cmp);
        let spans =
            crossings.as_chunks().0.iter().map(|ends: &[f64; 2]| ends.map(|share| share.clamp(0.0, 1.0)));
        spans.filter(|[start, end]| start < end).collect()
    }

    pub fn heap_bytes(&self) -> usize {
        memory::of_vec(&self.rings) + self.rings.iter().map(memory::of_vec).sum::<usize>()
    }

    /// A plan region as it lies in the plan of another frame, to which `matrix` leads.
    pub fn in_plan_of(&self, matrix: &DAffine3) -> Result<Self> {
        self.mapped(|point| Plane::Plan.moved(point, matrix))
    }

    pub fn perimeter(&self) -> f64 {
        self.sides().map(|[from, to]| from.distance(to)).sum()
    }

    /// The region under an affine map, which may mirror it.
    pub fn mapped(&self, map: impl Fn(DVec2) -> DVec2) -> Result<Self> {
        let rings = self.rings.iter().map(|ring| ring.iter().map(|&point| map(point)).collect()).collect();
        let mut region = Self { plane: self.plane, rings };
        let area = region.area();
        if area.abs() <= FLUSH * region.perimeter() / 8.0 {
            return Err(GeometryError::NoArea);
        }
        if area < 0.0 {
            for ring in &mut region.rings {
                ring[1..].reverse();
            }
        }
        Ok(region)
    }

    /// Each ring as a closed path.
    pub fn outlines(&self) -> Vec<Path> {
        let lifted = |ring: &Vec<DVec2>| ring.iter().map(|&point| self.plane.lift(point)).collect();
        self.rings.iter().map(|ring| Path { points: lifted(ring), closed: true }).collect()
    }

    /// Each outer ring with its holes.
    pub fn pieces(&self) -> Vec<Self> {
        if self.rings.iter().filter(|ring| planar::ring_area(ring) > 0.0).count() == 1 {
            return vec![self.clone()];
        }
        let piece = |rings: Vec<usize>| Self {
            plane: self.plane,
            rings: rings.iter().map(|&ring| self.rings[ring].clone()).collect(),
        };
        planar::nesting(&self.rings).into_iter().map(piece).collect()
    }

    /// The region as a sheet, to draw or export.
    pub fn sheet(&self) -> Mesh {
        let (points, edges) = self.figure();
        let positions = points.iter().map(|&point| self.plane.lift(point)).collect();
        let mut builder = MeshBuilder { positions, ..Default::default() };
        builder.flat_face(&edges.iter().map(|&edge| self.plane.seen_from_front(edge)).collect::<Vec<_>>());
        builder.finish(Closure::Sheet)
    }
}

/// The unit vector at an angle from +u toward +v.
pub fn direction(degrees: f64) -> DVec2 {
    let (sin, cos) = sin_cos(degrees);
    DVec2::new(cos, sin)
}

/// A ring without the points that lie on a straight line between their neighbours, unless `pinned`.
pub fn corners_of(ring: &[DVec2], pinned: impl Fn(DVec2) -> bool) -> Vec<DVec2> {
    let is_collinear = |a: DVec2, b: DVec2, c: DVec2| {
        lies_on(a.extend(0.0), c.extend(0.0), b.extend(0.0)).is_some() && !pinned(b)
    };
    let mut corners: Vec<DVec2> = Vec::with_capacity(ring.len());
    for [point, next] in planar::around(ring) {
        if !corners.last().is_some_and(|&last| is_collinear(last, point, next)) {
            corners.push(point);
        }
    }
    if corners.len() > 2 && is_collinear(corners[corners.len() - 1], corners[0], corners[1]) {
        corners.remove(0);
    }
    corners
}
