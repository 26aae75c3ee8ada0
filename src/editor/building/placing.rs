//! Adding a part to a building: what feeds it follows from what it takes, and from what has been pointed at.

use super::openings::{self, BareWall};
use super::parts::{self, Building};
use super::rooms::{self, Room};
use super::{briefs, districts, filters, floors, joining, picking, stairs};
use crate::document::{Table, Wire};
use crate::editor::edits::adding::{self, Arrival};
use crate::editor::session::{Awaited, Session};
use crate::kinds::idioms;
use crate::node::{Handle, Job, Spec, Step, Thing};
use crate::shape::Geometry;
use smol_str::SmolStr;

/// What a tool waits for a click on.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Wall,
    Roof,
    Room,
    Floor,
}

impl Place {
    pub fn noun(self) -> &'static str {
        ["wall", "roof", "room", "floor"][self as usize]
    }

    pub fn is_indoors(self) -> bool {
        matches!(self, Self::Room | Self::Floor)
    }
}

/// What a node is made from.
fn made_from(spec: &Spec) -> Option<Thing> {
    let first = &spec.inputs[spec.first_shapes()?].name;
    spec.role.takes.iter().find(|(_, input)| input == first).map(|(thing, _)| *thing)
}

/// What must be clicked before such a node can be added, unless it is picked or selected already.
pub fn place_wanted(session: &Session, fields: &Table, selected: Option<&Wire>) -> Option<Place> {
    if session
        .libraries
        .spec_of(fields)
        .zip(selected)
        .is_some_and(|(spec, wire)| next_stage(session, spec, fields, wire).is_some())
    {
        return None;
    }
    let first =
        selected.filter(|_| session.picked().is_none()).and_then(|wire| session.shapes_on(wire)?.first());
    // Frames, outlines and spaces are selected in the graph in order to stand something on them.
    let is_a_place = first.is_some_and(|item| item.is_air() || !matches!(item.geometry, Geometry::Mesh(_)));
    let is_on_wall = || picking::panels(session).is_some() || BareWall::picked(session).is_some();
    let is_a_plan = selected.is_some_and(|wire| session.carries_plans(wire));
    let is_floors = selected.is_some_and(|wire| session.gives(wire, Thing::Floors));
    let is_in_room = Room::picked(session).is_some() || (is_a_place && !is_floors);
    place_for(session, fields).filter(|place| match place {
        Place::Wall => !is_on_wall() && (!is_a_place || is_a_plan),
        Place::Room | Place::Floor => !is_in_room,
        // Any part of a building leads to its roof.
        Place::Roof => false,
    })
}

/// What such a node stands on, if the model has such a place.
pub fn place_for(session: &Session, fields: &Table) -> Option<Place> {
    let (place, needed) = match made_from(session.libraries.spec_of(fields)?)? {
        Thing::Panels | Thing::Doorways => (Place::Wall, Thing::Walls),
        Thing::Slopes | Thing::Attic => (Place::Roof, Thing::Roofs),
        Thing::Rooms => (Place::Room, Thing::Floors),
        Thing::Spots => (Place::Floor, Thing::Floors),
        _ => return None,
    };
    parts::all_giving(session, needed).next().map(|_| place)
}

/// Adds a node and joins it to its building. With `heeds_picked`, the picked items feed it in place of their whole wire.
pub fn add(
    session: &mut Session,
    name: &str,
    mut fields: Table,
    arrival: Arrival,
    heeds_picked: bool,
) -> Option<SmolStr> {
    let Some((spec, after)) =
        session.libraries.spec_of(&fields).cloned().zip(arrival.source).filter(|_| session.is_editable())
    else {
        return adding::add_node(session, name, fields, arrival);
    };
    if spec.role.steps.iter().any(|step| step.after == Thing::Divisions) && is_on_a_floor(session, after) {
        return rooms::divide(session, after);
    }
    if heeds_picked && let Some(node) = districts::add(session, name, &fields, &spec, after, arrival) {
        return Some(node);
    }
    let room = Room::picked(session).filter(|_| heeds_picked);
    let clicked =
        session.picked().and_then(|picked| picked.last()).filter(|_| heeds_picked).map(|(_, point)| *point);
    let mut wall = None;
    let source = match (made_from(&spec), room) {
        _ if let Some(whole) = next_stage(session, &spec, &fields, after) => whole,
        (Some(Thing::Panels | Thing::Doorways), _) if heeds_picked => {
            let panels;
            (panels, wall) =
                openings::picked_panels(session, name, &spec, &mut fields).unwrap_or((after.clone(), None));
            panels
        }
        (Some(Thing::Rooms), Some(room)) if floors::is_uppermost(&room.floor.item) => {
            session.refuse("There is no floor above this one.");
            return None;
        }
        (Some(Thing::Rooms), Some(room)) => {
            let line = if stairs::can_follow_a_line(&spec.role) {
                stairs::add_line(session, &room, name)
            } else {
                None
            };
            line.or_else(|| room.wire(session, name))?
        }
        (Some(Thing::Spots), Some(room)) => {
            for input in spec.inputs.iter().filter(|input| input.handle == Some(Handle::StoreyHeight)) {
                room.floor
                    .item
                    .storey
                    .iter()
                    .for_each(|storey| fields.set(&input.name, storey.height.into()));
            }
            let spot = room.spot(session);
            Wire::first_of(&adding::insert_node(session, &format!("{name} spot"), spot))
        }
        (Some(thing @ (Thing::Plan | Thing::Floors | Thing::Top | Thing::Slopes | Thing::Attic)), _) => {
            part_of_building(session, thing, &spec, after)
        }
        _ if heeds_picked => picked_items(session, &spec).unwrap_or_else(|| after.clone()),
        _ => after.clone(),
    };
    let takes_over = arrival.takes_over && source == *after;
    let node =
        adding::add_node(session, name, fields, Arrival { source: Some(&source), takes_over, ..arrival })?;
    openings::open_wall(session, &node, &source, wall);
    joining::join(session, &node);
    briefs::add_missing_programmes(session, &node);
    session.selection = vec![node.clone()];
    session.awaited = clicked.map(|point| Awaited { node: node.clone(), class: None, point });
    Some(node)
}

/// The stages of a layout, each with what the node that follows it is given.
pub const STAGES: [(Thing, Thing); 3] =
    [(Thing::Units, Thing::Units), (Thing::Layout, Thing::Layout), (Thing::Openings, Thing::Rooms)];

/// The wire for a node that takes a building's layout a stage further, whichever part of that was pointed at.
fn next_stage(session: &Session, spec: &Spec, fields: &Table, after: &Wire) -> Option<Wire> {
    let building = Building::of(session, after);
    let is_step = |step: &&Step| step.with.iter().all(|(field, value)| fields.get(field) == Some(value));
    let given = |step: &Step| {
        let &(stage, taken) = STAGES.iter().find(|(stage, _)| *stage == step.after)?;
        session.wire_for(&building.giving(session, stage).pop()?.node, taken)
    };
    spec.role.steps.iter().filter(is_step).find_map(given)
}

pub fn is_on_a_floor(session: &Session, line: &Wire) -> bool {
    let is_path = session
        .shapes_on(line)
        .and_then(|all| all.first())
        .is_none_or(|item| matches!(item.geometry, Geometry::Path(_)));
    is_path && session.upstream(line).skip(1).any(|wire| session.gives(&wire, Thing::Floors))
}

pub fn is_drawn_on_a_floor(session: &Session, line: &Wire) -> bool {
    session.role(&line.node).job == Job::Drawn && is_on_a_floor(session, line)
}

/// A wire of just the picked items. Paint goes on the walls behind picked panels, since those are not seen.
fn picked_items(session: &mut Session, spec: &Spec) -> Option<Wire> {
    let picked = if spec.role.job.finishes() { picking::solids(session)? } else { session.picked()?.clone() };
    if session.shapes_on(&picked.wire)?.len() == picked.items.len() {
        return Some(picked.wire);
    }
    Some(filters::of_picked(session, &picked, "chosen"))
}

/// The wire that gives a thing, when a node is added after any part of a building. A bare plan gets storeys if the node
/// is offered for floors.
fn part_of_building(session: &mut Session, thing: Thing, spec: &Spec, after: &Wire) -> Wire {
    let building = Building::of(session, after);
    let is_stack = session.gives(after, Thing::Floors) || session.gives(after, Thing::Top);
    let is_bare_plan = session.carries_plans(after) && !is_stack;
    // A plan that was made from the storeys, such as a terrace or a room, is meant itself.
    let is_derived = is_bare_plan
        && building.storeys.as_ref().is_some_and(|storeys| session.graph().depends_on(&after.node, storeys));
    let found = match thing {
        Thing::Plan if has_plans_and_paths(session, after) => {
            let measured = adding::find_or_insert(session, "measured", idioms::inspect(after, "plan_"));
            Some(adding::find_or_insert(session, "footprints", idioms::filter(&measured, "plan_area > 0")))
        }
        Thing::Plan => session.gives(after, Thing::Roofs).then(|| parts::plan_of(session, after)),
        Thing::Slopes | Thing::Attic
            if session.carries_panels(after) && !session.gives(after, Thing::Panels) =>
        {
            None
        }
        Thing::Slopes | Thing::Attic => {
            session.wire_for(&after.node, thing).or_else(|| building.giving(session, thing).pop())
        }
        _ if is_derived => None,
        _ if building.storeys.is_some() => building.wire(session, thing),
        Thing::Floors if !spec.role.steps.is_empty() || spec.role.output_for(Thing::Rooms).is_none() => {
            let storeys = session.libraries.step(Thing::Plan, Thing::Floors);
            let storeys = storeys.and_then(|(name, fields, _)| {
                add(session, &name, fields, Arrival::after(&building.plan), false)
            });
            storeys.map(|storeys| Wire::first_of(&storeys))
        }
        Thing::Top => Some(building.plan),
        _ => None,
    };
    found.unwrap_or_else(|| after.clone())
}

/// As a site's file has footprints and roads.
fn has_plans_and_paths(session: &Session, wire: &Wire) -> bool {
    let has = |wanted: fn(&Geometry) -> bool| {
        session.shapes_on(wire).is_some_and(|all| all.iter().any(|item| wanted(&item.geometry)))
    };
    has(|geometry| matches!(geometry, Geometry::Path(_))) && has(|geometry| geometry.region().is_some())
}
