//! Running some nodes once for each item.

use super::{adding, grouping, nodes};
use crate::document::{Table, Wire};
use crate::editor::session::{Positions, Session};
use crate::kinds::idioms;
use crate::node::InputType;
use smol_str::SmolStr;

/// How many places there are in a new row.
const ROW: f64 = 4.0;

/// Makes the selection a group, unless it is one, that runs for each item of its first input. If nothing feeds it,
/// it gets a row of places to stand on.
pub fn run_for_each(session: &mut Session, positions: &Positions) {
    let step = adding::step_past(&session.selected_shapes());
    if session.selected_call().is_none() {
        grouping::group_selection(session, positions);
    }
    let Some(call) = session.selected_call() else { return };
    let lists: Vec<SmolStr> = session
        .typed
        .spec(&call)
        .into_iter()
        .flat_map(|spec| &spec.inputs)
        .filter(|input| matches!(input.takes, InputType::Shapes { .. }))
        .map(|input| input.name.clone())
        .collect();
    let is_wired = |input: &&SmolStr| session.is_set(&call, input);
    let input = match lists.iter().find(is_wired) {
        Some(wired) => wired.clone(),
        None => {
            let Some(input) = lists.first().cloned().or_else(|| add_input_to(session, &call)) else { return };
            let row = adding::insert_node(session, "row", idioms::repeat(ROW, step));
            session.set_input(&call, &input, Some((&Wire::first_of(&row)).into()));
            input
        }
    };
    nodes::set_for_each(session, &call, &input);
    session.selection = vec![call];
}

/// Gives the name of a new input of the group that a node calls, unless that is a library's.
fn add_input_to(session: &mut Session, call: &SmolStr) -> Option<SmolStr> {
    let inner = session.typed_along([session.trail(), std::slice::from_ref(call)].concat());
    let Some(path) = inner.path else {
        session.refuse("This group takes no shapes, and it belongs to a library.");
        return None;
    };
    let name = super::names::usable_name("on", |name| inner.graph.parameter(name).is_some());
    let fields = Table::record([("kind", "input".into()), ("name", name.as_str().into())]);
    session.edit_file(|file| file.edit_group(&path, |group| drop(group.add_node(&name, fields))));
    Some(name)
}
