//! The floors of the buildings on the canvas.

use super::parts;
use crate::document::Wire;
use crate::editor::session::Session;
use crate::editor::wording::floor_name;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::outline::contact::contacts;
use crate::geometry::{Bounds, Plane, SURVEY, triangle};
use crate::node::Thing;
use crate::shape::{Item, Storey};
use glam::{DVec2, DVec3};

/// No storey is higher, in metres.
const HIGHEST_STOREY: f64 = 30.0;
/// Past this many, a building's floors are not listed.
const MOST_FLOORS: usize = 200;

#[derive(Clone)]
pub struct Floor {
    /// It carries this floor and the others.
    pub wire: Wire,
    pub item: Item,
}

impl Floor {
    pub fn level(&self) -> f64 {
        self.item.frame.translation.y
    }

    pub fn number(&self) -> usize {
        self.item.storey.as_ref().map_or(0, |storey| storey.number)
    }

    pub fn name(&self) -> String {
        floor_name(self.number())
    }

    /// A point on its outline counts.
    fn holds(&self, point: DVec3) -> bool {
        let point = Plane::Plan.project(self.item.frame.inverse().transform_point3(point));
        let is_on = |side: [DVec2; 2]| triangle::to_side_squared(point, side) < SURVEY * SURVEY;
        self.item.geometry.region().is_some_and(|region| region.contains(point) || region.sides().any(is_on))
    }
}

pub fn near(session: &Session, bounds: &Bounds) -> Vec<Floor> {
    let of = |wire: Wire| {
        let items = session.shapes_on(&wire).map(|floors| floors.near(bounds)).unwrap_or_default();
        items.into_iter().map(move |item| Floor { wire: wire.clone(), item })
    };
    parts::all_giving(session, Thing::Floors).flat_map(of).collect()
}

/// The highest floor that a point is on or above.
pub fn under(session: &Session, point: DVec3) -> Option<Floor> {
    let floors = near(session, &Bounds::of([point, point - DVec3::Y * HIGHEST_STOREY]).grown(SURVEY));
    floors.into_iter().filter(|floor| floor.holds(point)).max_by(|a, b| a.level().total_cmp(&b.level()))
}

/// Those of the building that has been pointed at, or else of the first, from the lowest up.
pub fn to_choose_from(session: &Session) -> Vec<Floor> {
    let pointed = session.picked().and_then(|picked| picked.last()?.0.storey.clone());
    let first = || {
        parts::all_giving(session, Thing::Floors).find_map(|wire| session.shapes_on(&wire)?.first()?.storey)
    };
    pointed.or_else(first).map(|storey| floors_of(session, &storey)).unwrap_or_default()
}

fn floors_of(session: &Session, storey: &Storey) -> Vec<Floor> {
    let Bounds { min, max } = storey.plan.what.bounds().transformed(&storey.plan.matrix);
    // The storey of a part that has been lifted, such as a ridge, is lifted with it.
    let height = DVec3::Y * 2.0 * storey.building_height;
    let mut floors = near(session, &Bounds { min: min - height, max: max + height }.grown(SURVEY));
    // An extension goes by the storeys of its house.
    let mut beside = floors.iter().filter_map(|floor| floor.item.storey.as_ref());
    let house = if storey.count == 1 { beside.find(|other| other.count > 1) } else { None };
    if let Some(house) = house.cloned() {
        return floors_of(session, &house);
    }
    floors.retain(|floor| floor.item.storey.as_ref().is_some_and(|own| own.building == storey.building));
    floors.truncate(MOST_FLOORS);
    floors
}

/// The floors of other nodes that a single plan lies against, or reaches into.
pub fn touched_by(session: &Session, plan: &Wire) -> Vec<Floor> {
    let plans = session.upstream(plan).find_map(|wire| session.shapes_on(&wire));
    let Some(own) = plans.filter(|plans| plans.len() == 1).and_then(|plans| plans.first()) else {
        return Vec::new();
    };
    let Some(region) = own.geometry.region().filter(|region| region.plane == Plane::Plan) else {
        return Vec::new();
    };
    let touches = |floor: &Floor| {
        let theirs = floor
            .item
            .geometry
            .region()
            .and_then(|theirs| theirs.in_plan_of(&floor.item.matrix_in(&own.frame)).ok());
        let sides: Vec<_> = theirs.iter().flat_map(|theirs| theirs.sides()).collect();
        region.sides().any(|side| !contacts(side, &sides).is_empty()) || overlaps(&own, floor)
    };
    let mut floors = near(session, &own.rough_bounds().grown(2.0 * SURVEY));
    floors.retain(|floor| {
        !session.graph().depends_on(&floor.wire.node, &plan.node)
            && !session.graph().depends_on(&plan.node, &floor.wire.node)
            && touches(floor)
    });
    floors
}

/// Whether a plan lies partly on a floor, and partly beyond it.
pub fn overlaps(plan: &Item, floor: &Floor) -> bool {
    let Some((own, theirs)) = plan.geometry.region().zip(floor.item.geometry.region()) else { return false };
    let Ok(theirs) = theirs.in_plan_of(&floor.item.matrix_in(&plan.frame)) else { return false };
    let left = combine_regions(&[own.clone(), theirs], Operation::Subtract).ok().flatten();
    left.is_some_and(|left| own.area() - left.area() > SURVEY * SURVEY)
}

/// Whether an item belongs to the last storey of its building.
pub fn is_uppermost(item: &Item) -> bool {
    item.storey.as_ref().is_some_and(|storey| storey.number + 1 >= storey.count)
}
