//! Adding a node so that it shows at once, and nothing that was on show is lost.

use super::arrival::Arrival;
use super::repeating::step_past;
use super::state::Session;
use super::wiring::Socket;
use crate::document::{Table, Value, Wire, free_name};
use crate::node::{InputType, Mode, PortType, Spec};
use crate::shape::Geometry;
use smol_str::SmolStr;

/// What site plans call the number of a building's storeys.
const STOREY_TAGS: [&str; 4] = ["storeys", "building:levels", "levels", "floors"];

/// Whether a node gives back what it is given, changed, so that it can stand in for its source.
fn stands_in(spec: &Spec) -> bool {
    let needs_more = ["place", "intersect", "slice", "filter", "drop"].contains(&spec.kind.as_str());
    let is_a_change = ["Arranging", "Booleans", "Asking", "Finishing"].contains(&spec.family);
    !needs_more && (is_a_change || ["tag", "displace"].contains(&spec.kind.as_str()))
}

fn makes_solids(spec: &Spec) -> bool {
    let makers = ["wall", "roof", "panels", "loft_panels", "voxel_mesh", "import_mesh"];
    let is_outline = ["bays", "opening"].contains(&spec.kind.as_str());
    !is_outline
        && (["Solids", "Solids from outlines", "Groups"].contains(&spec.family)
            || makers.contains(&spec.kind.as_str()))
}

impl Session {
    /// Adds a node as it is given, and selects it.
    pub(super) fn insert_node(&mut self, name: &str, fields: Table) -> SmolStr {
        let mut name = SmolStr::new(name);
        self.edit(|graph| name = graph.add_node(&name, fields));
        self.give_keys(std::slice::from_ref(&name));
        self.selection = self.graph().node(&name).map(|_| name.clone()).into_iter().collect();
        name
    }

    /// Adds a node, wires it, shows it and selects it.
    pub fn add_node(&mut self, name: &str, fields: Table, arrival: Arrival) -> Option<SmolStr> {
        if !self.is_editable() {
            return None;
        }
        let name = self.insert_node(name, fields);
        if let Some(position) = arrival.position {
            self.edit(|graph| graph.set_position(&name, position));
        }
        let Some(spec) = self.typed.spec(&name).cloned() else { return Some(name) };
        let source = arrival.source.map(|wire| self.find_or_add_source(&spec, wire));
        let input = source
            .as_ref()
            .and_then(|wire| spec.listed_inputs().find(|input| input.port() == self.carried_by(wire)));
        let source = source.filter(|_| input.is_some());
        if let Some((source, input)) = source.as_ref().zip(input) {
            let can_take_over =
                arrival.source == Some(source) && self.carried_by(source) == Some(spec.outputs[0].carries);
            let is_a_part = stands_in(&spec) && self.is_merged(source);
            if can_take_over && (arrival.takes_over || is_a_part || spec.family == "Finishing") {
                self.hand_over(source, &Wire::first_of(&name));
            }
            self.connect(source, &Socket { node: name.clone(), input: input.name.clone(), index: 0 });
        }
        self.set_starting_values(&name, &spec, source.as_ref());
        if let Some(source) = &source {
            self.build_in(&name, &spec, source);
        }
        // A facade has doors of its own, and takes the place of a `door` node.
        self.graph().node(&name)?;
        if spec.outputs[0].carries == PortType::Shapes && spec.kind != "input" && !arrival.is_hidden {
            self.show_new(&name, &spec, source.as_ref());
        }
        self.selection = vec![name.clone()];
        Some(name)
    }

    /// Whether all that a wire feeds is a `merge`, as one part of a whole.
    fn is_merged(&self, wire: &Wire) -> bool {
        let mut fed = self.graph().nodes().filter(|(_, node)| node.wires().contains(wire));
        fed.next().is_some_and(|(name, _)| self.kind_of(name) == "merge") && fed.next().is_none()
    }

    /// Feeds all that one wire feeds, outputs too, from another.
    pub(super) fn hand_over(&mut self, old: &Wire, new: &Wire) {
        self.edit(|graph| {
            let own: Vec<(SmolStr, Value)> = graph
                .node(&new.node)
                .into_iter()
                .flat_map(|node| node.fields())
                .map(|(input, value)| (input.clone(), value.clone()))
                .collect();
            graph.rewire(|wire| vec![if wire == old { new } else { wire }.clone()]);
            own.into_iter().for_each(|(input, value)| graph.set_input(&new.node, &input, value));
        });
    }

    /// Defaults are part of the format, so where one would show nothing, a better value is written out.
    fn set_starting_values(&mut self, name: &str, spec: &Spec, source: Option<&Wire>) {
        match spec.kind.as_str() {
            "repeat" => {
                let copied = source.and_then(|source| self.shapes_on(source)).cloned();
                self.set_input(name, "step", Some(step_past(copied.as_slice())));
            }
            "storeys" => {
                let plans =
                    source.and_then(|source| self.upstream(source).find_map(|wire| self.shapes_on(&wire)));
                let is_given = |tag: &&str| {
                    plans.is_some_and(|plans| plans.iter().any(|plan| plan.tags.get(tag).is_some()))
                };
                let count = STOREY_TAGS
                    .into_iter()
                    .find(is_given)
                    .map(|tag| format!("tag('{tag}', 3)").as_str().into());
                self.set_input(name, "count", count);
            }
            "extrude" if source.is_some_and(|source| self.carries_plans(source)) => {
                self.set_input(name, "height", Some(3.0.into()))
            }
            _ => {}
        }
    }

    fn show_new(&mut self, name: &SmolStr, spec: &Spec, source: Option<&Wire>) {
        let result = Wire::first_of(name);
        if self.output_of(&result).is_some() {
            return;
        }
        let shown_as = source.and_then(|source| self.output_of(source));
        // An outline is on show only until something is made of it.
        let is_from_outlines = source.is_some_and(|source| !self.carries_meshes(source));
        let needs_more =
            spec.listed_inputs().skip(1).any(|input| input.takes == InputType::Shapes { optional: false });
        match (shown_as, source) {
            (Some(output), _) if stands_in(spec) => self.edit(|graph| graph.set_output(&output, &result)),
            (Some(output), Some(source)) if is_from_outlines && spec.mode != Mode::Make && !needs_more => {
                self.edit(|graph| graph.set_output(&output, &result));
                if output == source.node {
                    self.name_output(&output, name);
                }
            }
            (None, Some(source)) if stands_in(spec) => self.show_among_the_rest(source, &result),
            (_, Some(_)) if makes_solids(spec) || spec.kind == "storeys" => self.toggle_output(&result),
            (_, None) if spec.mode == Mode::Make || makes_solids(spec) || spec.family == "Imports" => {
                self.toggle_output(&result)
            }
            _ if self.graph().outputs().next().is_none() => self.toggle_output(&result),
            _ => {}
        }
    }

    /// Where a filter has taken some items of an output, shows what is made of them together with the others.
    fn show_among_the_rest(&mut self, filter: &Wire, result: &Wire) {
        let is_filter = self.kind_of(&filter.node) == "filter" && filter.output.is_none();
        let whole = self
            .upstream(filter)
            .skip(1)
            .find(|wire| self.kind_of(&wire.node) != "inspect" || self.output_of(wire).is_some());
        let Some(output) = whole.filter(|_| is_filter).and_then(|whole| self.output_of(&whole)) else {
            return;
        };
        let parts = Value::list([result, &Wire::named(&filter.node, "rest")].map(Value::from));
        let merge =
            self.insert_node("together", Table::record([("kind", "merge".into()), ("shapes", parts)]));
        self.edit(|graph| graph.set_output(&output, &Wire::first_of(&merge)));
    }

    /// Names an output after a node. In a group that is called, the calls follow.
    fn name_output(&mut self, old: &str, node: &str) {
        let new = free_name(node, |name| self.graph().outputs().any(|(other, _)| other == name));
        self.rename_output(old, &new);
    }

    /// Connects a wire that was dragged. A shape that is on show under its own name gives way to the boolean that it
    /// now feeds, as it would hide the result.
    pub fn connect_by_hand(&mut self, wire: &Wire, socket: &Socket) {
        let is_boolean = self.typed.spec(&socket.node).is_some_and(|spec| spec.family == "Booleans");
        let gives_way = is_boolean && self.trail().is_empty() && self.may_connect(wire, socket).is_ok();
        self.connect(wire, socket);
        let is_checked = |output: &SmolStr| self.file().checks().any(|check| check.output() == output);
        let output =
            self.output_of(wire).filter(|output| gives_way && *output == wire.node && !is_checked(output));
        let Some(output) = output else { return };
        self.edit(|graph| graph.remove_output(&output));
        if !self.graph().outputs().any(|(_, shown)| self.graph().depends_on(&shown.node, &socket.node)) {
            self.toggle_output(&Wire::first_of(&socket.node));
        }
    }

    /// Leads the wire in a socket through a `reroute` at a place.
    pub fn reroute(&mut self, wire: &Wire, socket: &Socket, position: [f64; 2]) {
        if self.carried_by(wire) != Some(PortType::Shapes) {
            return self.refuse("Only a wire of shapes can be rerouted.");
        }
        let fields = Table::record([("kind", "reroute".into())]);
        let arrival =
            Arrival { source: Some(wire), is_hidden: true, position: Some(position), takes_over: false };
        if let Some(point) = self.add_node("reroute", fields, arrival) {
            self.feed(&point, socket);
        }
    }

    /// A wire that has not been evaluated yet goes by its node.
    fn carries_meshes(&self, wire: &Wire) -> bool {
        match self.shapes_on(wire).and_then(|shapes| shapes.first()) {
            Some(item) => matches!(item.geometry, Geometry::Mesh(_)),
            None => self
                .upstream(wire)
                .any(|wire| self.typed.spec(&wire.node).is_some_and(|spec| makes_solids(spec))),
        }
    }
}
