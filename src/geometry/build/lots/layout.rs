//! Dividing a whole block.

use super::lot::{Layout, Lot};
use super::neighbours;
use super::ring::Ring;
use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::skeleton::Wavefront;
use crate::geometry::{Region, Result};

/// Where a street gives way to another side by a gentler turn, in radians, its last lot ends square to the street.
const SQUARE_END: f64 = 1.0;

/// The block must have no collinear points.
pub fn lots(block: &Region, layout: &Layout, cancel: &Cancel) -> Result<Vec<Lot>> {
    limits::ITEMS.check((block.perimeter() / layout.width) as usize)?;
    let speeds = layout.fronts.iter().map(|&is_front| f64::from(u8::from(is_front)));
    let mut front = Wavefront::new(block, false)?.with_speeds(speeds).with_square_ends(SQUARE_END);
    front.advance(layout.depth, cancel)?;
    front.start_new_faces(layout.depth);
    let mut lots = Vec::new();
    let mut first_side = 0;
    for ring in &block.rings {
        let mut row = Ring::new(ring, first_side).lots(&front, layout, block.plane, cancel)?;
        if layout.joins_slivers {
            neighbours::join_slivers(&mut row, layout, cancel)?;
        }
        neighbours::find_sides(&mut row);
        lots.append(&mut row);
        first_side += ring.len();
    }
    Ok(lots)
}
