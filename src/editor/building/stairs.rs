//! Giving a stair a line of its own, so that it stays where it was put and can be moved.

use super::drawn::{Ring, round_lengths};
use super::filters;
use super::parts::Building;
use super::rooms::Room;
use crate::document::Wire;
use crate::editor::edits::adding;
use crate::editor::session::Session;
use crate::geometry::skeleton::offset;
use crate::kinds::{idioms, stair_line};
use crate::node::{Handle, Job, Role, Thing};
use crate::shape::{Item, Shapes};
use glam::{DQuat, DVec3};
use smol_str::SmolStr;

/// Whether a node fits itself into a room, or else follows a line.
pub fn can_follow_a_line(role: &Role) -> bool {
    role.input_for(Thing::Rooms).is_some_and(|input| role.input_for(Thing::Lines) == Some(input))
}

/// Adds a line along the wall that is nearest to where a room was clicked. `None` if no stair fits there.
pub fn add_line(session: &mut Session, room: &Room, name: &str) -> Option<Wire> {
    let building = Building::of(session, &room.floor.wire);
    let doors: Shapes =
        building.giving(session, Thing::Doors).iter().flat_map(|wire| session.items_on(wire)).collect();
    let place = room.space().cloned().or_else(|| within_walls(session, &building, &room.floor.item))?;
    let line = stair_line(&place, room.floor.item.storey.as_ref()?.height, &doors, room.point)?;
    let to_floor = room.floor.item.frame.inverse();
    let points: Vec<DVec3> =
        line.into_iter().map(|point| round_lengths(to_floor.transform_point3(point))).collect();
    let mut fields = idioms::polyline(&points, false);
    fields.set(idioms::ON, (&filters::of_floor(session, &room.floor)).into());
    Some(Wire::first_of(&adding::insert_node(session, &format!("{name} line"), fields)))
}

/// A floor that has no rooms, less its outer walls.
fn within_walls(session: &Session, building: &Building, floor: &Item) -> Option<Item> {
    let thickness = building.facade(session).and_then(|facade| {
        let input = &session.handled(&facade, Handle::WallThickness)?.name;
        session.number_in(&facade, &session.written(&facade, input)?)
    });
    let inside =
        offset(floor.geometry.region()?, -thickness.unwrap_or_default(), &Default::default()).ok()??;
    Some(floor.holding(inside.into()))
}

/// The node that draws the line of the selected stair.
pub fn selected_line(session: &Session) -> Option<SmolStr> {
    let stair = session.selected().filter(|node| can_follow_a_line(session.role(node)))?;
    Some(session.subject_wire(&stair)?.node).filter(|line| session.role(line).job == Job::Drawn)
}

/// Gives the selected stair a quarter turn about its middle.
pub fn turn(session: &mut Session) {
    let rings = selected_line(session).and_then(|line| Ring::all(session, &line));
    for ring in rings.into_iter().flatten() {
        let middle = ring.points.iter().sum::<DVec3>() / ring.points.len() as f64;
        for (index, point) in ring.points.iter().enumerate() {
            let turned = middle + DQuat::from_rotation_y(-std::f64::consts::FRAC_PI_2) * (point - middle);
            ring.move_point(session, index, round_lengths(turned));
        }
    }
}
