//! Finding the walls that a plan shares with its neighbours.

use crate::geometry::outline::contact::TOUCHING;
use crate::geometry::{Plane, SURVEY};
use crate::node::{NodeError, Result};
use crate::shape::{Geometry, Item, Placed, Scalar, Shapes, quantised};
use glam::{DAffine3, DVec2};

/// No storey is higher, in metres.
pub const HIGHEST_STOREY: f64 = 30.0;
/// Of a floor that tells of none.
const USUAL_HEIGHT: f64 = 3.0;

/// From the value of the tag `storey_height`, if an item has one.
pub fn storey_height(tag: Option<Scalar>) -> Result<f64> {
    let Some(tag) = tag else { return Ok(USUAL_HEIGHT) };
    let unsound = || NodeError::Expected {
        expected: "a `storey_height` of 2 cm to 1 km".to_owned(),
        found: tag.quoted(),
    };
    tag.as_number().filter(|height| (0.02..=1000.0).contains(height)).ok_or_else(unsound)
}

/// The plans that an item stands for: itself if it is a plan region, or those that its walls run round.
pub fn plans_of(item: &Item) -> Vec<Placed<Geometry>> {
    let is_plan = |geometry: &Geometry| geometry.region().is_some_and(|region| region.plane == Plane::Plan);
    if is_plan(&item.geometry) {
        return vec![Placed::at_origin(item.geometry.clone())];
    }
    let rings = item.wall_lines().iter().filter(|line| is_plan(&line.what.line));
    rings.map(|line| Placed { what: line.what.line.clone(), matrix: line.matrix }).collect()
}

/// The sides of an item's [plans](plans_of), in the plan of another frame. Each has its inside on its left.
pub fn sides_in(item: &Item, frame: &DAffine3) -> Vec<[DVec2; 2]> {
    let mut sides = Vec::new();
    for plan in plans_of(item) {
        let matrix = item.frame_in(frame) * plan.matrix;
        let placed = |point| Plane::Plan.moved(point, &matrix).map(quantised);
        let region = plan.what.region().and_then(|region| region.straightened().mapped(placed).ok());
        sides.extend(region.iter().flat_map(|region| region.sides()));
    }
    sides
}

/// Those of some floors, or of their walls, that are beside a floor: near it in plan, and at its height.
pub fn beside(floor: &Item, others: &Shapes) -> Vec<Item> {
    if others.is_empty() {
        return Vec::new();
    }
    let height = |item: &Item| item.storey.as_ref().map_or(USUAL_HEIGHT, |storey| storey.height);
    let building = |item: &Item| item.storey.as_ref().map(|storey| storey.building);
    let is_top = |item: &Item| item.storey.as_ref().is_some_and(|storey| storey.is_top());
    let middle = floor.frame.translation.y + height(floor) / 2.0;
    let is_beside = |other: &Item| {
        let is_own = if floor.storey.is_some() {
            building(other) == building(floor)
        } else {
            other.frame == floor.frame && other.geometry.key() == floor.geometry.key()
        };
        !is_own && !is_top(other) && (0.0..height(other)).contains(&(middle - other.frame.translation.y))
    };
    let reach = floor.rough_bounds().grown(TOUCHING);
    let mut near = others.near(&reach.between_heights(middle - HIGHEST_STOREY, middle));
    near.retain(is_beside);
    near
}

/// Whether a floor shares a house's wall. A house is lower than its turret, but does not lean on that.
pub fn is_extension_of(floor: &Item, house: &Item) -> bool {
    let floors = floor.storey.as_ref().zip(house.storey.as_ref());
    floors.is_some_and(|(own, theirs)| own.extends(theirs) && own.area() < 2.0 * theirs.area() + SURVEY)
}

/// The sides, in a floor's frame, of the houses to which it is an extension. It needs no wall of its own along those.
pub fn sides_of_house(floor: &Item, others: &Shapes) -> Vec<[DVec2; 2]> {
    let houses = beside(floor, others).into_iter().filter(|other| is_extension_of(floor, other));
    houses.flat_map(|house| sides_in(&house, &floor.frame)).collect()
}
