//! Upright walls along outlines and paths.

use super::boolean::{Operation, combine_regions};
use super::planar::overlay::Overlay;
use super::{FLUSH, GeometryError, Mesh, Path, Plane, Region, Result, extrude::extrude, skeleton, sweep};
use crate::base::cancel::Cancel;
use glam::DVec2;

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
    let mitres = mitres(path)?;
    let floor = path.points[0].y;
    if path.points.iter().any(|point| (point.y - floor).abs() >= FLUSH) {
        let corners = [(faces[0], 0.0), (faces[1], 0.0), (faces[1], height), (faces[0], height)];
        let section = Region { plane: Plane::Wall, rings: vec![corners.map(DVec2::from).into()] };
        return sweep::plumb(path, &mitres, &sweep::Profile::of_region(&section), cancel);
    }
    // In plan, stretches that overlap simply merge.
    let at =
        |index: usize, face: usize| Plane::Plan.project(path.points[index]) + mitres[index] * faces[face];
    let mut overlay = Overlay::default();
    for from in 0..path.segments().count() {
        let to = (from + 1) % path.points.len();
        overlay.add_ring(from as u32, &[at(from, 1), at(to, 1), at(to, 0), at(from, 0)]);
    }
    overlay.node();
    let outline = overlay.outline(|cover| cover.layers().any(|layer| cover.winding(layer) > 0));
    Ok(extrude(
        &Region::from_outline(Plane::Plan, outline).ok_or(GeometryError::NoArea)?,
        floor,
        floor + height,
    ))
}

/// At each point, the step in plan that leads one metre to the left of both its segments.
fn mitres(path: &Path) -> Result<Vec<DVec2>> {
    let left = |(index, [from, to]): (usize, [_; 2])| {
        let run = Plane::Plan.project(to - from);
        if run.length() < FLUSH {
            Err(GeometryError::PathIsPlumb(index))
        } else {
            Ok(-run.normalize().perp())
        }
    };
    let lefts = path.segments().enumerate().map(left).collect::<Result<Vec<DVec2>>>()?;
    let mitre = |index: usize| {
        let before = index.checked_sub(1).unwrap_or(if path.closed { lefts.len() - 1 } else { 0 });
        let sum = lefts[before] + lefts[index.min(lefts.len() - 1)];
        if sum.length() < 1e-4 {
            Err(GeometryError::PathReverses(index))
        } else {
            Ok(sum * 2.0 / sum.length_squared())
        }
    };
    (0..path.points.len()).map(mitre).collect()
}
