//! Solids cut by a plane.

use super::operand::{INHERITED_SLOT, Operand};
use super::operation::Operation;
use super::routes::{Combined, Method, combine};
use crate::base::cancel::Cancel;
use crate::geometry::mesh::cuboid;
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::{Bounds, FLUSH, Plane, Region, Result, face_axes, planar};
use glam::{DAffine3, DMat3, DVec2, DVec3};
use smallvec::{SmallVec, smallvec};

/// Where a plane through the working frame's origin meets a solid, faces that lie in it included.
pub fn slice(solid: &Operand, plane: Plane) -> Result<Option<Region>> {
    slice_between(solid, plane, [f64::NEG_INFINITY, f64::INFINITY])
}

/// The part of a [`slice()`] between two values of X. It costs only as much as lies there.
pub fn slice_between(solid: &Operand, plane: Plane, [left, right]: [f64; 2]) -> Result<Option<Region>> {
    let is_met = |bounds: &Bounds| {
        let is_in_strip = bounds.min.x <= right + FLUSH && bounds.max.x >= left - FLUSH;
        is_in_strip && bounds.min.dot(plane.facing()) <= FLUSH && bounds.max.dot(plane.facing()) >= -FLUSH
    };
    let height =
        |point: DVec3| Some(point.dot(plane.facing())).filter(|height| height.abs() >= FLUSH).unwrap_or(0.0);
    let mut overlay = Overlay::default();
    for triangle in solid.triangles_where(is_met) {
        let corners = solid.mesh.corners(triangle).map(|position| solid.point(position));
        // Two sections: just above the plane, and just below it.
        for (layer, is_over) in [(0, (|height| height > 0.0) as fn(f64) -> bool), (1, |height| height >= 0.0)]
        {
            let mut ends = [None; 2];
            for [from, to] in planar::around(&corners) {
                let is_rising = is_over(height(to));
                if is_over(height(from)) != is_rising {
                    // Both triangles on an edge must find the very same point.
                    let [low, high] = if is_rising { [from, to] } else { [to, from] };
                    let share = height(low) / (height(low) - height(high));
                    ends[usize::from(is_rising)] = Some(plane.project(low.lerp(high, share)));
                }
            }
            if let [Some(from), Some(to)] = ends {
                for &ends in within_strip([from, to], [left, right]).array_windows::<2>() {
                    overlay.add(layer, ends, [[0, 1]]);
                }
            }
        }
    }
    overlay.node()?;
    Ok(Region::from_outline(plane, overlay.outline(|cover| cover.layers().next().is_some())))
}

/// The part of a segment that lies in a strip. Where it is cut off, it goes on along the strip's side to the level of the
/// origin, where all such ends meet and close their outlines.
fn within_strip([from, to]: [DVec2; 2], [left, right]: [f64; 2]) -> SmallVec<[DVec2; 4]> {
    if from.x.max(to.x) < left || from.x.min(to.x) > right {
        return SmallVec::new();
    }
    let inward = |end: DVec2| -> SmallVec<[DVec2; 2]> {
        let x = end.x.clamp(left, right);
        if x == end.x {
            return smallvec![end];
        }
        smallvec![DVec2::new(x, 0.0), from.lerp(to, (x - from.x) / (to.x - from.x)).with_x(x)]
    };
    inward(from).into_iter().chain(inward(to).into_iter().rev()).collect()
}

/// The part of a solid behind the plane `normal · x = offset`. The cut takes the solid's paint.
pub fn trim(solid: &Operand, normal: DVec3, offset: f64, cancel: &Cancel) -> Result<Combined> {
    let [right, up] = face_axes(normal);
    let axes = DMat3::from_cols(right, up, normal);
    let mut kept = Bounds::of(solid.points().map(|point| axes.transpose() * point));
    kept = kept.grown(kept.size().max_element() / 100.0 + 100.0 * FLUSH);
    kept.max.z = offset.min(kept.max.z);
    kept.min.z = kept.min.z.min(kept.max.z - 1.0);
    let block = cuboid(kept.size());
    let matrix = DAffine3::from_mat3_translation(axes, axes * kept.centre());
    combine(
        &[*solid, Operand { mesh: &block, matrix, slots: &[INHERITED_SLOT] }],
        Operation::Intersect,
        Method::Auto,
        cancel,
    )
}
