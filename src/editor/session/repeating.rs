//! Running some nodes once for each item.

use super::state::{Positions, Session};
use crate::document::{Table, Value, Wire};
use crate::geometry::Bounds;
use crate::node::InputType;
use crate::shape::Shapes;
use smol_str::SmolStr;

/// How many places there are in a new row.
const ROW: f64 = 4.0;

impl Session {
    /// Makes the selection a group, unless it is one, that runs for each item of its first input. If nothing feeds it,
    /// it gets a row of places to stand on.
    pub fn run_for_each(&mut self, positions: &Positions) {
        let step = step_past(&self.selected_shapes());
        if self.selected_call().is_none() {
            self.group_selection(positions);
        }
        let Some(call) = self.selected_call() else { return };
        let lists: Vec<SmolStr> = self
            .typed
            .spec(&call)
            .into_iter()
            .flat_map(|spec| &spec.inputs)
            .filter(|input| matches!(input.takes, InputType::Shapes { .. }))
            .map(|input| input.name.clone())
            .collect();
        let is_wired =
            |input: &&SmolStr| self.graph().node(&call).is_some_and(|node| node.get(input).is_some());
        let input = match lists.iter().find(is_wired) {
            Some(wired) => wired.clone(),
            None => {
                let Some(input) = lists.first().cloned().or_else(|| self.add_input_to(&call)) else { return };
                let fields = [("kind", "repeat".into()), ("count", ROW.into()), ("step", step)];
                let row = self.insert_node("row", Table::record(fields));
                self.set_input(&call, &input, Some((&Wire::first_of(&row)).into()));
                input
            }
        };
        self.set_input(&call, "for_each", Some(input.as_str().into()));
        self.selection = vec![call];
    }

    /// Runs the whole building that a wire is a part of for each place in a row.
    pub fn make_street(&mut self, wire: &Wire, positions: &Positions) {
        let Some(plan) = self.upstream(wire).last() else { return };
        let nodes = self.graph().nodes().map(|(name, _)| name);
        self.selection = nodes.filter(|node| self.graph().depends_on(node, &plan.node)).cloned().collect();
        self.drop_picked();
        self.run_for_each(positions);
    }

    /// Gives the name of a new input of the group that a node calls, unless that is a library's.
    fn add_input_to(&mut self, call: &SmolStr) -> Option<SmolStr> {
        let inner = self.typed_along([self.trail(), std::slice::from_ref(call)].concat());
        let Some(path) = inner.path else {
            self.refuse("This group takes no shapes, and it belongs to a library.");
            return None;
        };
        let name = super::names::usable_name("on", |name| inner.graph.parameter(name).is_some());
        let fields = Table::record([("kind", "input".into()), ("name", name.as_str().into())]);
        self.edit_file(|file| file.edit_group(&path, |group| drop(group.add_node(&name, fields))));
        Some(name)
    }
}

/// A step to the east that leaves a gap after some shapes.
pub(super) fn step_past(lists: &[Shapes]) -> Value {
    const GAP: f64 = 2.0;
    let bounds = lists
        .iter()
        .flat_map(Shapes::iter)
        .map(|item| item.rough_bounds())
        .fold(Bounds::EMPTY, Bounds::union);
    let width = if bounds.is_empty() { 0.0 } else { bounds.size().x };
    Value::tuple([(width + width.clamp(1.0, GAP)).ceil(), 0.0, 0.0].map(Value::from))
}
