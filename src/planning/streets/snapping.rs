//! Making lines that all but meet share their points.
//!
//! A point goes to a near point of another line, or else onto that line, which gains it. So a line that stops short or
//! overshoots makes a junction, and lines that lie on each other to within a survey's error become the same.

use super::street::Street;
use crate::geometry::outline::Curve;
use crate::geometry::planar::point_key;
use crate::geometry::{Bounds, Bvh, FLUSH, Plane};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

/// Lines that come so near each other meet.
pub const SNAP: f64 = 0.5;

/// A line does not snap to the part of itself that is so near along it.
const ITS_OWN: f64 = 4.0 * SNAP;

/// A street's number, and that of one of its points or of the segment that starts there.
type Spot = (usize, usize);

fn in_plan(street: &Street) -> Curve {
    Curve::through(street.points.iter().map(|&point| Plane::Plan.project(point)))
}

/// Within a bridge there is nothing to snap, or to snap to.
fn loose_points(streets: &[Street]) -> Vec<Spot> {
    let of_street = |(number, street): (usize, &Street)| {
        let (is_bridge, count) = (street.is_bridge, street.points.len());
        (0..count)
            .filter(move |&point| !is_bridge || point == 0 || point + 1 == count)
            .map(move |point| (number, point))
    };
    streets.iter().enumerate().flat_map(of_street).collect()
}

pub fn snap(streets: &mut [Street]) {
    snap_to_points(streets);
    snap_to_lines(streets);
}

/// Each point goes to the nearest earlier one that has stayed, so nothing drifts.
fn snap_to_points(streets: &mut [Street]) {
    let curves: Vec<Curve> = streets.iter().map(in_plan).collect();
    let spots = loose_points(streets);
    let place = |(street, point): Spot| curves[street].points[point];
    let tree = Bvh::new(spots.iter().map(|&spot| Bounds::of_flat([place(spot)])));
    let mut has_moved = vec![false; spots.len()];
    for (index, &spot @ (street, point)) in spots.iter().enumerate() {
        let mut nearest = (SNAP + FLUSH, index);
        tree.touching(&Bounds::of_flat([place(spot)]).grown(SNAP + FLUSH), |other| {
            let (other_street, other_point) = spots[other];
            let distances = &curves[street].distances;
            let is_its_own =
                other_street == street && (distances[point] - distances[other_point]).abs() < ITS_OWN;
            let gap = place(spot).distance(place(spots[other]));
            if other < index && !has_moved[other] && !is_its_own && (gap, other) < nearest {
                nearest = (gap, other);
            }
        });
        has_moved[index] = nearest.1 != index;
        let moved = &mut streets[street].points[point];
        *moved = Plane::Plan.lift(place(spots[nearest.1])).with_y(moved.y);
    }
}

fn snap_to_lines(streets: &mut [Street]) {
    let curves: Vec<Curve> = streets.iter().map(in_plan).collect();
    let on_the_ground = curves.iter().enumerate().filter(|(street, _)| !streets[*street].is_bridge);
    let segments: Vec<Spot> = on_the_ground
        .flat_map(|(street, curve)| (1..curve.points.len()).map(move |end| (street, end - 1)))
        .collect();
    let ends = |(street, start): Spot| [start, start + 1].map(|point| curves[street].points[point]);
    let tree = Bvh::new(segments.iter().map(|&segment| Bounds::of_flat(ends(segment))));

    // The points that lie together move together.
    let mut together = indexmap::IndexMap::<_, Vec<Spot>, rustc_hash::FxBuildHasher>::default();
    for spot @ (street, point) in loose_points(streets) {
        together.entry(point_key(curves[street].points[point])).or_default().push(spot);
    }
    let mut gained = FxHashMap::<Spot, Vec<(f64, DVec2)>>::default();
    for spots in together.values() {
        let place = curves[spots[0].0].points[spots[0].1];
        let mut feet: Vec<(f64, Spot, f64)> = Vec::new();
        tree.touching(&Bounds::of_flat([place]).grown(SNAP + FLUSH), |index| {
            let segment @ (street, start) = segments[index];
            let [from, to] = ends(segment);
            let share = ((place - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            let gap = from.lerp(to, share).distance(place);
            let distances = &curves[street].distances;
            let along = distances[start] + share * from.distance(to);
            let is_its_own =
                |&(own, point): &Spot| own == street && (distances[point] - along).abs() < ITS_OWN;
            if gap < SNAP + FLUSH && !spots.iter().any(is_its_own) {
                feet.push((gap, segment, share));
            }
        });
        feet.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let Some(&(gap, segment, share)) = feet.first() else { continue };
        let [from, to] = ends(segment);
        let foot = if gap < FLUSH { place } else { from.lerp(to, share) };
        for &(street, point) in spots {
            let moved = &mut streets[street].points[point];
            *moved = Plane::Plan.lift(foot).with_y(moved.y);
        }
        let mut served = Vec::new();
        for (_, segment, share) in feet {
            if !served.contains(&segment.0) {
                served.push(segment.0);
                gained.entry(segment).or_default().push((share, foot));
            }
        }
    }
    for (number, street) in streets.iter_mut().enumerate() {
        let mut points: Vec<DVec3> = Vec::with_capacity(street.points.len());
        for (start, &point) in street.points.iter().enumerate() {
            points.push(point);
            let mut new = gained.remove(&(number, start)).unwrap_or_default();
            new.sort_by(|a, b| a.0.total_cmp(&b.0));
            let height = |share: f64| point.lerp(street.points[start + 1], share).y;
            points
                .extend(new.into_iter().map(|(share, place)| Plane::Plan.lift(place).with_y(height(share))));
        }
        points.dedup_by(|a, b| Plane::Plan.project(*a - *b).length() < FLUSH);
        street.points = points;
    }
}
