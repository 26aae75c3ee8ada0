//! Booleans of regions in one plane.

use super::operation::Operation;
use crate::geometry::planar::{Edge, overlay::Overlay};
use crate::geometry::{Plane, Region, Result};
use glam::DVec2;

/// The regions must be given in the first one's (u, v). `None` if nothing is left.
pub fn combine_regions(regions: &[Region], operation: Operation) -> Result<Option<Region>> {
    let Some(first) = regions.first() else { return Ok(None) };
    combine_figures(first.plane, regions.iter().map(Region::loose_figure), operation)
}

/// As [`combine_regions`], for figures such as an excerpt of a region.
pub fn combine_figures(
    plane: Plane,
    figures: impl IntoIterator<Item = (Vec<DVec2>, Vec<Edge>)>,
    operation: Operation,
) -> Result<Option<Region>> {
    let figures = Vec::from_iter(figures);
    let mut overlay = Overlay::with_room(figures.iter().map(|(_, edges)| edges.len()).sum());
    for (index, (points, edges)) in figures.into_iter().enumerate() {
        overlay.add(u32::from(index > 0), points, edges);
    }
    overlay.node()?;
    let rings = overlay.outline(|cover| operation.keeps(cover.winding(0) > 0, cover.winding(1) > 0));
    Ok(Region::from_outline(plane, rings))
}
