//! Plans from plans: offsets, storeys and lots.

use super::parts::{self, Part, Parts};
use super::{chosen, operands};
use crate::base::digest::Digest;
use crate::base::limits;
use crate::geometry::boolean::{self, Operand, Operation, combine_regions};
use crate::geometry::build::lots::{self, Layout, Lot};
use crate::geometry::build::wall;
use crate::geometry::{FLUSH, Mesh, Path, Plane, Region, skeleton};
use crate::node::{Context, NodeError, Result, Spec, node};
use crate::shape::{Geometry, Item, Scalar, Shapes, Tags, quantised};
use glam::{DAffine3, DVec2, DVec3};
use std::ops::Range;

const USUAL_STOREYS: usize = 3;

pub fn specs() -> Vec<Spec> {
    vec![
        OffsetInputs::spec("Buildings").reviewed_by(chosen::review),
        StoreysInputs::spec("Buildings").with_outputs_on_demand(),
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
        sides: &'a Shapes = optional_shapes(),
        /// Negative shrinks.
        distance: f64 = distance(-0.3),
        /// Worked out for each panel.
        side_distance: &'a [Scalar] = distance(0.0).for_each_of("sides").only_with("sides"),
        /// Unless it is 0, a corner is cut off at so many times the distance.
        mitre_limit: f64 = mitre_limit(),
    }
    outputs {
        /// The new regions or paths.
        shapes: Shapes,
        /// The strip between the old outline and the new.
        band: Shapes,
    }
}

fn offset(cx: &mut Context, inputs: OffsetInputs) -> Result {
    let OffsetInputs { shapes, sides, distance, side_distance, mitre_limit } = inputs;
    let mitre_limit = operands::mitre_limit(mitre_limit);
    if let Geometry::Path(path) = &shapes.geometry
        && !path.closed
    {
        return offset_path(cx, shapes, path, distance, mitre_limit);
    }
    let mut region = operands::region("shapes", shapes)?;
    let mut own = Vec::new();
    if !sides.is_empty() {
        let outline = region.without_collinear_points()?;
        own = chosen::values_by_side(shapes, &outline, sides, side_distance)?;
        if !own.is_empty() {
            *region.to_mut() = outline;
        }
    }
    let cancel = cx.cancel();
    let made = cx.remember(&(&shapes.geometry, &own), |_| {
        let of_side = |side: usize| own.get(side).copied().flatten().unwrap_or(distance);
        let distances: Vec<f64> = (0..region.points().count()).map(of_side).collect();
        let moved =
            skeleton::offset_sides(&region, &distances, mitre_limit, cancel)?.map(|moved| moved.region);
        let band = band_between(&region, moved.as_ref(), &distances)?;
        Ok([moved, band].map(Geometry::from))
    })?;
    made.iter()
        .enumerate()
        .try_for_each(|(output, geometry)| operands::emit_pieces(cx, output, shapes, geometry))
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
    operands::emit_pieces(cx, 1, &Item { frame, ..item.clone() }, &band)
}

node! {
    /// The floors of each plan region or solid, as plan regions. Each is tagged `storey` (from 0), `storey_count`,
    /// `storey_height`, and `level`, its height above the lowest.
    Each "storeys" ["floors", "levels", "stories", "stack"] => storeys;
    struct StoreysInputs<'a> {
        /// Plan regions, or solids, which are sliced just above each floor.
        shapes: &'a Item = shapes(),
        /// How many on a region. A solid has as many whole storeys as fit.
        count: usize = count(USUAL_STOREYS),
        /// From one floor to the next.
        height: f64 = size(3.0),
        /// Unless it is 0, the height of the lowest storey.
        first: f64 = size_or_zero(0.0),
    }
    outputs {
        /// The floors.
        shapes: Shapes,
        /// The plan on which the roof stands.
        top: Shapes,
        /// Where a solid steps back: what the next floor leaves of each storey's ceiling, with that floor's tags.
        terraces: Shapes,
    }
}

fn storeys(cx: &mut Context, StoreysInputs { shapes, count, height, first }: StoreysInputs) -> Result {
    let stack = Stack { count, height, first: if first > 0.0 { first } else { height } };
    if let Some(mesh) = shapes.solid() {
        if count != USUAL_STOREYS {
            cx.warn("`count` has no effect on a solid, which has as many storeys as fit");
        }
        return storeys_of_solid(cx, shapes, mesh, stack);
    }
    let plan = operands::plan("shapes", shapes)
        .map_err(|_| NodeError::wrong_item("shapes", "a plan region or a solid", shapes))?;
    let geometry =
        if shapes.geometry.region().is_some() { shapes.geometry.clone() } else { plan.into_owned().into() };
    // The underside of a solid is a plan too, and floors still go up from it.
    let is_upside_down = shapes.frame.y_axis.y < -0.999;
    let base =
        shapes.frame * DAffine3::from_scale(DVec3::ONE.with_y(if is_upside_down { -1.0 } else { 1.0 }));
    cx.announce(count)?;
    for storey in 0..=count {
        let frame = base * DAffine3::from_translation(DVec3::Y * stack.level(storey));
        let floor = shapes.child(storey, geometry.clone(), frame, &stack.tags(storey));
        // The top stays itself when a storey is added.
        let top = || Item { id: shapes.id, identity: shapes.identity, ..floor.clone() };
        if storey < count { cx.emit(floor)? } else { cx.emit_to(1, top())? }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Stack {
    count: usize,
    height: f64,
    first: f64,
}

impl Stack {
    fn level(self, storey: usize) -> f64 {
        storey.checked_sub(1).map_or(0.0, |above| quantised(self.first + self.height * above as f64))
    }

    fn tags(self, storey: usize) -> Tags {
        Tags::from([
            ("storey", storey.into()),
            ("storey_count", self.count.into()),
            ("storey_height", if storey == 0 { self.first } else { self.height }.into()),
            ("level", self.level(storey).into()),
        ])
    }
}

fn storeys_of_solid(cx: &mut Context, item: &Item, mesh: &Mesh, stack: Stack) -> Result {
    let frame = item.upright_frame();
    let matrix = item.matrix_in(&frame);
    let bounds = item.geometry.bounds_under(|point| matrix.transform_point3(point));
    let clearance = 4.0 * FLUSH + 2.0 * mesh.tolerance;
    let above_first = ((bounds.size().y + clearance - stack.first) / stack.height).floor();
    let stack = Stack { count: (above_first + 1.0).max(0.0) as usize, ..stack };
    limits::ITEMS.check(stack.count)?;
    if stack.count == 0 {
        cx.warn("the solid is lower than one storey");
        return Ok(());
    }
    let cancel = cx.cancel();
    let floor = |storey: usize| -> Result<Option<Region>> {
        cancel.check()?;
        let cut = bounds.min.y
            + stack.level(storey)
            + if storey < stack.count { clearance } else { -2.0 * clearance };
        let matrix = DAffine3::from_translation(DVec3::NEG_Y * cut) * matrix;
        Ok(boolean::slice(&Operand { matrix, ..Operand::plain(mesh) }, Plane::Plan)?)
    };
    let terrace = |storey: usize| -> Result<Option<Region>> {
        let Some(below) = floor(storey - 1)? else { return Ok(None) };
        let both: Vec<Region> = [below].into_iter().chain(floor(storey)?).collect();
        Ok(combine_regions(&both, Operation::Subtract)?)
    };
    let mut emit = |output: usize, storeys: Range<usize>, plan: &dyn Fn(usize) -> Result<Option<Region>>| {
        if !cx.is_wanted(output) {
            return Ok(());
        }
        let plans = Parts::remembered(cx, &(&item.geometry, matrix, output), || {
            let mut parts = Vec::new();
            for storey in storeys {
                parts.extend(plan(storey)?.map(|region| Part {
                    geometry: parts::about(&region, DVec2::ZERO),
                    frame: DAffine3::from_translation(DVec3::Y * (bounds.min.y + stack.level(storey))),
                    tags: stack.tags(storey),
                    ..Part::default()
                }));
            }
            Ok(parts)
        })?;
        plans.emit(cx, output, item, &frame)
    };
    emit(0, 0..stack.count, &floor)?;
    emit(1, stack.count..stack.count + 1, &floor)?;
    emit(2, 1..stack.count, &terrace)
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
        seed: f64 = seed().only_with("jitter"),
    }
    outputs {
        /// The lots, in order round the block.
        shapes: Shapes,
        /// What is left within them.
        court: Shapes,
    }
}

fn lots(cx: &mut Context, LotsInputs { shapes, width, depth, jitter, seed }: LotsInputs) -> Result {
    let block = operands::plan("shapes", shapes)?;
    let cancel = cx.cancel();
    let chance = &|street: usize, cut: usize| Digest::of(&(shapes.id, seed, [street, cut])).share();
    let lots = Parts::remembered(cx, &(&shapes.geometry, (jitter > 0.0).then_some(shapes.id)), || {
        let lots =
            lots::lots(&block.without_collinear_points()?, &Layout { width, depth, jitter, chance }, cancel)?;
        lots.iter().map(on_its_front).collect()
    })?;
    lots.emit(cx, 0, shapes, &shapes.frame)?;
    let court: Geometry =
        cx.remember(&("court", &shapes.geometry), |_| Ok(skeleton::offset(&block, -depth, cancel)?.into()))?;
    operands::emit_pieces(cx, 1, shapes, &court)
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
