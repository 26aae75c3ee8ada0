//! Offsets of plans and paths.

use super::chosen::Panels;
use super::operands;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::build::wall;
use crate::geometry::{FLUSH, Path, Region, skeleton};
use crate::node::{Context, Result, SidePanels, Spec, node};
use crate::shape::{Geometry, Item, Scalar};
use glam::{DAffine3, DVec3};

pub fn specs() -> Vec<Spec> {
    vec![
        OffsetInputs::spec("Buildings")
            .reviewed_by(|cx| Panels::of_review(cx).review(cx))
            .with_outputs_on_demand(),
    ]
}

node! {
    /// Grows or shrinks each region, with mitred corners. There is one item for each piece that is left.
    Each "offset" ["inset", "outset", "setback", "buffer"] => offset;
    struct OffsetInputs<'a> {
        /// Regions, or open paths, which move to their left as seen from above.
        shapes: &'a Item = shapes(),
        /// Panels, from `sides` or `faces`, on the sides of a plan that move by a distance of their own.
        sides: SidePanels<'a> = optional_shapes(),
        /// Negative shrinks.
        distance: f64 = distance(-0.3).handled_as(Handle::Offset),
        /// Worked out for each panel.
        side_distance: &'a [Scalar] = distance(0.0).for_each_of("sides").only_with("sides"),
        /// A sharp corner is cut off at so many times the distance.
        mitre_limit: Option<f64> = mitre_limit(),
    }
    outputs OffsetOutput {
        /// The new regions or paths.
        Shapes: Shapes,
        /// The strip between the old outline and the new.
        Band: Shapes,
    }
}

fn offset(cx: &mut Context, inputs: OffsetInputs) -> Result {
    let OffsetInputs { shapes, sides, distance, side_distance, mitre_limit } = inputs;
    let mitre_limit = mitre_limit.unwrap_or(f64::INFINITY);
    if let Geometry::Path(path) = &shapes.geometry
        && !path.closed
    {
        return offset_path(cx, shapes, path, distance, mitre_limit);
    }
    let mut region = operands::region("shapes", shapes)?;
    let mut own = Vec::new();
    if !sides.shapes().is_empty() {
        let outline = region.without_collinear_points()?;
        own = Panels(sides).values_by_side(shapes, &outline, side_distance)?;
        if !own.is_empty() {
            *region.to_mut() = outline;
        }
    }
    let cancel = cx.cancel();
    let of_side = |side: usize| own.get(side).copied().flatten().unwrap_or(distance);
    let distances = || (0..region.points().count()).map(of_side).collect::<Vec<f64>>();
    let moved: Geometry = cx.remember(&(&shapes.geometry, &own), |_| {
        Ok(skeleton::offset_sides(&region, &distances(), mitre_limit, cancel)?
            .map(|moved| moved.region)
            .into())
    })?;
    operands::emit_pieces(cx, OffsetOutput::Shapes, shapes, &moved)?;
    if !cx.is_wanted(OffsetOutput::Band) {
        return Ok(());
    }
    let band: Geometry = cx.remember(&("band", &shapes.geometry, &own), |_| {
        Ok(band_between(&region, moved.region(), &distances())?.into())
    })?;
    operands::emit_pieces(cx, OffsetOutput::Band, shapes, &band)
}

/// What is in just one of the two.
fn band_between(old: &Region, new: Option<&Region>, distances: &[f64]) -> Result<Option<Region>> {
    let less = |a: Option<&Region>, b: Option<&Region>| match a {
        Some(a) => {
            combine_regions(&[a].into_iter().chain(b).cloned().collect::<Vec<_>>(), Operation::Subtract)
        }
        None => Ok(None),
    };
    let mut parts = Vec::new();
    if distances.iter().any(|&distance| distance < 0.0) {
        parts.extend(less(Some(old), new)?);
    }
    if distances.iter().any(|&distance| distance > 0.0) {
        parts.extend(less(new, Some(old))?);
    }
    Ok(if parts.len() < 2 { parts.pop() } else { combine_regions(&parts, Operation::Union)? })
}

fn offset_path(cx: &mut Context, item: &Item, path: &Path, distance: f64, mitre_limit: f64) -> Result {
    let [moved, band] = cx.remember(&item.geometry, |_| {
        let faces = [distance.min(0.0), distance.max(0.0)];
        let band =
            (distance.abs() >= 2.0 * FLUSH).then(|| wall::footprint(path, faces, mitre_limit)).transpose()?;
        Ok([wall::beside(path, distance, mitre_limit)?.into(), Geometry::from(band)])
    })?;
    cx.emit(item.holding(moved))?;
    let frame = item.frame * DAffine3::from_translation(DVec3::Y * path.points[0].y);
    operands::emit_pieces(cx, OffsetOutput::Band, &Item { frame, ..item.clone() }, &band)
}
