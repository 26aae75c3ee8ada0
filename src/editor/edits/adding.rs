//! Adding a node so that it shows at once, and nothing that was on show is lost.

use super::wiring::{self, Socket};
use super::{keys, nodes};
use crate::document::{KEY, Node, Table, Value, Wire, free_name};
use crate::editor::session::Session;
use crate::geometry::Bounds;
use crate::kinds::idioms;
use crate::node::{Handle, Input, InputType, Job, Mode, PortType, Spec, Thing};
use crate::shape::{Geometry, Shapes};
use smol_str::SmolStr;

/// What site plans call the number of a building's storeys.
const STOREY_TAGS: [&str; 4] = ["storeys", "building:levels", "levels", "floors"];

/// How a new node is joined to the graph.
#[derive(Clone, Copy, Default)]
pub struct Arrival<'a> {
    /// What feeds it.
    pub source: Option<&'a Wire>,
    /// More wires for it, as when several nodes are selected.
    pub others: &'a [Wire],
    /// Whatever the source feeds is fed by the new node instead.
    pub takes_over: bool,
    /// It is made for one socket, and so is no output.
    pub is_hidden: bool,
    /// With none, the canvas finds it a place.
    pub position: Option<[f64; 2]>,
}

impl<'a> Arrival<'a> {
    pub fn after(source: &'a Wire) -> Self {
        Self { source: Some(source), ..Self::default() }
    }
}

/// Adds a node as it is given, and selects it.
pub fn insert_node(session: &mut Session, name: &str, fields: Table) -> SmolStr {
    let mut name = SmolStr::new(name);
    session.edit(|graph| name = graph.add_node(&name, fields));
    keys::give_keys(session, std::slice::from_ref(&name));
    session.selection = session.graph().node(&name).map(|_| name.clone()).into_iter().collect();
    name
}

/// The first output of a node that has just these fields, which is added if there is none.
pub fn find_or_insert(session: &mut Session, name: &str, fields: Table) -> Wire {
    let is_alike = |node: &Node| {
        let has_no_more = node.fields().all(|(field, _)| field == KEY || fields.get(field).is_some());
        has_no_more && fields.iter().all(|(field, value)| node.get(field) == Some(value))
    };
    let known = session.graph().nodes().find(|(_, node)| is_alike(node)).map(|(name, _)| name.clone());
    Wire::first_of(&known.unwrap_or_else(|| insert_node(session, name, fields)))
}

/// Adds a node, wires it, shows it and selects it.
pub fn add_node(session: &mut Session, name: &str, fields: Table, arrival: Arrival) -> Option<SmolStr> {
    if !session.is_editable() {
        return None;
    }
    let name = insert_node(session, name, fields);
    if let Some(position) = arrival.position {
        session.edit(|graph| graph.set_position(&name, position));
    }
    let Some(spec) = session.typed.spec(&name).cloned() else { return Some(name) };
    let socket = |input: &Input| Socket { node: name.clone(), input: input.name.clone(), index: usize::MAX };
    let carried = arrival.source.and_then(|wire| session.carried_by(wire));
    let mut inputs = spec.listed_inputs().filter(|input| carried.is_some() && input.port() == carried);
    let (first, second) = (inputs.next(), inputs.next());
    let source = arrival.source.filter(|_| first.is_some());
    if let Some((source, input)) = source.zip(first) {
        let is_a_part = spec.role.job.stands_in() && is_merged(session, source);
        let wants_over = arrival.takes_over || is_a_part || spec.role.job.finishes();
        if wants_over && carried == Some(spec.outputs[0].carries) {
            hand_over(session, source, &Wire::first_of(&name));
        }
        wiring::connect(session, source, &Socket { index: 0, ..socket(input) });
    }
    set_starting_values(session, &name, &spec, source);
    let is_shown = spec.outputs[0].carries == PortType::Shapes && !arrival.is_hidden;
    if is_shown && !session.graph().node(&name)?.is_group_input() {
        show_new(session, &name, &spec, source, !arrival.others.is_empty());
    }
    // Its second input takes the others, unless it can do without one.
    let second = second.filter(|input| input.takes != InputType::Shapes { optional: true });
    if let Some(input) = second.or(first) {
        for other in arrival.others {
            if session.carried_by(other) == carried {
                connect_by_hand(session, other, &socket(input));
            }
        }
    }
    session.selection = vec![name.clone()];
    Some(name)
}

/// Whether all that a wire feeds is a merge, as one part of a whole.
fn is_merged(session: &Session, wire: &Wire) -> bool {
    let mut fed = session.graph().nodes().filter(|(_, node)| node.wires().contains(wire));
    fed.next().is_some_and(|(name, _)| session.role(name).job == Job::Merges) && fed.next().is_none()
}

/// Feeds all that one wire feeds, outputs too, from another.
fn hand_over(session: &mut Session, old: &Wire, new: &Wire) {
    hand_over_except(session, old, new, &[]);
}

/// As [`hand_over`], but some nodes keep the old wire.
pub fn hand_over_except(session: &mut Session, old: &Wire, new: &Wire, keepers: &[SmolStr]) {
    session.edit(|graph| {
        let before = graph.clone();
        graph.rewire(|wire| vec![if wire == old { new } else { wire }.clone()]);
        for name in keepers.iter().chain([&new.node]) {
            let fields = before.node(name).into_iter().flat_map(|node| node.fields());
            fields.for_each(|(input, value)| graph.set_input(name, input, value.clone()));
        }
    });
}

/// A step to the east that leaves a gap after some shapes.
pub fn step_past(lists: &[Shapes]) -> Value {
    const GAP: f64 = 2.0;
    let items = lists.iter().flat_map(Shapes::iter);
    let bounds = items.map(|item| item.rough_bounds()).fold(Bounds::EMPTY, Bounds::union);
    let width = if bounds.is_empty() { 0.0 } else { bounds.size().x };
    Value::tuple([(width + width.clamp(1.0, GAP)).ceil(), 0.0, 0.0].map(Value::from))
}

/// Defaults are part of the format, so where one would show nothing, a better value is written out.
fn set_starting_values(session: &mut Session, name: &str, spec: &Spec, source: Option<&Wire>) {
    if spec.role.job == Job::Repeats {
        let copied = source.and_then(|source| session.shapes_on(source)).cloned();
        session.set_input(name, idioms::STEP, Some(step_past(copied.as_slice())));
    }
    for input in &spec.inputs {
        let value = match input.handle {
            Some(Handle::Storeys) => source.and_then(|source| count_by_tag(session, source)),
            Some(Handle::Depth) if source.is_some_and(|source| session.carries_plans(source)) => {
                Some(3.0.into())
            }
            _ => None,
        };
        if value.is_some() && !session.is_set(name, &input.name) {
            session.set_input(name, &input.name, value);
        }
    }
}

fn count_by_tag(session: &Session, plans: &Wire) -> Option<Value> {
    let plans = session.upstream(plans).find_map(|wire| session.shapes_on(&wire))?;
    let tag = STOREY_TAGS.into_iter().find(|tag| plans.iter().any(|plan| plan.tags.get(tag).is_some()))?;
    Some(format!("tag('{tag}', 3)").as_str().into())
}

fn show_new(session: &mut Session, name: &SmolStr, spec: &Spec, source: Option<&Wire>, has_others: bool) {
    let result = Wire::first_of(name);
    if session.output_of(&result).is_some() {
        return;
    }
    let job = spec.role.job;
    let shown_as = source.and_then(|source| session.output_of(source));
    // An outline is on show only until something is made of it.
    let is_from_outlines = source.is_some_and(|source| !carries_meshes(session, source));
    let needs_more =
        spec.listed_inputs().skip(1).any(|input| input.takes == InputType::Shapes { optional: false });
    match (shown_as, source) {
        (Some(output), _) if job.stands_in() || (job.is_boolean() && has_others) => {
            session.edit(|graph| graph.set_output(&output, &result))
        }
        (Some(output), Some(source)) if is_from_outlines && spec.mode != Mode::Make && !needs_more => {
            session.edit(|graph| graph.set_output(&output, &result));
            if output == source.node {
                name_output(session, &output, name);
            }
        }
        (None, Some(source)) if job.stands_in() => show_among_the_rest(session, source, &result),
        _ if job == Job::MakesSolids => nodes::toggle_output(session, &result),
        (_, Some(_)) if session.gives(&result, Thing::Floors) => nodes::toggle_output(session, &result),
        (_, None) if spec.mode == Mode::Make || job == Job::Imports => nodes::toggle_output(session, &result),
        _ if session.graph().outputs().next().is_none() => nodes::toggle_output(session, &result),
        _ => {}
    }
}

/// Where a filter has taken some items of an output, shows what is made of them together with the others.
fn show_among_the_rest(session: &mut Session, filter: &Wire, result: &Wire) {
    if session.role(&filter.node).job != Job::Filters || filter.output.is_some() {
        return;
    }
    let is_whole =
        |wire: &Wire| session.role(&wire.node).job != Job::Tags || session.output_of(wire).is_some();
    let Some(whole) = session.upstream(filter).skip(1).find(is_whole) else { return };
    let Some(output) = session.output_of(&whole) else { return };
    let merge = insert_node(
        session,
        "together",
        idioms::merge(&[result.clone(), Wire::named(&filter.node, idioms::REST)]),
    );
    session.edit(|graph| graph.set_output(&output, &Wire::first_of(&merge)));
}

/// Names an output after a node. In a group that is called, the calls follow.
fn name_output(session: &mut Session, old: &str, node: &str) {
    let new = free_name(node, |name| session.graph().outputs().any(|(other, _)| other == name));
    nodes::rename_output(session, old, &new);
}

/// Stops showing a wire that is an output under its node's name, unless a check needs that. Gives whether it did.
pub fn hide(session: &mut Session, wire: &Wire) -> bool {
    let is_checked = |output: &SmolStr| session.file().checks().any(|check| check.output() == output);
    let output = session.output_of(wire).filter(|output| *output == wire.node && !is_checked(output));
    output.inspect(|output| session.edit(|graph| graph.remove_output(output))).is_some()
}

/// Connects a wire that was dragged. A shape that is on show under its own name gives way to the boolean that it
/// now feeds, as it would hide the result.
pub fn connect_by_hand(session: &mut Session, wire: &Wire, socket: &Socket) {
    let is_boolean = session.role(&socket.node).job.is_boolean();
    let gives_way =
        is_boolean && session.trail().is_empty() && wiring::may_connect(session, wire, socket).is_ok();
    wiring::connect(session, wire, socket);
    if gives_way
        && hide(session, wire)
        && !session.graph().outputs().any(|(_, shown)| session.graph().depends_on(&shown.node, &socket.node))
    {
        nodes::toggle_output(session, &Wire::first_of(&socket.node));
    }
}

/// Leads the wire in a socket through a point on the canvas.
pub fn reroute(session: &mut Session, wire: &Wire, socket: &Socket, position: [f64; 2]) {
    if session.carried_by(wire) != Some(PortType::Shapes) {
        return session.refuse("Only a wire of shapes can be rerouted.");
    }
    let arrival = Arrival { is_hidden: true, position: Some(position), ..Arrival::after(wire) };
    if let Some(point) = add_node(session, "reroute", idioms::reroute(), arrival) {
        wiring::feed(session, &point, socket);
    }
}

/// A wire that has not been evaluated yet goes by its node.
fn carries_meshes(session: &Session, wire: &Wire) -> bool {
    match session.shapes_on(wire).and_then(|shapes| shapes.first()) {
        Some(item) => matches!(item.geometry, Geometry::Mesh(_)),
        None => session.upstream(wire).any(|wire| session.role(&wire.node).job == Job::MakesSolids),
    }
}
