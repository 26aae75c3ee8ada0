//! The nodes that stand on one network of streets. Each is wired to the others by what it takes and they give.

use super::{joining, parts};
use crate::document::{Table, Wire};
use crate::editor::edits::adding::{self, Arrival};
use crate::editor::edits::{nodes, wiring};
use crate::editor::session::Session;
use crate::geometry::{Plane, SURVEY, triangle};
use crate::kinds::is_yes;
use crate::node::{Flow, Job, PortType, Spec, Thing};
use crate::shape::{Geometry, Item};
use glam::DVec3;
use smol_str::SmolStr;

/// What its nodes give each other, in the order in which their steps are offered.
const SHARED: [Thing; 8] = [
    Thing::Blocks,
    Thing::Lots,
    Thing::Paving,
    Thing::Kerbs,
    Thing::CentreLines,
    Thing::Crossings,
    Thing::Courts,
    Thing::Ground,
];

/// In metres. A shorter line is more likely a wall or a railing.
const SHORTEST_STREET: f64 = 15.0;

pub struct District {
    /// The node that lays out its streets.
    pub streets: SmolStr,
}

fn all_streets(session: &Session) -> impl Iterator<Item = SmolStr> + use<'_> {
    parts::all_giving(session, Thing::Paving).map(|wire| wire.node)
}

impl District {
    /// The one that a wire is a part of. A building that has storeys of its own is not.
    pub fn of(session: &Session, wire: &Wire) -> Option<Self> {
        let role = session.role(&wire.node);
        let is_a_part = role.takes.iter().chain(&role.gives).any(|(thing, _)| SHARED.contains(thing));
        all_streets(session)
            .map(|streets| Self { streets })
            .find(|own| is_a_part && own.has(session, &wire.node))
    }

    /// The one that a node is a part of, or whose streets it draws.
    pub fn around(session: &Session, node: &SmolStr) -> Option<Self> {
        let draws = |own: &Self| own.drawn(session).contains(node);
        Self::of(session, &Wire::first_of(node))
            .or_else(|| all_streets(session).map(|streets| Self { streets }).find(draws))
    }

    fn has(&self, session: &Session, node: &SmolStr) -> bool {
        *node == self.streets || session.graph().depends_on(node, &self.streets)
    }

    /// The nodes whose drawn lines are its streets.
    pub fn drawn(&self, session: &Session) -> Vec<SmolStr> {
        let sources = parts::taken(session, &self.streets, Thing::Network);
        let graph = session.graph();
        let only_clips = |node: &SmolStr| {
            session.carries_plans(&Wire::first_of(node)) && !sources.iter().any(|wire| wire.node == *node)
        };
        let is_a_source = |node: &SmolStr| {
            sources.iter().any(|wire| wire.node == *node || graph.depends_on(&wire.node, node))
        };
        graph
            .nodes()
            .map(|(node, _)| node)
            .filter(|node| session.role(node).job == Job::Drawn && is_a_source(node) && !only_clips(node))
            .cloned()
            .collect()
    }

    /// Of those, the one that passes nearest to a place in plan.
    pub fn drawn_nearest(&self, session: &Session, place: DVec3) -> Option<SmolStr> {
        let gap = |node: &SmolStr| {
            let mut least = f64::INFINITY;
            for line in session.items_on(&Wire::first_of(node)) {
                let in_plan = |point| Plane::Plan.project(line.frame.transform_point3(point));
                for side in line.geometry.paths().iter().flat_map(|path| path.segments()) {
                    least =
                        least.min(triangle::to_side_squared(Plane::Plan.project(place), side.map(in_plan)));
                }
            }
            least
        };
        self.drawn(session).into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// The last of its nodes that gives a thing.
    fn giving(&self, session: &Session, thing: Thing) -> Option<Wire> {
        parts::all_giving(session, thing).filter(|wire| self.has(session, &wire.node)).last()
    }

    /// A place, moved up or down to where its roads lie.
    pub fn on_the_ground(&self, session: &Session, place: DVec3) -> DVec3 {
        match self.giving(session, Thing::Ground).and_then(|ground| session.flow(&ground)) {
            Some(Flow::Field(ground)) => {
                place.with_y(ground.height_at(place).ok().flatten().unwrap_or(place.y))
            }
            _ => place,
        }
    }

    /// The steps that it has not taken, each by its name and its fields.
    pub fn lacking(&self, session: &Session) -> impl Iterator<Item = (SmolStr, Table)> {
        let given = SHARED.into_iter().filter(|&thing| self.giving(session, thing).is_some());
        let is_new = |spec: &Spec| {
            spec.role.gives.first().is_none_or(|(thing, _)| self.giving(session, *thing).is_none())
        };
        let steps = given.flat_map(|thing| session.libraries.offered_after(thing));
        steps.filter(move |(.., spec)| is_new(spec)).map(|(name, fields, _)| (name.clone(), fields))
    }

    /// Gives it a ground, if it has none and a bridge or a street with heights of its own needs one.
    fn grade(&self, session: &mut Session) -> Option<()> {
        let is_raised = |line: Item| {
            let is_a_bridge = is_yes(line.tags.get("bridge"));
            matches!(line.geometry, Geometry::Path(_))
                && (is_a_bridge || line.rough_bounds().size().y > SURVEY)
        };
        let sources = parts::taken(session, &self.streets, Thing::Network);
        let mut lines = sources.iter().flat_map(|source| session.items_on(source));
        if self.giving(session, Thing::Ground).is_some() || !lines.any(is_raised) {
            return None;
        }
        let (name, fields, _) = session.libraries.step(Thing::CentreLines, Thing::Ground)?;
        let node =
            adding::add_node(session, &name, fields, Arrival { is_hidden: true, ..Arrival::default() })?;
        self.join(session, &node);
        Some(())
    }

    /// Wires a new node to all that it takes, and to all that take what it gives.
    fn join(&self, session: &mut Session, node: &SmolStr) {
        let members: Vec<SmolStr> = session.graph().nodes().map(|(name, _)| name.clone()).collect();
        for thing in SHARED {
            let Some(wire) = session.wire_for(node, thing).or_else(|| self.giving(session, thing)) else {
                continue;
            };
            for member in &members {
                let is_concerned = member == node || (wire.node == *node && self.has(session, member));
                if is_concerned
                    && parts::taken(session, member, thing).is_empty()
                    && let Some(socket) = parts::socket(session, member, thing)
                {
                    joining::connect(session, &wire, &socket);
                }
            }
        }
    }
}

/// The step that makes streets of a wire, if it has paths on the ground that are no streets yet.
pub fn streets_for(session: &Session, wire: &Wire) -> Option<(SmolStr, Table)> {
    let is_a_source = matches!(session.role(&wire.node).job, Job::Drawn | Job::Imports | Job::Filters);
    let is_on_the_ground = session.upstream(wire).all(|wire| !session.gives(&wire, Thing::Floors));
    let is_taken = |streets: SmolStr| session.graph().depends_on(&streets, &wire.node);
    let is_a_line = |geometry: &Geometry| {
        matches!(geometry, Geometry::Path(_))
            && geometry.bounds().size().z.max(geometry.bounds().size().x) > SHORTEST_STREET
    };
    if !is_a_source || !is_on_the_ground || all_streets(session).any(is_taken) {
        return None;
    }
    session.shapes_on(wire)?.iter().find(|item| is_a_line(&item.geometry))?;
    session.libraries.step(Thing::Network, Thing::Paving).map(|(name, fields, _)| (name, fields))
}

/// Adds a node to the district of a wire, or makes a street of that wire. `None` if it is no such step.
pub fn add(
    session: &mut Session,
    name: &str,
    fields: &Table,
    spec: &Spec,
    after: &Wire,
    arrival: Arrival,
) -> Option<SmolStr> {
    if spec.role.input_for(Thing::Network).is_some() {
        return add_street(session, name, fields, after, arrival);
    }
    let district = District::of(session, after)?;
    let is_given = |thing: &Thing| SHARED.contains(thing) && district.giving(session, *thing).is_some();
    spec.role.takes.iter().map(|(thing, _)| thing).find(|thing| is_given(thing))?;
    if spec.role.input_for(Thing::Ground).is_some() {
        district.grade(session);
    }
    let node = adding::add_node(
        session,
        name,
        fields.clone(),
        Arrival { is_hidden: true, position: arrival.position, ..Arrival::default() },
    )?;
    district.join(session, &node);
    if session.carried_by(&Wire::first_of(&node)) == Some(PortType::Shapes) {
        show(session, &node, spec);
    }
    session.selection = vec![node.clone()];
    Some(node)
}

/// A line joins the streets that there are, or else starts some.
fn add_street(
    session: &mut Session,
    name: &str,
    fields: &Table,
    line: &Wire,
    arrival: Arrival,
) -> Option<SmolStr> {
    let known = if session.role(&line.node).job == Job::Drawn { all_streets(session).next() } else { None };
    let streets = match known {
        Some(streets) => {
            for line in [line].into_iter().chain(arrival.others) {
                wiring::connect(session, line, &parts::socket(session, &streets, Thing::Network)?);
            }
            streets
        }
        None => {
            let streets =
                adding::add_node(session, name, fields.clone(), Arrival { is_hidden: true, ..arrival })?;
            nodes::toggle_output(session, &Wire::first_of(&streets));
            streets
        }
    };
    for line in [line].into_iter().chain(arrival.others) {
        adding::hide(session, line);
    }
    session.selection = vec![streets.clone()];
    Some(streets)
}

/// Shows a new node. The flat regions of the streets and the lots give way to the paving that covers them.
fn show(session: &mut Session, node: &SmolStr, spec: &Spec) {
    nodes::toggle_output(session, &Wire::first_of(node));
    let is_paved = parts::all_giving(session, Thing::Surfaces).next().is_some();
    if is_paved && spec.role.output_for(Thing::Lots).is_none() {
        let flat =
            [Thing::Paving, Thing::Lots].into_iter().flat_map(|thing| parts::all_giving(session, thing));
        for wire in flat.collect::<Vec<_>>() {
            adding::hide(session, &wire);
        }
    }
}
