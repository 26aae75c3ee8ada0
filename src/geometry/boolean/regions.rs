//! Booleans of regions in one plane.

use super::Operation;
use crate::geometry::Region;
use crate::geometry::planar::overlay::Overlay;

/// The regions must be given in the first one's (u, v). `None` if nothing is left.
pub fn combine_regions(regions: &[Region], operation: Operation) -> Option<Region> {
    let mut overlay = Overlay::default();
    for (index, region) in regions.iter().enumerate() {
        region.rings.iter().for_each(|ring| overlay.add_ring(u32::from(index > 0), ring));
    }
    overlay.node();
    let rings = overlay.outline(|cover| operation.keeps(cover.winding(0) > 0, cover.winding(1) > 0));
    Region::from_outline(regions.first()?.plane, rings)
}
