//! The treads, landings and walking line of a stair. They are read from its faces, so any stair has them, however it was made.

use super::element::Element;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::planar::{self, overlay::Overlay};
use crate::geometry::{Plane, Region, Result, triangle};
use crate::shape::bucket;
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;

/// In square metres and metres. A smaller or narrower level face is the top of a post or a rail.
const LEAST_TREAD: f64 = 0.03;
const LEAST_BREADTH: f64 = 0.07;
/// A landing is this many times as large as the usual tread.
const LANDING: f64 = 1.8;
/// The cosine of the steepest ramp, 20°.
const STEEPEST_RAMP: f64 = 0.94;

/// In its element's frame.
pub struct Stairway {
    /// From the lowest up. A ramp has only landings.
    pub treads: Vec<Tread>,
    pub is_ramp: bool,
    /// In plan, from its foot to its head. It is empty if there is no telling.
    pub line: Vec<DVec2>,
}

#[derive(Clone)]
pub struct Tread {
    pub level: f64,
    pub plan: Region,
    pub is_landing: bool,
}

impl Tread {
    pub fn centroid(&self) -> DVec2 {
        let origin = self.plan.rings[0][0];
        let moment =
            |[from, to]: [DVec2; 2]| (from + to - 2.0 * origin) * (from - origin).perp_dot(to - origin) / 6.0;
        origin + self.plan.sides().map(moment).sum::<DVec2>() / self.plan.area()
    }
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied()
}

impl Stairway {
    pub fn of(stair: &Element) -> Result<Self> {
        let (mut treads, sloping_area) = level_faces(stair)?;
        let whole: Vec<Region> = treads.iter().map(|tread| tread.plan.clone()).collect();
        // Each of a pile of blocks shows only what the next leaves of it.
        for index in (1..treads.len()).rev() {
            let pair = [index - 1, index].map(|index| whole[index].clone());
            match combine_regions(&pair, Operation::Subtract)? {
                Some(left) => treads[index - 1].plan = left,
                None => drop(treads.remove(index - 1)),
            }
        }
        let areas = || treads.iter().map(|tread| tread.plan.area());
        let is_ramp = sloping_area > areas().sum::<f64>() / 2.0;
        let usual = median(areas()).unwrap_or_default();
        treads.iter_mut().for_each(|tread| tread.is_landing = is_ramp || tread.plan.area() > LANDING * usual);
        let line = if is_ramp { recorded_line(stair) } else { walking_line(&treads) };
        Ok(Self { treads, is_ramp, line })
    }

    /// Only the treads between two levels, as one plan shows of a stair that climbs many floors.
    pub fn between(&self, low: f64, high: f64) -> Self {
        let treads: Vec<Tread> =
            self.treads.iter().filter(|tread| (low..high).contains(&tread.level)).cloned().collect();
        let line = if self.is_ramp { self.line.clone() } else { walking_line(&treads) };
        Self { treads, is_ramp: self.is_ramp, line }
    }

    /// The usual height of a step, and its depth along the walking line.
    pub fn riser_and_going(&self) -> Option<[f64; 2]> {
        let steps =
            || self.treads.array_windows().filter(|[lower, upper]| !lower.is_landing && !upper.is_landing);
        let riser = median(steps().map(|[lower, upper]| upper.level - lower.level))?;
        Some([riser, median(steps().map(|[lower, upper]| lower.centroid().distance(upper.centroid())))?])
    }

    /// It winds through well over a half turn, with no landing on the way.
    pub fn is_spiral(&self) -> bool {
        self.turn() > 200.0 && self.inner_landings() == 0
    }

    /// One at its head does not count.
    pub fn inner_landings(&self) -> usize {
        self.treads.iter().rev().skip(1).filter(|tread| tread.is_landing).count()
    }

    /// In degrees, all told.
    pub fn turn(&self) -> f64 {
        self.line.array_windows().map(|[a, b, c]| (b - a).angle_to(c - b)).sum::<f64>().abs().to_degrees()
    }
}

/// With the area of the faces that slope as a ramp does.
fn level_faces(stair: &Element) -> Result<(Vec<Tread>, f64)> {
    let mut levels = BTreeMap::<i64, (f64, Overlay)>::new();
    let mut sloping_area = 0.0;
    for (_, mesh, matrix) in stair.meshes() {
        for corners in mesh.placed_triangles(matrix) {
            let (normal, twice_area) = triangle::cross(corners).normalize_and_length();
            if normal.y > 1.0 - 1e-6 {
                let level = levels
                    .entry(bucket(corners[0].y, 1e-3))
                    .or_insert_with(|| (corners[0].y, Overlay::default()));
                level.1.add_ring(0, &corners.map(|corner| Plane::Plan.project(corner)));
            } else if normal.y > STEEPEST_RAMP {
                sloping_area += twice_area / 2.0;
            }
        }
    }
    let mut treads = Vec::new();
    for (level, mut overlay) in levels.into_values() {
        overlay.node()?;
        let faces = Region::from_outline(Plane::Plan, overlay.outline(|cover| cover.winding(0) != 0));
        let is_tread =
            |plan: &Region| plan.area() > LEAST_TREAD && 2.0 * plan.area() > LEAST_BREADTH * plan.perimeter();
        let largest = faces
            .iter()
            .flat_map(Region::pieces)
            .filter(is_tread)
            .max_by(|a, b| a.area().total_cmp(&b.area()));
        treads.extend(largest.map(|plan| Tread { level, plan, is_landing: false }));
    }
    Ok((treads, sloping_area))
}

fn recorded_line(ramp: &Element) -> Vec<DVec2> {
    let part = &ramp.parts[0];
    let Some(swept) = part.record().and_then(|record| record.construction.paths.first()) else {
        return Vec::new();
    };
    let matrix = part.frame_in(&ramp.frame) * swept.matrix;
    let paths = swept.what.path.paths();
    let mut points: Vec<DVec3> =
        paths.iter().flat_map(|path| &path.points).map(|&point| matrix.transform_point3(point)).collect();
    if points.first().zip(points.last()).is_some_and(|(first, last)| first.y > last.y) {
        points.reverse();
    }
    points.into_iter().map(|point| Plane::Plan.project(point)).collect()
}

/// Through the middles of the treads. On a landing it runs straight on until it is abreast of the middle.
fn walking_line(treads: &[Tread]) -> Vec<DVec2> {
    let middles: Vec<DVec2> = treads.iter().map(Tread::centroid).collect();
    let step = |index: Option<usize>| {
        index.filter(|&index| treads.get(index).is_some_and(|tread| !tread.is_landing))
    };
    let mut line = Vec::new();
    for (index, &middle) in middles.iter().enumerate() {
        let abreast = |[near, far]: [Option<usize>; 2]| {
            let (near, far) = (middles[step(near)?], middles[step(far)?]);
            Some(near + (middle - near).project_onto_normalized((far - near).try_normalize()?))
        };
        let flights = [[1, 2].map(|back| index.checked_sub(back)), [1, 2].map(|on| Some(index + on))];
        let turns: Vec<DVec2> =
            flights.into_iter().filter(|_| treads[index].is_landing).filter_map(abreast).collect();
        line.extend(if turns.is_empty() { vec![middle] } else { turns });
    }
    line.dedup_by(|a, b| a.distance(*b) < 0.02);
    let ([first, second, ..], [.., before, last]) = (&line[..], &line[..]) else { return Vec::new() };
    // Its ends go on to the first nosing and to the back of the last tread.
    let edge = |tread: &Tread, from: DVec2, way: DVec2| {
        let far = way.normalize()
            * planar::extent(tread.plan.points())
                .into_iter()
                .map(|corner| corner.distance(from))
                .sum::<f64>();
        from + far * tread.plan.spans_along([from, from + far]).first().map_or(0.0, |span| span[1])
    };
    let ends =
        [edge(&treads[0], *first, first - second), edge(&treads[treads.len() - 1], *last, last - before)];
    let mut line: Vec<DVec2> = [ends[0]].into_iter().chain(line).chain([ends[1]]).collect();
    line.dedup_by(|a, b| a.distance(*b) < 0.02);
    line
}
