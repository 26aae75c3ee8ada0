//! The floors of a building.

use super::operands;
use super::parts::{self, Part, Parts};
use crate::base::limits;
use crate::geometry::boolean::{self, Operand, Operation, combine_regions};
use crate::geometry::{FLUSH, Mesh, Plane, Region};
use crate::node::{Context, NodeError, Result, Spec, node};
use crate::shape::{Floor, Identity, Item, Placed, Tags, quantised};
use glam::{DAffine3, DVec2, DVec3};
use std::ops::Range;

const USUAL_STOREYS: usize = 3;

pub fn specs() -> Vec<Spec> {
    vec![StoreysInputs::spec("Buildings").with_outputs_on_demand()]
}

node! {
    /// The floors of each plan region or solid, as plan regions. Each is tagged `storey` (from 0), `storey_count`,
    /// `storey_height`, and `level`, its height above the lowest. Whatever is made from a floor knows its storey and building.
    Each "storeys" ["floors", "levels", "stories", "stack", "floor", "storey", "story", "level"] => storeys;
    role Role::default()
        .taking(Thing::Plan, "shapes")
        .giving(Thing::Floors, "shapes")
        .giving(Thing::Top, "top")
        .offered("storeys", Thing::Plan);
    struct StoreysInputs<'a> {
        /// Plan regions, or solids, which are sliced just above each floor.
        shapes: &'a Item = shapes(),
        /// How many on a region. A solid has as many whole storeys as fit.
        count: usize = count(USUAL_STOREYS).handled_as(Handle::Storeys),
        /// From one floor to the next.
        height: f64 = size(3.0).handled_as(Handle::StoreyHeight),
        /// The height of the lowest storey, if it differs.
        first: Option<f64> = size(0.0).or_empty(),
    }
    outputs StoreysOutput {
        /// The floors.
        Shapes: Shapes,
        /// The plan on which the roof stands.
        Top: Shapes,
        /// Where a solid steps back: what the next floor leaves of each storey's ceiling, with that floor's tags.
        Terraces: Shapes,
    }
}

fn storeys(cx: &mut Context, StoreysInputs { shapes, count, height, first }: StoreysInputs) -> Result {
    let stack = Stack { count, height, first: first.unwrap_or(height), maker: cx.setting.lineage.label };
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
        let floor = stack.recorded(floor, storey, shapes);
        // The top stays itself when a storey is added.
        let top = || Item { seed: shapes.seed, identity: shapes.identity, ..floor.clone() };
        if storey < count { cx.emit(floor)? } else { cx.emit_to(StoreysOutput::Top, top())? }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Stack {
    count: usize,
    height: f64,
    first: f64,
    maker: Identity,
}

impl Stack {
    fn level(self, storey: usize) -> f64 {
        storey.checked_sub(1).map_or(0.0, |above| quantised(self.first + self.height * above as f64))
    }

    fn height_of(self, storey: usize) -> f64 {
        if storey == 0 { self.first } else { self.height }
    }

    /// The storey whose floor is at a level.
    fn storey_at(self, level: f64) -> usize {
        if level < self.first / 2.0 { 0 } else { 1 + ((level - self.first) / self.height).round() as usize }
    }

    /// A floor with its record. `source` is the plan or the solid of which it is a floor.
    fn recorded(self, floor: Item, number: usize, source: &Item) -> Item {
        // A tower on the top of a podium belongs to the podium's building.
        let (building, seed, depth) = match source.storey.as_ref().filter(|below| below.is_top()) {
            Some(below) => (below.building, below.seed, below.depth),
            None => (source.identity.child(self.maker), source.seed, 0),
        };
        let storey = Floor {
            plan: Placed { what: floor.geometry.clone(), matrix: floor.frame },
            number,
            count: self.count,
            height: self.height_of(number),
            building_height: self.level(self.count),
            maker: self.maker,
            building,
            seed,
            depth,
        };
        Item { storey: Some(storey.into()), ..floor }
    }

    fn tags(self, storey: usize) -> Tags {
        Tags::from([
            ("storey", storey.into()),
            ("storey_count", self.count.into()),
            ("storey_height", self.height_of(storey).into()),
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
    let mut emit =
        |output: StoreysOutput, storeys: Range<usize>, plan: &dyn Fn(usize) -> Result<Option<Region>>| {
            if !cx.is_wanted(output) {
                return Ok(());
            }
            let plans = Parts::remembered(cx, &(&item.geometry, matrix, output as usize), || {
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
            plans.emit_as(cx, output, item, &frame, |part, floor| {
                stack.recorded(floor, stack.storey_at(part.frame.translation.y - bounds.min.y), item)
            })
        };
    emit(StoreysOutput::Shapes, 0..stack.count, &floor)?;
    emit(StoreysOutput::Top, stack.count..stack.count + 1, &floor)?;
    emit(StoreysOutput::Terraces, 1..stack.count, &terrace)
}
