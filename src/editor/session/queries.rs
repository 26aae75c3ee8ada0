//! What the graph and its last evaluation say about the nodes on the canvas.

use super::state::Session;
use crate::document::{Value, Wire};
use crate::engine::{Problem, Severity};
use crate::expression::Expression;
use crate::geometry::Plane;
use crate::node::Flow;
use crate::shape::{Edit, Item, Scalar, Shapes};
use glam::DAffine3;
use smol_str::SmolStr;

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
            None => ["polygon", "rectangle", "storeys"].contains(&self.kind_of(&wire.node)),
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

    /// For a call, the name of its group. Empty if it is not known.
    pub fn kind_of(&self, node: &str) -> &str {
        self.typed.spec(node).map_or("", |spec| &spec.kind)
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
        let node = self.selected().filter(|node| ["sun_hours", "sky"].contains(&self.kind_of(node)))?;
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

    /// The problems of the graph on the canvas, less the warnings that have been dismissed.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.evaluated.focus().problems.iter().filter(|problem| !self.is_dismissed(problem))
    }

    /// Hides a warning, or all that have been folded into one.
    pub fn dismiss(&mut self, warning: &Problem) {
        let all = self.evaluated.focus().problems.iter();
        self.dismissed.extend(
            all.filter(|other| other.node == warning.node && warning.message.starts_with(other.cause()))
                .cloned(),
        );
    }

    fn is_dismissed(&self, problem: &Problem) -> bool {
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
            Some(picked) => vec![in_world(&picked.items.clone().into())],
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

    /// The names that a node's expressions can read, with their values for its first item.
    pub fn names_for(&self, node: &str) -> Vec<(SmolStr, Scalar)> {
        let arguments = &self.evaluated.focus().arguments;
        let parameters = self.graph().parameters().filter_map(|(name, parameter)| {
            let given = arguments.iter().find(|given| given.0 == *name).map(|given| given.1.clone());
            Some((name.clone(), given.or_else(|| parameter.value().as_scalar())?))
        });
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
