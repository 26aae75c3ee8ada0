//! Solids cut by a plane.

use super::operand::{INHERITED_SLOT, Operand};
use super::operation::Operation;
use super::routes::{Combined, Method, combine};
use crate::base::cancel::Cancel;
use crate::geometry::mesh::cuboid;
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::{Bounds, FLUSH, Plane, Region, Result, face_axes, planar};
use glam::{DAffine3, DMat3, DVec3};

/// Where a plane through the working frame's origin meets a solid, faces that lie in it included.
pub fn slice(solid: &Operand, plane: Plane) -> Result<Option<Region>> {
    let is_met =
        |bounds: &Bounds| bounds.min.dot(plane.facing()) <= FLUSH && bounds.max.dot(plane.facing()) >= -FLUSH;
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
                let start = height(from);
                let end = height(to);
                if is_over(start) != is_over(end) {
                    ends[usize::from(is_over(end))] =
                        Some(plane.project(from.lerp(to, start / (start - end))));
                }
            }
            if let [Some(from), Some(to)] = ends {
                overlay.add(layer, [from, to], [[0, 1]]);
            }
        }
    }
    overlay.node()?;
    Ok(Region::from_outline(plane, overlay.outline(|cover| cover.layers().next().is_some())))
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
