//! Ground that is shaped for buildings and roads.

use super::draping::height_of_ground;
use super::operands;
use super::street_tags::StreetTags;
use crate::base::{digest::Digest, limits};
use crate::document::Table;
use crate::field::{Field, Graded, Ground, Levelled};
use crate::geometry::{Plane, Region};
use crate::node::{Context, NodeError, Result, Spec, node};
use crate::planning::streets::standards::USUAL_WIDTH;
use crate::planning::streets::{Network, Street, grade};
use crate::shape::{Geometry, Item, Scalar, Shapes};
use glam::DAffine3;

/// A street's bed reaches so far past its pavements, for the corners of its junctions.
const VERGE: f64 = 1.0;
/// A road is level round a sharper corner, in radians, as it is at a junction.
const SHARP_CORNER: f64 = 0.7;

pub fn specs() -> Vec<Spec> {
    vec![LevelInputs::spec("Fields")]
}

node! {
    /// Makes the ground level inside each region, at that region's own height. Along a path it makes the bed of a road, which
    /// is level across and smooth along, and has one height where paths meet.
    Field "level" ["flatten", "pad", "grade", "terrace", "road bed", "cut and fill"] => level;
    role Role::default()
        .taking(Thing::CentreLines, "regions")
        .giving(Thing::Ground, "field")
        .offered_with("road beds", Thing::CentreLines, Table::record([("falloff", 9.0.into())]));
    struct LevelInputs<'a> {
        /// A body, such as a `ground`. Without one, roads are laid on a plain at height 0.
        field: &'a Field = field(),
        /// Plan regions, of which the later wins where two overlap, and paths. A path that lies at height 0 follows the
        /// ground, and any other keeps its own heights.
        regions: &'a Shapes = shapes(),
        /// How far outside a region or a bed the old ground is reached again.
        falloff: f64 = size(6.0),
        /// Of the bed, worked out for each path. If it is empty, the `lines` of `streets` get room for their pavements,
        /// and other paths 7 m.
        width: &'a [Scalar] = size(0.0).within(0.1, 1000.0).or_empty().for_each_of("regions"),
    }
    reads {
        tags: StreetTags,
    }
}

fn level(cx: &mut Context, LevelInputs { field, regions, falloff, width, tags }: LevelInputs) -> Result {
    let items = regions.items();
    operands::check_segments(&*items)?;
    let mut pads = Vec::new();
    let mut roads: Vec<Street> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let width = width[index].as_number().or(tags.whole_width(item).map(|whole| whole + 2.0 * VERGE));
        match (&item.geometry, operands::plan("regions", item)) {
            // A flat ring is a region, unless it is given a width.
            (Geometry::Path(path), plan) if plan.is_err() || width.is_some() => {
                roads.push(tags.street(
                    item,
                    path,
                    &item.frame,
                    [width.unwrap_or(USUAL_WIDTH).clamp(0.1, 3000.0), 0.0],
                ));
            }
            (_, Ok(plan)) => pads.push((plan, item)),
            _ => return Err(NodeError::bad_operand("regions", "a plan region or a path", index, item)),
        }
    }
    let ground = if roads.is_empty() { field.clone() } else { graded(cx, field, roads, falloff)? };
    if pads.is_empty() {
        cx.products.outputs[0].field = Some(ground);
        return Ok(());
    }
    let placed: Vec<(&Region, DAffine3)> = pads.iter().map(|(plan, item)| (&**plan, item.frame)).collect();
    let key: Vec<_> = pads.iter().map(|(_, Item { geometry, frame, .. })| (geometry, frame)).collect();
    cx.emit_field(&(key, &ground), || Ok(Levelled::new(ground.clone(), &placed, falloff)))
}

fn graded(cx: &mut Context, ground: &Field, roads: Vec<Street>, falloff: f64) -> Result<Field> {
    let describe = |road: &Street| {
        Digest::of(&(&road.points, (road.width, road.sort), [road.is_bridge, road.is_roundabout]))
    };
    let key: Vec<Digest> = roads.iter().map(describe).collect();
    cx.remember(&("graded", key), |key| {
        let is_plain = ground.is_unwired();
        let ground = &if is_plain {
            Field::new(Digest::of(&"plain"), Ground([ground.clone()]))?
        } else {
            ground.clone()
        };
        let network = Network::of(roads)?.with_nodes_at_corners(SHARP_CORNER);
        limits::ROAD_LENGTH
            .check(network.links.iter().map(|link| link.line.length()).sum::<f64>() as usize)?;
        let beds = grade(&network, |place| height_of_ground(ground, Plane::Plan.lift(place)))?;
        Ok(Field::new(key, Graded::new(ground.clone(), &beds, falloff))?)
    })
}
