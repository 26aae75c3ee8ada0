//! Plans from plans: offsets and lots.

use super::chosen::Panels;
use super::parts::{self, Part, Parts};
use super::{landmarks, operands};
use crate::base::digest::Digest;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::build::lots::{self, Layout, Lot};
use crate::geometry::build::wall;
use crate::geometry::{Bounds, FLUSH, Path, Plane, Region, skeleton};
use crate::node::{Context, Dice, Result, SidePanels, Spec, node};
use crate::shape::{Geometry, Item, Scalar, Tags, quantised};
use glam::{DAffine3, DVec2, DVec3};

pub fn specs() -> Vec<Spec> {
    vec![
        OffsetInputs::spec("Buildings").reviewed_by(|cx| Panels::of_review(cx).review(cx)),
        LotsInputs::spec("Buildings"),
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
    let [moved, band] = cx.remember(&(&shapes.geometry, &own), |_| {
        let of_side = |side: usize| own.get(side).copied().flatten().unwrap_or(distance);
        let distances: Vec<f64> = (0..region.points().count()).map(of_side).collect();
        let moved =
            skeleton::offset_sides(&region, &distances, mitre_limit, cancel)?.map(|moved| moved.region);
        let band = band_between(&region, moved.as_ref(), &distances)?;
        Ok([moved, band].map(Geometry::from))
    })?;
    operands::emit_pieces(cx, OffsetOutput::Shapes, shapes, &moved)?;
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

node! {
    /// Lots along the outline of each block. They share out the strip within `depth` of it. Each has its frame on its
    /// street front, with +Z to the street, and is tagged `frontage` and `corner`.
    Each "lots" ["parcels", "plots", "subdivide", "perimeter block"] => lots;
    struct LotsInputs<'a> {
        /// Plan regions.
        shapes: &'a Item = shapes(),
        /// Along the street, as near to this as fits.
        width: f64 = size(15.0),
        /// Back from the street.
        depth: f64 = size(12.0),
        /// How unequal the widths are.
        jitter: f64 = share(0.0),
        /// Another number gives other widths. Each block draws its own.
        seed: Dice = seed().only_with("jitter"),
        /// First takes out the points that a survey has left within 1 cm of a straight side.
        straighten: bool = flag(true).rare(),
    }
    outputs LotsOutput {
        /// The lots, in order round the block.
        Shapes: Shapes,
        /// What is left within them.
        Court: Shapes,
    }
}

fn lots(cx: &mut Context, inputs: LotsInputs) -> Result {
    let LotsInputs { shapes, width, depth, jitter, seed, straighten } = inputs;
    let shapes = &*operands::straight(cx, shapes, straighten)?;
    let block = operands::plan("shapes", shapes)?;
    let cancel = cx.cancel();
    let goes_by_position = shapes.seed.is_of_format_1();
    let lots =
        Parts::remembered(cx, &(&shapes.geometry, (jitter > 0.0).then_some(seed), goes_by_position), || {
            let outline = block.without_collinear_points()?;
            let streets: Vec<[DVec2; 2]> = outline.sides().collect();
            let chance = &|street: usize, cut: usize| {
                if goes_by_position {
                    return Digest::of(&(seed, street, cut)).share();
                }
                let bounds = Bounds::of(streets[street].map(|end| Plane::Plan.lift(end))).grown(width);
                Digest::of(&(seed, landmarks::of_bounds(bounds), cut)).share()
            };
            let lots = lots::lots(&outline, &Layout { width, depth, jitter, chance }, cancel)?;
            let keys = landmarks::distinct(
                lots.iter().map(|lot| landmarks::of_region(&lot.region, &DAffine3::IDENTITY)),
            );
            lots.iter()
                .zip(keys)
                .map(|(lot, key)| Ok(Part { key: (!goes_by_position).then_some(key), ..on_its_front(lot)? }))
                .collect()
        })?;
    lots.emit(cx, LotsOutput::Shapes, shapes, &shapes.frame)?;
    let court: Geometry =
        cx.remember(&("court", &shapes.geometry), |_| Ok(skeleton::offset(&block, -depth, cancel)?.into()))?;
    operands::emit_pieces(cx, LotsOutput::Court, shapes, &court)
}

fn on_its_front(lot: &Lot) -> Result<Part> {
    let [from, to] = lot.front;
    let right = Plane::Plan.lift(from - to).normalize();
    let origin = Plane::Plan.lift(from.midpoint(to));
    let frame = DAffine3::from_cols(right, DVec3::Y, right.cross(DVec3::Y), origin);
    let region = lot.region.mapped(|point| {
        Plane::Plan.project(frame.matrix3.transpose() * (Plane::Plan.lift(point) - origin))
    })?;
    let tags = Tags::from([("frontage", quantised(lot.frontage).into()), ("corner", lot.is_corner.into())]);
    Ok(Part { geometry: parts::about(&region, DVec2::ZERO), frame, tags, ..Part::default() })
}
