//! Finding the nodes that make up one building.

use crate::document::Wire;
use crate::editor::edits::wiring::Socket;
use crate::editor::session::Session;
use crate::node::{Handle, Job, Thing};
use smol_str::SmolStr;

/// The name of a new footprint.
pub const PLAN: &str = "plan";

/// The nodes that stand on one stack of floors, or else on one plan.
pub struct Building {
    /// The node that gives its floors.
    pub storeys: Option<SmolStr>,
    pub plan: Wire,
}

fn stacker(session: &Session, wire: &Wire) -> Option<SmolStr> {
    session
        .upstream(wire)
        .map(|wire| wire.node)
        .find(|node| session.role(node).output_for(Thing::Floors).is_some())
}

/// Every wire on the canvas that gives a thing.
pub fn all_giving(session: &Session, thing: Thing) -> impl Iterator<Item = Wire> + use<'_> {
    session.graph().nodes().filter_map(move |(name, _)| session.wire_for(name, thing))
}

/// The wires of the bays and the sides that can be pointed at.
pub fn panel_wires(session: &Session) -> impl Iterator<Item = Wire> + use<'_> {
    // Those above the eaves only tell a roof which sides are meant, and those on a path only hold a door.
    let is_only_a_helper =
        |outline: Wire| session.gives(&outline, Thing::Top) || is_drawn_line(session, &outline);
    all_giving(session, Thing::Panels)
        .filter(move |wire| !session.subject_wire(&wire.node).is_some_and(is_only_a_helper))
}

/// The nearest drawn outline behind a wire.
pub fn drawn_behind(session: &Session, wire: &Wire) -> Option<Wire> {
    session.upstream(wire).find(|wire| session.role(&wire.node).job == Job::Drawn)
}

/// Whether a wire comes straight from a drawn outline that is no plan.
pub fn is_drawn_line(session: &Session, wire: &Wire) -> bool {
    session.role(&wire.node).job == Job::Drawn && !session.carries_plans(wire)
}

/// The nearest plan behind a wire, or else the wire itself.
pub fn plan_of(session: &Session, wire: &Wire) -> Wire {
    session.upstream(wire).find(|wire| session.carries_plans(wire)).unwrap_or_else(|| wire.clone())
}

/// The end of the list by which a node takes a thing.
pub fn socket(session: &Session, node: &SmolStr, thing: Thing) -> Option<Socket> {
    Some(Socket {
        node: node.clone(),
        input: session.role(node).input_for(thing)?.clone(),
        index: usize::MAX,
    })
}

/// The wires by which a node is given a thing.
pub fn taken(session: &Session, node: &str, thing: Thing) -> Vec<Wire> {
    let value = session.role(node).input_for(thing).and_then(|input| session.graph().node(node)?.get(input));
    value.map(|value| value.wires()).unwrap_or_default()
}

/// The input by which a node raises a plan into a solid, if it does.
pub fn rise_of(session: &Session, node: &str) -> Option<SmolStr> {
    let input = session.handled(node, Handle::Rise).or_else(|| session.handled(node, Handle::Depth))?;
    (session.role(node).job == Job::MakesSolids).then(|| input.name.clone())
}

impl Building {
    /// The one that a wire is a part of, or that stands on it.
    pub fn of(session: &Session, wire: &Wire) -> Self {
        let plan = plan_of(session, wire);
        let stands_on_it = |floors: &Wire| session.upstream(floors).any(|wire| wire == plan);
        let storeys = stacker(session, wire)
            .or_else(|| Some(all_giving(session, Thing::Floors).find(stands_on_it)?.node));
        let under = storeys.as_ref().and_then(|storeys| session.subject_wire(storeys));
        Self { storeys, plan: under.map_or(plan, |under| plan_of(session, &under)) }
    }

    pub fn has(&self, session: &Session, node: &str) -> bool {
        let wire = Wire::first_of(node);
        match stacker(session, &wire) {
            Some(storeys) => self.storeys == Some(storeys),
            None => session.upstream(&wire).any(|wire| wire == self.plan),
        }
    }

    /// Its floors or their top.
    pub fn wire(&self, session: &Session, thing: Thing) -> Option<Wire> {
        session.wire_for(self.storeys.as_ref()?, thing)
    }

    pub fn giving(&self, session: &Session, thing: Thing) -> Vec<Wire> {
        all_giving(session, thing).filter(|wire| self.has(session, &wire.node)).collect()
    }

    pub fn taking(&self, session: &Session, thing: Thing) -> Vec<Socket> {
        let sockets = session.graph().nodes().filter_map(|(name, _)| socket(session, name, thing));
        sockets.filter(|socket| self.has(session, &socket.node)).collect()
    }

    /// The node that makes its outer walls.
    pub fn facade(&self, session: &Session) -> Option<SmolStr> {
        let mut nodes = self.giving(session, Thing::Walls).into_iter().map(|wire| wire.node);
        nodes.find(|node| session.handled(node, Handle::InnerThickness).is_none())
    }
}
