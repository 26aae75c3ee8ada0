//! Points along an edge at which its bevel may change width. Without them, one tiny face would thin the whole edge.

use super::corners::{Corners, RUN_OUT};
use crate::geometry::finish::polygons::{Polygon, Polygons};

/// An edge is tried in at most so many equal pieces, and more finely at its ends.
const MOST_PIECES: f64 = 16.0;

/// Stations must let some of an edge be so many times wider than its narrower end.
const LEAST_GAIN: f64 = 1.25;

pub struct Stations {
    side: usize,
    /// From the side's start, the farthest first.
    distances: Vec<f64>,
}

impl Stations {
    /// Adds a position for each, in order.
    pub fn divide(&self, polygons: &mut Polygons) {
        for distance in &self.distances {
            let [from, to] = polygons.ends(self.side);
            if let Some(twin) = polygons.sides[self.side].twin {
                polygons.split(self.side, twin, distance / from.distance(to));
            }
        }
    }
}

/// Of a side's start and its end.
fn end_widths(corners: &Corners, side: usize) -> [f64; 2] {
    [side, corners.polygons.sides[side].next].map(|side| corners.corner(side).width)
}

/// Those to try, on each long edge that is narrower than both its faces have room for.
pub fn along_narrowed_edges(corners: &Corners, width: f64) -> Vec<Stations> {
    let polygons = &corners.polygons;
    let length = |side: usize| polygons.ends(side)[0].distance(polygons.ends(side)[1]);
    // For a strip, this is half its breadth.
    let room = |polygon: &Polygon| polygon.area / polygon.sides.iter().map(|&side| length(side)).sum::<f64>();
    let rooms: Vec<f64> = polygons.polygons.iter().map(room).collect();
    let along = |side: usize| {
        let twin = polygons.sides[side].twin.filter(|&twin| side < twin)?;
        let room =
            [side, twin].map(|side| rooms[polygons.sides[side].polygon]).into_iter().fold(width, f64::min);
        let [start, end] = end_widths(corners, side);
        let (length, step) = (length(side), RUN_OUT * width);
        if LEAST_GAIN * start.min(end) >= room || length < 3.0 * step {
            return None;
        }
        let pieces = (length / step).floor().min(MOST_PIECES);
        let mut distances: Vec<f64> =
            (1..pieces as usize).map(|piece| length * piece as f64 / pieces).collect();
        let near_ends = [step, 2.0 * step].into_iter().filter(|distance| distance + step < length / pieces);
        distances.extend(near_ends.flat_map(|distance| [distance, length - distance]));
        distances.sort_by(|a, b| b.total_cmp(a));
        Some(Stations { side, distances })
    };
    corners.sharp_sides().filter_map(along).collect()
}

/// Of those that were tried, the ones at which the width changes. `plain` has none, and `trial` has them all.
pub fn needed(tried: Vec<Stations>, plain: &Corners, trial: &Corners) -> Vec<Stations> {
    let mut width_at = vec![0.0; trial.polygons.positions.len()];
    trial.corners.iter().for_each(|corner| width_at[corner.position as usize] = corner.width);
    let mut inner = width_at[plain.polygons.positions.len()..].iter().copied();
    let of_edge = |Stations { side, distances }: Stations| {
        let ends = [plain.polygons.sides[side].next, side].map(|side| plain.corner(side).position);
        let [end, start] = ends.map(|position| width_at[position as usize]);
        let widths: Vec<f64> =
            [end].into_iter().chain(inner.by_ref().take(distances.len())).chain([start]).collect();
        let before = end_widths(plain, side).into_iter().fold(f64::INFINITY, f64::min);
        let changes = widths.array_windows().map(|[last, own, next]| last != own || own != next);
        let distances =
            distances.into_iter().zip(changes).filter(|(_, changes)| *changes).map(|(at, _)| at).collect();
        widths.iter().any(|&width| width > LEAST_GAIN * before).then_some(Stations { side, distances })
    };
    tried.into_iter().filter_map(of_edge).collect()
}
