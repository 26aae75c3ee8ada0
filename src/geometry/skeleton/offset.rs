//! Mitred offsets: the front at one moment.

use super::wavefront::Wavefront;
use crate::base::cancel::Cancel;
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::triangle::to_segment_squared;
use crate::geometry::{Bounds, Bvh, FLUSH, Region, Result};
use glam::DVec2;

/// A region grown by a distance, or shrunk by a negative one, with mitred corners. `None` if nothing is left.
pub fn offset(region: &Region, distance: f64, cancel: &Cancel) -> Result<Option<Region>> {
    let distances = vec![distance; region.points().count()];
    Ok(offset_sides(region, &distances, f64::INFINITY, cancel)?.map(|moved| moved.region))
}

/// As [`offset`], with a distance for each side. Those that go inward go first. A corner is cut off where it would
/// reach further than `mitre_limit` times the distance.
pub fn offset_sides(
    region: &Region,
    distances: &[f64],
    mitre_limit: f64,
    cancel: &Cancel,
) -> Result<Option<Moved>> {
    let mut moved: Option<Moved> = None;
    for way in [-1.0, 1.0] {
        let time = distances.iter().fold(0.0, |most, distance| (way * distance).max(most));
        if time < FLUSH {
            continue;
        }
        let sources = moved.as_ref().map_or_else(|| (0..distances.len()).map(Some).collect(), Moved::sources);
        let start = moved.as_ref().map_or(region, |moved| &moved.region);
        let speed =
            |source: &Option<usize>| source.map_or(0.0, |side| (way * distances[side] / time).max(0.0));
        let front = Wavefront::new(start, way > 0.0)?.with_speeds(sources.iter().map(speed)).with_steps();
        let mut front = front.with_mitre_limit(mitre_limit);
        front.advance(time, cancel)?;
        let Some(next) = Moved::of(&front, time, &sources, way > 0.0, region)? else { return Ok(None) };
        moved = Some(next);
    }
    let unmoved = || Moved { region: region.clone(), pieces: region.sides().zip((0..).map(Some)).collect() };
    Ok(Some(moved.unwrap_or_else(unmoved)))
}

/// A region whose sides move inward by these negative distances. One that meets a still side at a wide angle ends square.
pub fn inset_sides(region: &Region, distances: &[f64], cancel: &Cancel) -> Result<Option<Region>> {
    /// In radians.
    const SLIGHT_TURN: f64 = 0.35;
    let time = distances.iter().fold(FLUSH, |most, distance| (-distance).max(most));
    let speeds = distances.iter().map(|distance| -distance / time);
    let mut front =
        Wavefront::new(region, false)?.with_speeds(speeds).with_square_ends(SLIGHT_TURN).with_steps();
    front.advance(time, cancel)?;
    let sources: Vec<Option<usize>> = (0..distances.len()).map(Some).collect();
    Ok(Moved::of(&front, time, &sources, false, region)?.map(|moved| moved.region))
}

/// An offset region that knows where its sides came from.
pub struct Moved {
    pub region: Region,
    /// Of the front, each with its side of the first region.
    pieces: Vec<([DVec2; 2], Option<usize>)>,
}

impl Moved {
    fn of(
        front: &Wavefront,
        time: f64,
        sources: &[Option<usize>],
        is_outward: bool,
        first: &Region,
    ) -> Result<Option<Self>> {
        let mut pieces = Vec::with_capacity(front.corners.len());
        let mut rings = Vec::new();
        let mut is_traced = vec![false; front.corners.len()];
        let mut runs_forward = true;
        for mut index in front.alive() {
            let first = pieces.len();
            while !std::mem::replace(&mut is_traced[index], true) {
                let corner = &front.corners[index];
                let face = &front.faces[corner.faces[1]];
                let [from, to] = [corner.at(time), front.corners[corner.next].at(time)];
                runs_forward &= (to - from).dot(face.direction) > 0.0;
                pieces.push((
                    [from + front.centre, to + front.centre],
                    face.side.and_then(|side| sources[side]),
                ));
                index = corner.next;
            }
            if pieces.len() > first {
                let mut ring: Vec<DVec2> = pieces[first..].iter().map(|(ends, _)| ends[0]).collect();
                if is_outward {
                    ring[1..].reverse();
                }
                rings.push(ring);
            }
        }
        // Rounding may leave the front touching itself, or with a twist in it.
        let mut overlay = Overlay::default();
        rings.iter().for_each(|ring| overlay.add_ring(0, ring));
        if overlay.node()?.touched || !runs_forward {
            rings = overlay.outline(|cover| cover.winding(0) > 0);
        }
        // Each ring starts beside the region's first point, so that sides keep their numbers.
        for ring in &mut rings {
            let gaps = ring.iter().map(|point| point.distance(first.rings[0][0])).enumerate();
            let start = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
            ring.rotate_left(start);
        }
        Ok(Region::from_outline(first.plane, rings).map(|region| Self { region, pieces }))
    }

    /// For each of its sides, the side of the first region that has moved there. A bevel has none.
    pub fn sources(&self) -> Vec<Option<usize>> {
        let tree = Bvh::new(self.pieces.iter().map(|piece| Bounds::of_flat(piece.0)));
        let source = |[from, to]: [DVec2; 2]| {
            let middle = from.midpoint(to).extend(0.0);
            let mut nearest = (f64::INFINITY, None);
            tree.nearest(middle, f64::INFINITY, |index| {
                let (ends, source) = self.pieces[index];
                let gap = to_segment_squared(middle, ends.map(|end| end.extend(0.0)));
                if gap < nearest.0 {
                    nearest = (gap, source);
                }
                gap
            });
            nearest.1
        };
        self.region.sides().map(source).collect()
    }
}
