//! The plan of a building on a lot. The lot is given in its own frame, with its street toward +v.

use super::lot::Boundary;
use crate::base::cancel::Cancel;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::outline::contact::{both_ways, contacts};
use crate::geometry::skeleton::{self, Wavefront};
use crate::geometry::triangle::to_side_squared;
use crate::geometry::{Plane, Region, Result, SURVEY, planar};
use glam::{DVec2, dvec2};

/// No building is narrower.
const NARROWEST: f64 = 3.0;
/// A side of the plan that is shorter is too short for a wall of its own.
const SHORTEST_SIDE: f64 = 0.35;

/// In radians. A side that is turned further from the street does not front it.
const ASKEW: f64 = 0.6;
/// A rectangle is tried so far behind the building line, and with these shares of its depth.
const STEPS_BACK: [f64; 6] = [0.0, 0.5, 1.5, 3.0, 5.0, 8.0];
const SHALLOWER: [f64; 3] = [1.0, 0.85, 0.7];
/// The share of its area that each metre back counts against it, so that a row keeps its line.
const OUT_OF_LINE: f64 = 0.025;

pub struct Siting {
    /// From the street, from the neighbours and from the rear, in the order of [`Boundary`].
    pub setbacks: [f64; 3],
    pub depth: f64,
    /// With one, the plan is a rectangle that is no wider.
    pub width: Option<f64>,
}

pub struct Footprint {
    pub plan: Region,
    /// What each of its sides faces. Only one that stands on the boundary with a neighbour is `Party`.
    pub faces: Vec<Boundary>,
}

/// `boundaries` has one for each side of the lot. `None` if there is no room.
pub fn place(
    lot: &Region,
    boundaries: &[Boundary],
    siting: &Siting,
    cancel: &Cancel,
) -> Result<Option<Footprint>> {
    let inset = |setbacks: [f64; 3]| {
        let distances: Vec<f64> = boundaries.iter().map(|&own| -setbacks[own as usize]).collect();
        skeleton::inset_sides(lot, &distances, cancel)
    };
    let Some(room) = inset(siting.setbacks)? else { return Ok(None) };
    let plan = match siting.width {
        Some(width) => rectangle_within(&room, dvec2(width, siting.depth)),
        None => {
            let garden = inset([siting.setbacks[0] + siting.depth, 0.0, 0.0])?;
            combine_regions(&[room].into_iter().chain(garden).collect::<Vec<_>>(), Operation::Subtract)?
        }
    };
    let largest = plan.iter().flat_map(Region::pieces).max_by(|a, b| a.area().total_cmp(&b.area()));
    let Some(plan) = largest.map(|plan| without_short_sides(plan.straightened())) else { return Ok(None) };
    if skeleton::offset(&plan, -NARROWEST / 2.0 + SURVEY, cancel)?.is_none() {
        return Ok(None);
    }
    let of_sort = |sort: Boundary| {
        lot.sides().zip(boundaries).filter(move |(_, own)| **own == sort).map(|(side, _)| side)
    };
    let party: Vec<[DVec2; 2]> = both_ways(of_sort(Boundary::Party)).collect();
    let faces = |side @ [from, to]: [DVec2; 2]| {
        let is_in_front = |street @ [start, end]: [DVec2; 2]| {
            let reach = siting.setbacks[0] + siting.depth / 2.0;
            (end - start).angle_to(to - from).abs() < ASKEW
                && to_side_squared(from.midpoint(to), street) < reach * reach
        };
        if !contacts(side, &party).is_empty() {
            Boundary::Party
        } else if of_sort(Boundary::Street).any(is_in_front) {
            Boundary::Street
        } else {
            Boundary::Rear
        }
    };
    Ok(Some(Footprint { faces: plan.sides().map(faces).collect(), plan }))
}

/// Takes out one end of each very short side: the one that moves the outline less.
fn without_short_sides(plan: Region) -> Region {
    let mut rings = plan.rings.clone();
    for ring in &mut rings {
        while let Some(side) = (0..ring.len()).find(|&side| {
            ring.len() > 3 && ring[side].distance(ring[(side + 1) % ring.len()]) < SHORTEST_SIDE
        }) {
            let at = |index: usize| ring[(index + ring.len()) % ring.len()];
            let lost = |corner: usize| {
                (at(corner) - at(corner + ring.len() - 1)).perp_dot(at(corner + 1) - at(corner)).abs()
            };
            let corner = if lost(side) < lost(side + 1) { side } else { (side + 1) % ring.len() };
            ring.remove(corner);
        }
    }
    if rings == plan.rings { plan } else { Region::from_rings(plan.plane, rings).unwrap_or(plan) }
}

/// A large rectangle of at most this size, square to the frame and as near the street as it can be.
fn rectangle_within(room: &Region, size: DVec2) -> Option<Region> {
    let [min, max] = room.extent();
    let spans_at = |v: f64| {
        let spans = room.spans_along([dvec2(min.x - 1.0, v), dvec2(max.x + 1.0, v)]).into_iter();
        spans.map(|span| span.map(|share| min.x - 1.0 + share * (max.x - min.x + 2.0))).collect::<Vec<_>>()
    };
    let candidate = |back: f64, depth: f64| {
        let [rear, front] = [max.y - back - depth, max.y - back];
        let corners =
            room.points().map(|corner| corner.y).filter(|v| (rear + SURVEY..front - SURVEY).contains(v));
        let rows =
            corners.flat_map(|v| [v - SURVEY / 100.0, v + SURVEY / 100.0]).chain([rear + SURVEY / 100.0]);
        let shared = |spans: Vec<[f64; 2]>, v: f64| {
            let others = spans_at(v);
            spans
                .iter()
                .flat_map(|own| others.iter().map(|other| [own[0].max(other[0]), own[1].min(other[1])]))
                .filter(|[left, right]| left < right)
                .collect()
        };
        let spans = rows.fold(spans_at(front - SURVEY / 100.0), shared);
        let [left, right] = spans.into_iter().max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))?;
        let half = (right - left).min(size.x) / 2.0;
        let corners = [dvec2(left.midpoint(right) - half, rear), dvec2(left.midpoint(right) + half, front)];
        (half > 0.0).then_some((half * depth * (1.0 - back * OUT_OF_LINE), corners))
    };
    let tried = STEPS_BACK.into_iter().flat_map(|back| {
        SHALLOWER.map(|share| candidate(back, (size.y * share).min(max.y - back - min.y).max(SURVEY)))
    });
    let (_, [min, max]) =
        tried.flatten().reduce(|best, next| if next.0 > best.0 + SURVEY { next } else { best })?;
    Some(Region { plane: Plane::Plan, rings: vec![planar::rectangle(min, max).into()] })
}

impl Footprint {
    /// How far in plan the top of its roof lies from the eaves, if its party walls are gables.
    pub fn half_span(&self, cancel: &Cancel) -> Result<f64> {
        let speeds = self.faces.iter().map(|&own| f64::from(u8::from(own != Boundary::Party)));
        let mut front = Wavefront::new(&self.plan, false)?.with_speeds(speeds).with_steps();
        front.advance(f64::INFINITY, cancel)?;
        Ok(front.time())
    }
}
