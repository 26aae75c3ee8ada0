//! Mitred offsets: the front at one moment.

use super::wavefront::Wavefront;
use crate::base::cancel::Cancel;
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::triangle::to_segment_squared;
use crate::geometry::{Bounds, Bvh, FLUSH, Region, Result};
use glam::{DVec2, DVec3};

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
    let sides = region.sides().enumerate().map(|(side, ends)| (ends.map(|end| end.extend(0.0)), Some(side)));
    let mut moved = Moved { region: region.clone(), pieces: sides.collect() };
    let mut has_moved = false;
    for way in [-1.0, 1.0] {
        let time = distances.iter().fold(0.0, |most, distance| (way * distance).max(most));
        if time < FLUSH {
            continue;
        }
        let sources = if has_moved { moved.sources() } else { (0..distances.len()).map(Some).collect() };
        let speed =
            |source: &Option<usize>| source.map_or(0.0, |side| (way * distances[side] / time).max(0.0));
        let front =
            Wavefront::new(&moved.region, way > 0.0)?.with_speeds(sources.iter().map(speed)).with_steps();
        let mut front = front.with_mitre_limit(mitre_limit);
        front.advance(time, cancel)?;
        let Some(next) = Moved::of(&front, time, &sources, way > 0.0, region)? else { return Ok(None) };
        moved = next;
        has_moved = true;
    }
    Ok(Some(moved))
}

/// An offset region that knows where its sides came from.
pub struct Moved {
    pub region: Region,
    /// Of the front, each with its side of the first region.
    pieces: Vec<([DVec3; 2], Option<usize>)>,
}

impl Moved {
    fn of(
        front: &Wavefront,
        time: f64,
        sources: &[Option<usize>],
        is_outward: bool,
        first: &Region,
    ) -> Result<Option<Self>> {
        let mut overlay = Overlay::default();
        let mut pieces = Vec::new();
        for corner in front.alive().into_iter().map(|index| &front.corners[index]) {
            let ends = [corner, &front.corners[corner.next]].map(|end| end.at(time) + front.centre);
            overlay.add(0, ends, [if is_outward { [1, 0] } else { [0, 1] }]);
            pieces.push((
                ends.map(|end| end.extend(0.0)),
                front.faces[corner.faces[1]].side.and_then(|side| sources[side]),
            ));
        }
        overlay.node()?;
        let mut rings = overlay.outline(|cover| cover.winding(0) > 0);
        // Each ring starts beside the region's first point, so that sides keep their numbers.
        for ring in &mut rings {
            let gap = |index: &usize| ring[*index].distance(first.rings[0][0]);
            let start = (0..ring.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
            ring.rotate_left(start);
        }
        Ok(Region::from_outline(first.plane, rings).map(|region| Self { region, pieces }))
    }

    /// For each of its sides, the side of the first region that has moved there. A bevel has none.
    pub fn sources(&self) -> Vec<Option<usize>> {
        let tree = Bvh::new(self.pieces.iter().map(|piece| Bounds::of(piece.0)));
        let source = |[from, to]: [DVec2; 2]| {
            let middle = from.midpoint(to).extend(0.0);
            let mut nearest = (f64::INFINITY, None);
            tree.nearest(middle, f64::INFINITY, |index| {
                let (ends, source) = self.pieces[index];
                let gap = to_segment_squared(middle, ends);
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
