//! Cutting a large operand down to the part that a small one can reach, at the cost of that part alone.

use super::general;
use crate::base::cancel::Cancel;
use crate::geometry::boolean::Operand;
use crate::geometry::mesh::cuboid;
use crate::geometry::triangle::overlaps;
use crate::geometry::{Bounds, Closure, Mesh, Result};
use glam::{DAffine3, DVec3};

/// How far the cuts stay from the small operand. It is odd, so that they seldom meet a face or a corner.
const MARGIN: f64 = 0.013_708_9;

/// The part of `large` around `small`, in the working frame and with the result's slots, if that spares work.
pub fn cropped(large: &Operand, small: &Operand, cancel: &Cancel) -> Result<Option<Mesh>> {
    let count = large.mesh.triangles.len();
    let window = small.reach().grown(MARGIN);
    let whole = large.reach();
    if !large.is_large() || count < 4 * small.mesh.triangles.len() || !window.touches(&whole) {
        return Ok(None);
    }
    // A ray that is cast from the window to learn whether it is inside takes the shortest way out.
    let gaps = [whole.max - window.max, window.min - whole.min];
    let side = usize::from(gaps[1].min_element() < gaps[0].min_element());
    let way_out = DVec3::AXES[gaps[side].min_position()] * [1.0, -1.0][side];
    let outside = way_out * gaps[side].min_element().max(0.0);
    let corridor =
        window.union(Bounds { min: window.min + outside, max: window.max + outside }).grown(MARGIN);

    let mut near = large.triangles_where(|bounds| bounds.touches(&corridor));
    near.retain(|&triangle| {
        overlaps(large.mesh.corners(triangle).map(|corner| large.point(corner)), &corridor)
    });
    if 4 * near.len() > count {
        return Ok(None);
    }
    let block = cuboid(window.size());
    let block = Operand { matrix: DAffine3::from_translation(window.centre()), ..Operand::plain(&block) };
    let excerpt =
        Mesh { is_mapped: large.mesh.is_mapped, ..large.mesh.excerpt(&near).finish(Closure::Sheet) };
    let mut part =
        general::intersect_with_excerpt([block, Operand { mesh: &excerpt, ..*large }], way_out, cancel)?;
    part.tolerance = large.mesh.tolerance;
    Ok(Some(part))
}
