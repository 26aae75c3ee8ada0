//! Wiring a new node to the other parts of its building, by what each takes and gives.

use super::floors;
use super::parts::{self, Building};
use crate::document::{Value, Wire};
use crate::editor::edits::wiring::{self, Socket};
use crate::editor::edits::{adding, exposing, nodes};
use crate::editor::session::Session;
use crate::kinds::idioms;
use crate::node::{Handle, Job, Thing};
use indexmap::IndexSet;
use smol_str::SmolStr;

/// Within a building, each node that gives one of these is wired to each that takes it.
const SHARED: [Thing; 6] =
    [Thing::Walls, Thing::Doors, Thing::Openings, Thing::Obstacles, Thing::SlabCutters, Thing::Covering];
/// What a facade on a bare plan takes for the height of its walls.
const ONE_STOREY: f64 = 3.0;

pub fn join(session: &mut Session, node: &SmolStr) {
    let Some(source) = session.subject_wire(node) else { return };
    let building = Building::of(session, &source);
    for thing in SHARED {
        let sockets = building.taking(session, thing);
        for wire in building.giving(session, thing) {
            for socket in sockets.iter().filter(|socket| socket.node == *node || wire.node == *node) {
                connect(session, &wire, socket);
            }
        }
    }
    // A flat whose rooms do not fit keeps its walls.
    if let Some(socket) =
        parts::socket(session, node, Thing::Layout).filter(|_| session.gives(&source, Thing::Layout))
    {
        connect(session, &Wire::named(&source.node, "rest"), &socket);
    }
    join_neighbours(session, node, &building);
    share_wall_thickness(session, node, &building);
    if let Some(cutter) = session.wire_for(node, Thing::RoofCutters) {
        building.giving(session, Thing::Roofs).iter().for_each(|roof| cut(session, roof, &cutter));
    }
    if let Some(railings) = session.wire_for(node, Thing::Railings) {
        nodes::toggle_output(session, &railings);
    }
    let roofs: Vec<SmolStr> =
        session.fed_by(&source).filter(|other| session.handled(other, Handle::Lift).is_some()).collect();
    for roof in roofs {
        seat_roof(session, &roof);
    }
}

/// Adds a wire to a list, unless it is there or would close a loop. Gives whether it is there now.
pub fn connect(session: &mut Session, wire: &Wire, socket: &Socket) -> bool {
    let list = session.graph().node(&socket.node).and_then(|node| node.get(&socket.input));
    if list.is_some_and(|list| list.wires().contains(wire)) {
        return true;
    }
    let may = wiring::may_connect(session, wire, socket).is_ok();
    if may {
        wiring::connect(session, wire, socket);
    }
    may
}

/// Takes a cutter from what a wire carries, wherever that is used.
pub fn cut(session: &mut Session, solids: &Wire, cutter: &Wire) {
    let known = session.fed_by(solids).find(|node| session.role(node).job == Job::Subtracts);
    let subtract = known.unwrap_or_else(|| {
        let subtract = adding::insert_node(session, "pierced", idioms::subtract(solids));
        // What the cutter is made from must still have them whole.
        let sources: Vec<SmolStr> = session
            .graph()
            .nodes()
            .map(|(name, _)| name.clone())
            .filter(|name| session.graph().depends_on(&cutter.node, name))
            .collect();
        adding::hand_over_except(session, solids, &Wire::first_of(&subtract), &sources);
        subtract
    });
    connect(session, cutter, &Socket { node: subtract, input: idioms::CUTTERS.into(), index: usize::MAX });
}

/// Buildings that touch take each other's floors, and windows keep clear of the roof next door.
fn join_neighbours(session: &mut Session, node: &SmolStr, building: &Building) {
    let own = building.wire(session, Thing::Floors).filter(|floors| floors.node == *node);
    for floor in floors::touched_by(session, &building.plan) {
        let other = Building::of(session, &floor.wire);
        if let Some(socket) = parts::socket(session, node, Thing::Neighbours) {
            connect(session, &floor.wire, &socket);
        }
        let Some(facade) = other.facade(session) else { continue };
        for (wire, thing) in
            [(own.clone(), Thing::Neighbours), (session.wire_for(node, Thing::Roofs), Thing::Obstacles)]
        {
            if let Some((wire, socket)) = wire.zip(parts::socket(session, &facade, thing)) {
                connect(session, &wire, &socket);
            }
        }
    }
}

fn share_wall_thickness(session: &mut Session, node: &SmolStr, building: &Building) {
    // Walls that are built of layers would not follow the shared value.
    if building.facade(session).is_some_and(|walls| session.handled(&walls, Handle::WallThickness).is_none())
    {
        return;
    }
    let takers = thickness_inputs(session, building);
    if takers.len() > 1 && takers.iter().any(|(taker, input)| taker == node && !session.is_set(taker, input))
    {
        wall_thickness(session, building);
    }
}

/// A building's wall thickness, as a value that other nodes can share. All of its nodes that have none are given it.
pub fn wall_thickness(session: &mut Session, building: &Building) -> Option<Value> {
    let takers = thickness_inputs(session, building);
    let (first, input) = takers.iter().find(|(node, input)| session.is_set(node, input)).or(takers.first())?;
    let value = exposing::shared_value(session, first, input, Handle::WallThickness.name());
    for (node, input) in &takers {
        if !session.is_set(node, input) {
            session.set_input(node, input, value.clone());
        }
    }
    value
}

/// The nodes of a building that take its wall thickness, each with that input. Its facade comes first.
fn thickness_inputs(session: &Session, building: &Building) -> Vec<(SmolStr, SmolStr)> {
    let nodes =
        building.facade(session).into_iter().chain(session.graph().nodes().map(|(name, _)| name.clone()));
    let with_input =
        |node: SmolStr| Some((session.handled(&node, Handle::WallThickness)?.name.clone(), node));
    let own = IndexSet::<_>::from_iter(nodes)
        .into_iter()
        .filter_map(with_input)
        .filter(|(_, node)| building.has(session, node));
    own.map(|(input, node)| (node, input)).collect()
}

/// Puts a roof on top of whatever stands on its plan, unless it has been lifted by hand.
fn seat_roof(session: &mut Session, roof: &SmolStr) -> Option<()> {
    let plan = session.subject_wire(roof)?;
    let lift = session.handled(roof, Handle::Lift)?.name.clone();
    if session.is_set(roof, &lift) {
        return None;
    }
    let standing: Vec<SmolStr> = session.fed_by(&plan).collect();
    if let Some(top) = standing.iter().find_map(|node| session.wire_for(node, Thing::Top)) {
        let input = session.role(roof).input_for(Thing::Top)?.clone();
        session.set_input(roof, &input, Some((&top).into()));
    } else if let Some((raiser, input)) =
        standing.iter().find_map(|node| Some((node, parts::rise_of(session, node)?)))
    {
        let height = exposing::shared_value(session, raiser, &input, "wall_height");
        session.set_input(roof, &lift, height);
    } else if standing.iter().any(|node| session.wire_for(node, Thing::Walls).is_some()) {
        session.set_input(roof, &lift, Some(ONE_STOREY.into()));
    }
    Some(())
}
