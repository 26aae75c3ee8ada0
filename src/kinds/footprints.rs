//! Where a building stands on its lot.

use super::parts::{self, Part, Parts};
use super::{lot_sides, operands};
use crate::geometry::build::lots::footprint::{self, Siting};
use crate::geometry::{Plane, build::lots::Boundary};
use crate::node::{Compass, Context, Result, Spec, Tag, node};
use crate::shape::{Item, Tags, quantised};
use glam::{DAffine3, DVec3};

const PANEL_HEIGHT: f64 = 3.0;

pub fn specs() -> Vec<Spec> {
    vec![FootprintInputs::spec("Streets")]
}

node! {
    /// The plan of a building on each lot. It keeps its distances from the lot's sides, follows the street, and turns
    /// the corner. It is tagged `half_span`: how far from its eaves the top of a roof would be, with gables on its party walls.
    Each "footprint" ["setback", "building line", "siting", "plot coverage"] => footprint;
    struct FootprintInputs<'a> {
        /// From `lots`. Any other plan region has its street toward +Z.
        shapes: &'a Item = shapes(),
        /// From the street.
        front: f64 = size_or_zero(2.0),
        /// From the neighbours. At 0 it has party walls.
        side: f64 = size_or_zero(0.0),
        /// From the back of the lot, at least.
        rear: f64 = size_or_zero(2.0),
        /// From its front to its back, at most.
        depth: f64 = size(9.0),
        /// With one, it is a rectangle that is no wider, and does not turn corners.
        width: Option<f64> = size(0.0).or_empty(),
    }
    reads {
        __street_on: Tag,
        __street_back: Tag,
        __party_on: Tag,
        __party_back: Tag,
        compass: Compass,
    }
    outputs FootprintOutput {
        /// The plans. Each has its frame in the middle of its front, with +Z to the street.
        Shapes: Shapes,
        /// A panel 3 m high on each side of each plan, tagged `edge`: `street`, `party` or `rear`.
        Sides: Shapes,
        /// The lots that have no room for a building 3 m wide.
        Rest: Shapes,
    }
}

fn footprint(cx: &mut Context, inputs: FootprintInputs) -> Result {
    let FootprintInputs { shapes, front, side, rear, depth, width, compass, .. } = inputs;
    let reaches = [inputs.__street_on, inputs.__street_back, inputs.__party_on, inputs.__party_back];
    let lot = operands::plan("shapes", shapes)?;
    let boundaries = lot_sides::boundaries(&lot, reaches.map(|tag| tag.of(shapes)));
    let cancel = cx.cancel();
    let key = (&shapes.geometry, boundaries.iter().map(|&own| own as u8).collect::<Vec<u8>>());
    // The plan comes first, and then its panels.
    let found = Parts::remembered(cx, &key, || {
        let siting = Siting { setbacks: [front, side, rear], depth, width };
        let Some(footprint) = footprint::place(&lot, &boundaries, &siting, cancel)? else {
            return Ok(Vec::new());
        };
        let half_span = Tags::from([("half_span", quantised(footprint.half_span(cancel)?).into())]);
        let sides: Vec<_> = footprint.plan.sides().zip(footprint.faces).collect();
        let fronts =
            sides.iter().filter(|side| side.1 == Boundary::Street).map(|([from, to], _)| from.midpoint(*to));
        let origin = fronts.min_by(|a, b| a.x.abs().total_cmp(&b.x.abs())).unwrap_or_default().map(quantised);
        let plan = Part {
            geometry: parts::about(&footprint.plan, origin),
            frame: DAffine3::from_translation(Plane::Plan.lift(origin)),
            tags: half_span.under(&lot_sides::tags(&sides, origin)),
            ..Part::default()
        };
        Ok([plan].into_iter().chain(lot_sides::panels(&sides, PANEL_HEIGHT)).collect())
    })?;
    let Some((plan, sides)) = found.split_first() else {
        let DVec3 { x, z, .. } = shapes.frame.translation;
        cx.warn(format!("the lot at x = {x:.0}, z = {z:.0} has no room for a building between its setbacks"));
        return cx.emit_to(FootprintOutput::Rest, shapes.clone());
    };
    // A whole building is made from it, and asks for many of its tags.
    let tags = shapes.tags.under(&plan.tags).in_one_layer();
    let plan = Item { frame: shapes.frame * plan.frame, tags, ..shapes.holding(plan.geometry.clone()) };
    cx.announce(found.len())?;
    for (index, part) in sides.iter().enumerate() {
        let panel = part.child_of(&plan, index, &shapes.frame);
        cx.emit_to(FootprintOutput::Sides, part.with_bearing(panel, &shapes.frame, compass))?;
    }
    cx.emit(plan)
}
