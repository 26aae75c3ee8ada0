//! What the graph and its last evaluation say about the nodes on the canvas.

use super::state::Session;
use crate::document::{Value, Wire};
use crate::engine::{Problem, Severity};
use crate::expression::Expression;
use crate::geometry::Plane;
use crate::node::{Flow, Handle, Input, Job, Output, PortType, Role, Thing};
use crate::shape::{Edit, Item, Scalar, Shapes};
use glam::DAffine3;
use smol_str::SmolStr;
use std::sync::LazyLock;

impl Session {
    pub fn flow(&self, wire: &Wire) -> Option<&Flow> {
        let output = self.typed.spec(&wire.node)?.output(wire.output.as_deref()).ok()?;
        self.evaluated.focus().nodes.get(&wire.node)?.flows.get(output)
    }

    pub fn shapes_on(&self, wire: &Wire) -> Option<&Shapes> {
        self.flow(wire)?.shapes()
    }

    pub fn items_on(&self, wire: &Wire) -> Vec<Item> {
        self.shapes_on(wire).into_iter().flat_map(Shapes::iter).collect()
    }

    /// A wire that has not been evaluated yet goes by its node.
    pub fn carries_plans(&self, wire: &Wire) -> bool {
        match self.shapes_on(wire).and_then(Shapes::first) {
            Some(item) => item.geometry.region().is_some_and(|region| region.plane == Plane::Plan),
            None => [Thing::Plan, Thing::Floors, Thing::Top].into_iter().any(|thing| self.gives(wire, thing)),
        }
    }

    /// Whether a wire carries wall regions, as bays, sides and slopes are.
    pub fn carries_panels(&self, wire: &Wire) -> bool {
        let first = self.shapes_on(wire).and_then(Shapes::first);
        first.is_some_and(|item| item.geometry.region().is_some_and(|region| region.plane == Plane::Wall))
    }

    /// An input as it is set, or else its default.
    pub fn written(&self, node: &str, input: &str) -> Option<Value> {
        self.graph().node(node)?.get(input).or(Some(&self.typed.spec(node)?.input(input)?.default)).cloned()
    }

    /// An empty one if the node's kind is not known.
    pub fn role(&self, node: &str) -> &Role {
        static UNKNOWN: LazyLock<Role> = LazyLock::new(Role::default);
        self.typed.spec(node).map_or(&UNKNOWN, |spec| &spec.role)
    }

    /// Each output of a node, with its wire.
    pub fn outputs_of<'a>(&'a self, node: &'a str) -> impl Iterator<Item = (Wire, &'a Output)> {
        let outputs = self.typed.spec(node).into_iter().flat_map(|spec| spec.outputs.iter().enumerate());
        outputs.map(move |(index, output)| {
            (if index == 0 { Wire::first_of(node) } else { Wire::named(node, &output.name) }, output)
        })
    }

    /// The output by which a node gives a thing.
    pub fn wire_for(&self, node: &str, thing: Thing) -> Option<Wire> {
        let output = self.role(node).output_for(thing)?;
        let is_first = self.typed.spec(node)?.outputs[0].name == *output;
        Some(if is_first { Wire::first_of(node) } else { Wire::named(node, output) })
    }

    pub fn gives(&self, wire: &Wire, thing: Thing) -> bool {
        self.wire_for(&wire.node, thing).as_ref() == Some(wire)
    }

    /// The first of a node's inputs that has a handle.
    pub fn handled(&self, node: &str, handle: Handle) -> Option<&Input> {
        self.typed.spec(node)?.inputs.iter().find(|input| input.handle == Some(handle))
    }

    /// The number that such an input comes to.
    pub fn handled_number(&self, node: &str, handle: Handle) -> Option<f64> {
        self.number_in(node, &self.written(node, &self.handled(node, handle)?.name)?)
    }

    /// Whether the file gives an input, and does not leave it at its default.
    pub fn is_set(&self, node: &str, input: &str) -> bool {
        self.graph().node(node).is_some_and(|node| node.get(input).is_some())
    }

    /// `None` for a node of unknown kind.
    pub fn carried_by(&self, wire: &Wire) -> Option<PortType> {
        let spec = self.typed.spec(&wire.node)?;
        Some(spec.outputs[spec.output(wire.output.as_deref()).ok()?].carries)
    }

    /// The name under which a wire is an output.
    pub fn output_of(&self, wire: &Wire) -> Option<SmolStr> {
        self.graph().outputs().find(|(_, shown)| shown == wire).map(|(name, _)| name.clone())
    }

    /// The selected node's first output, unless nothing uses that and another of them is on show.
    pub fn selected_wire_in_use(&self) -> Option<Wire> {
        let first = self.selected_wire()?;
        let is_used = self.output_of(&first).is_some()
            || self.graph().nodes().any(|(_, node)| node.wires().contains(&first));
        let shown = self.graph().outputs().map(|(_, wire)| wire).find(|wire| wire.node == first.node);
        Some(shown.filter(|_| !is_used).unwrap_or(first))
    }

    /// The map of the selected node, if it is a study.
    pub fn selected_map(&self) -> Option<Wire> {
        let node = self.selected().filter(|node| self.role(node).job == Job::Studies)?;
        Some(Wire { node, output: Some("map".into()) })
    }

    /// A study's first output would only show its shapes a second time.
    pub fn selected_wire_to_show(&self) -> Option<Wire> {
        self.selected_map().or_else(|| self.selected_wire())
    }

    /// The first wire of shapes into a node.
    pub fn subject_wire(&self, node: &str) -> Option<Wire> {
        let spec = self.typed.spec(node)?;
        self.graph().node(node)?.get(&spec.inputs[spec.first_shapes()?].name)?.wires().into_iter().next()
    }

    /// A wire, and then the first wire into each node behind it. A faulty graph may have a loop.
    pub fn upstream(&self, wire: &Wire) -> impl Iterator<Item = Wire> + use<'_> {
        let behind = |wire: &Wire| self.subject_wire(&wire.node);
        std::iter::successors(Some(wire.clone()), behind).take(self.typed.specs.len())
    }

    /// The nodes whose first wire of shapes this is.
    pub fn fed_by(&self, wire: &Wire) -> impl Iterator<Item = SmolStr> + use<'_> {
        let wire = Some(wire.clone());
        self.graph().nodes().map(|(name, _)| name.clone()).filter(move |name| self.subject_wire(name) == wire)
    }

    /// The problems of the graph on the canvas, less the notes and the warnings that have been dismissed.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.evaluated
            .focus()
            .problems
            .iter()
            .filter(|problem| !self.is_dismissed(problem) && !self.is_note(problem))
    }

    /// What an import that has given its shapes says of the file, such as the texts that it left out, is no problem. What
    /// names an input to set is one.
    pub fn is_note(&self, problem: &Problem) -> bool {
        let is_good_import = |node: &SmolStr| {
            self.role(node).job == Job::Imports
                && self.evaluated.shapes_of(node).is_some_and(|shapes| !shapes.is_empty())
        };
        problem.severity == Severity::Warning
            && !problem.message.contains('`')
            && problem.node.as_ref().is_some_and(is_good_import)
    }

    /// Hides a warning, or all that have been folded into one.
    pub fn dismiss(&mut self, warning: &Problem) {
        let all = self.evaluated.focus().problems.iter();
        self.dismissed.extend(
            all.filter(|other| other.node == warning.node && warning.message.starts_with(other.cause()))
                .cloned(),
        );
    }

    pub fn is_dismissed(&self, problem: &Problem) -> bool {
        let is_alike = |other: &Problem| other.node == problem.node && other.cause() == problem.cause();
        problem.severity == Severity::Warning && self.dismissed.iter().any(is_alike)
    }

    /// The picked items, or else the first output of each selected node, in the world.
    pub fn selected_shapes(&self) -> Vec<Shapes> {
        let report = self.evaluated.focus();
        let in_world = |shapes: &Shapes| {
            if report.host == DAffine3::IDENTITY {
                return shapes.clone();
            }
            shapes.edited(Edit::Move(report.host))
        };
        match self.picked() {
            Some(picked) => {
                let placed = |item: &Item| Item { frame: picked.placement * item.frame, ..item.clone() };
                vec![in_world(&picked.items.iter().map(placed).collect())]
            }
            None => self
                .selection
                .iter()
                .filter_map(|node| self.evaluated.shapes_of(node))
                .map(in_world)
                .collect(),
        }
    }

    /// The frame of a node's first item, in the world.
    pub fn frame_of(&self, node: &str) -> Option<DAffine3> {
        Some(self.evaluated.focus().host * self.evaluated.shapes_of(node)?.first()?.frame)
    }

    /// The first of the items that a node works on one by one.
    pub fn first_subject(&self, node: &str) -> Option<Item> {
        let wires = self.graph().node(node)?.get(self.typed.subject(node)?)?.wires();
        wires.iter().find_map(|wire| self.flow(wire)?.shapes()?.first())
    }

    /// Inside a group, it is what the call gives.
    pub fn value_of_parameter(&self, name: &str) -> Option<Scalar> {
        let parameter = self.graph().parameter(name)?;
        let given = self.evaluated.focus().arguments.iter().find(|given| given.0 == name);
        given.map(|given| given.1.clone()).or_else(|| parameter.value().as_scalar())
    }

    /// The names that a node's expressions can read, with their values for its first item.
    pub fn names_for(&self, node: &str) -> Vec<(SmolStr, Scalar)> {
        let parameters = self
            .graph()
            .parameters()
            .filter_map(|(name, _)| Some((name.clone(), self.value_of_parameter(name)?)));
        let tags = self.first_subject(node).into_iter().flat_map(|item| item.tags.iter());
        parameters.chain(tags).collect()
    }

    /// What a number, an expression or a wire comes to for a node's first item.
    pub fn number_in(&self, node: &str, value: &Value) -> Option<f64> {
        if let Some(Flow::Number(number)) = Wire::of(value).and_then(|wire| self.flow(&wire)) {
            return Some(*number);
        }
        match value {
            Value::Text(text) => {
                Expression::parse(text).ok()?.run(&self.names_for(node)[..]).ok()?.number().ok()
            }
            _ => value.as_number(),
        }
    }
}
