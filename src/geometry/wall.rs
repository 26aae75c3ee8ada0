//! Upright walls along outlines and paths.

use super::boolean::{Operation, combine_regions};
use super::planar::overlay::Overlay;
use super::{FLUSH, GeometryError, Mesh, Path, Plane, Region, Result, extrude::extrude, skeleton, sweep};
use crate::base::cancel::Cancel;
use glam::DVec2;

/// In wall thicknesses: the tip of a corner of about 10°.
const LONGEST_MITRE: f64 = 11.5;

/// The strip between two offsets of a region, the lesser first.
pub fn band(region: &Region, [inner, outer]: [f64; 2], cancel: &Cancel) -> Result<Option<Region>> {
    let Some(outer) = skeleton::offset(region, outer, cancel)? else { return Ok(None) };
    Ok(match skeleton::offset(region, inner, cancel)? {
        Some(inner) => combine_regions(&[outer, inner], Operation::Subtract),
        None => Some(outer),
    })
}

/// `faces` are how far to the left of the path the wall's two faces lie, the lesser first. On a slope the
/// wall rises with the path and stays plumb.
pub fn along(path: &Path, faces: [f64; 2], height: f64, cancel: &Cancel) -> Result<Mesh> {
    let (lefts, floor) = (lefts(path)?, path.points[0].y);
    let mitres: Vec<Option<DVec2>> =
        (0..path.points.len()).map(|index| mitre(&lefts, index, path.closed)).collect();
    if path.points.iter().all(|point| (point.y - floor).abs() < FLUSH) {
        return Ok(extrude(&footprint(path, &lefts, &mitres, faces)?, floor, floor + height));
    }
    let mitres = (0..).zip(mitres).map(|(index, mitre)| mitre.ok_or(GeometryError::PathReverses(index)));
    let corners = [(faces[0], 0.0), (faces[1], 0.0), (faces[1], height), (faces[0], height)];
    let section = Region { plane: Plane::Wall, rings: vec![corners.map(DVec2::from).into()] };
    sweep::plumb(path, &mitres.collect::<Result<Vec<_>>>()?, &sweep::Profile::of_region(&section), cancel)
}

/// Of a level wall. Stretches that overlap simply merge, and those that double back end square.
fn footprint(path: &Path, lefts: &[DVec2], mitres: &[Option<DVec2>], faces: [f64; 2]) -> Result<Region> {
    let count = path.points.len();
    let stretch = |from: usize, squared: [bool; 2]| {
        [(0, 1), (1, 1), (1, 0), (0, 0)].map(|(end, face)| {
            let point = (from + end) % count;
            let mitre = mitres[point].filter(|mitre| !squared[end] && mitre.length() < LONGEST_MITRE);
            Plane::Plan.project(path.points[point]) + mitre.unwrap_or(lefts[from]) * faces[face]
        })
    };
    // Such a stretch is too short to fill its half of a mitre, so its neighbours run on to the corner.
    let is_overrun = |from: usize| {
        lefts.get(from).is_some_and(|left| {
            let [a, b, c, d] = stretch(from, [false; 2]);
            (b - a).dot(left.perp()).min((c - d).dot(left.perp())) < 0.0
        })
    };
    let mut overlay = Overlay::default();
    for from in 0..lefts.len() {
        overlay.add_ring(2 * from as u32, &stretch(from, [false; 2]));
        let squared = [from + count - 1, from + 1].map(|neighbour| is_overrun(neighbour % count));
        if squared != [false; 2] && !is_overrun(from) {
            overlay.add_ring(2 * from as u32 + 1, &stretch(from, squared));
        }
    }
    overlay.node();
    let outline = overlay.outline(|cover| cover.layers().any(|layer| cover.winding(layer) > 0));
    Region::from_outline(Plane::Plan, outline).ok_or(GeometryError::NoArea)
}

/// For each segment, the step in plan that leads one metre to its left.
fn lefts(path: &Path) -> Result<Vec<DVec2>> {
    let left = |(index, [from, to]): (usize, [_; 2])| {
        let run = Plane::Plan.project(to - from);
        if run.length() < FLUSH {
            Err(GeometryError::PathIsPlumb(index))
        } else {
            Ok(-run.normalize().perp())
        }
    };
    path.segments().enumerate().map(left).collect()
}

/// The step from a point that leads one metre to the left of both its segments, unless they double back.
fn mitre(lefts: &[DVec2], index: usize, closed: bool) -> Option<DVec2> {
    let before = index.checked_sub(1).unwrap_or(if closed { lefts.len() - 1 } else { 0 });
    let sum = lefts[before] + lefts[index.min(lefts.len() - 1)];
    (sum.length() >= 1e-4).then(|| sum * 2.0 / sum.length_squared())
}
