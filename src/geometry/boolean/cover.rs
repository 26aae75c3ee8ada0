//! How much of a region has solids just in front of it.

use super::operand::Operand;
use super::operation::Operation;
use super::regions::combine_regions;
use super::section::slice_between;
use crate::geometry::triangle::{cross, overlaps};
use crate::geometry::{Bounds, FLUSH, Region, Result, SURVEY};
use glam::DAffine3;

/// Clear of faces that are flush with the region.
const JUST_IN_FRONT: f64 = 4.0 * FLUSH;

/// What can be told of one solid without cutting it.
pub enum Cover {
    Nothing,
    Everything,
    /// It must be cut, so far in front of the region.
    Partly(f64),
}

/// `solid` is placed in the region's frame, and `extent` is the region's own.
pub fn cover_by(solid: &Operand, region: &Region, extent: &Bounds) -> Cover {
    let facing = region.plane.facing();
    let nearest = JUST_IN_FRONT + solid.mesh.tolerance;
    let inset = (1.0 - facing) * FLUSH;
    let slab =
        Bounds { min: extent.min + inset + facing * nearest, max: extent.max - inset + facing * SURVEY };
    if !solid.reach().touches(&slab) {
        return Cover::Nothing;
    }
    let mut depth = None;
    for triangle in solid.triangles_where(|bounds| bounds.touches(&slab)) {
        let corners = solid.mesh.corners(triangle).map(|corner| solid.point(corner));
        if overlaps(corners, &slab) {
            // A parallel face that is no further off than a survey can tell was meant to be flush.
            let is_parallel = cross(corners).normalize_or_zero().dot(facing).abs() > 0.999;
            let wanted = if is_parallel { SURVEY } else { nearest };
            depth = Some(wanted.max(depth.unwrap_or(0.0)));
        }
    }
    match depth {
        Some(depth) => Cover::Partly(depth),
        None if solid.mesh.contains(solid.matrix.inverse().transform_point3(slab.centre())) => {
            Cover::Everything
        }
        None => Cover::Nothing,
    }
}

/// The share of the region's area that lies in any of the solids, each cut at its depth.
pub fn covered_share(region: &Region, solids: &[(Operand, f64)]) -> Result<f64> {
    let mut regions = vec![region.clone()];
    let [min, max] = region.extent();
    let strip = [min.x - SURVEY, max.x + SURVEY];
    for (solid, depth) in solids {
        let matrix = DAffine3::from_translation(region.plane.facing() * -depth) * solid.matrix;
        regions.extend(slice_between(&Operand { matrix, ..*solid }, region.plane, strip)?);
    }
    let covered = combine_regions(&regions, Operation::Intersect)?;
    Ok(covered.map_or(0.0, |covered| covered.area() / region.area()))
}
