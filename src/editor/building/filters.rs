//! Making the filter that keeps some items.

use super::describing;
use super::floors::Floor;
use crate::document::{EXCEPT, Exception, Node, OMIT, Table, Value, WHERE, Wire};
use crate::editor::edits::{adding, exposing};
use crate::editor::session::{Picked, Session, Widening};
use crate::kinds::idioms;
use crate::node::{PortType, Spec, Thing};
use crate::shape::Item;
use glam::DVec3;

/// `all` are the items of `source`. Where no tag tells the chosen ones apart, they are numbered first.
pub fn keeping(
    session: &mut Session,
    name: &str,
    source: &Wire,
    chosen: &[Item],
    all: &[Item],
    widening: Option<Widening>,
) -> Wire {
    let (source, keep) = match describing::condition(chosen, all, widening, session.graph()) {
        Some(keep) => (source.clone(), keep),
        None => {
            let index = |own: &Item| all.iter().position(|item| item.identity == own.identity);
            let tag = describing::reading("item_index", session.graph());
            let terms: Vec<_> =
                chosen.iter().filter_map(index).map(|index| format!("{tag} == {index}")).collect();
            (
                adding::find_or_insert(session, "numbered", idioms::inspect(source, "item_")),
                terms.join(" || "),
            )
        }
    };
    Wire::first_of(&adding::insert_node(session, name, idioms::filter(&source, &keep)))
}

/// Adds a filter that keeps some picked items, and selects it.
pub fn of_picked(session: &mut Session, picked: &Picked, name: &str) -> Wire {
    let all = session.items_on(&picked.wire);
    if picked.hosts.is_some() {
        return keeping(session, name, &picked.wire, &picked.items, &all, None);
    }
    let source = free_of_their_wall(session, &picked.wire);
    keeping(session, name, &source, &picked.clicked_items(), &all, picked.widening)
}

/// A wire that carries just one floor.
pub fn of_floor(session: &mut Session, floor: &Floor) -> Wire {
    let all = session.items_on(&floor.wire);
    let chosen = std::slice::from_ref(&floor.item);
    match describing::condition(chosen, &all, None, session.graph()) {
        Some(keep) => adding::find_or_insert(session, &floor.name(), idioms::filter(&floor.wire, &keep)),
        None => keeping(session, &floor.name(), &floor.wire, chosen, &all, None),
    }
}

/// A facade's own bays cannot be wired back into it, so this gives the same ones from a node beside it.
fn free_of_their_wall(session: &mut Session, panels: &Wire) -> Wire {
    let group = session.role(&panels.node).panels_by.clone().filter(|_| session.gives(panels, Thing::Panels));
    let Some((group, owner)) = group.zip(session.graph().node(&panels.node)) else { return panels.clone() };
    let file = owner.get("file").map(|file| ("file", file.clone()));
    let mut fields = Table::record(
        [("kind", "group".into())].into_iter().chain(file).chain([("group", group.as_str().into())]),
    );
    let Some(spec) = session.libraries.spec_of(&fields).cloned() else { return panels.clone() };
    for (index, input) in spec.inputs.iter().enumerate() {
        let is_given = session.is_set(&panels.node, &input.name);
        let value: Option<Value> = match input.handle {
            Some(handle) => exposing::shared_value(session, &panels.node, &input.name, handle.name()),
            None if Some(index) != spec.first_shapes() && input.port() == Some(PortType::Shapes) => None,
            None => session.written(&panels.node, &input.name).filter(|_| is_given),
        };
        value.into_iter().for_each(|value| fields.set(&input.name, value));
    }
    let exceptions = exceptions_within(session, &panels.node, &spec);
    if !exceptions.is_empty() {
        fields.set(EXCEPT, Value::column(exceptions));
    }
    adding::find_or_insert(session, &group, fields)
}

/// A node's exceptions, with only the fields that another spec has too, and that are not for one kind of element.
fn exceptions_within(session: &Session, node: &str, other: &Spec) -> Vec<Value> {
    let is_shared = |(field, _): &(&str, &Value)| {
        let own = session.typed.spec(node).and_then(|spec| spec.input(field));
        *field == OMIT || (other.input(field).is_some() && own.is_some_and(|input| input.of.is_none()))
    };
    let narrowed = |exception: Exception| {
        let fields =
            Vec::from_iter(exception.fields().filter(is_shared).map(|(field, value)| (field, value.clone())));
        let condition = (WHERE, exception.condition().into());
        (!fields.is_empty()).then(|| Table::record([condition].into_iter().chain(fields)).into())
    };
    session.graph().node(node).into_iter().flat_map(Node::exceptions).filter_map(narrowed).collect()
}

/// The fields of a point on a floor, to the nearest decimetre.
pub fn spot_on(session: &mut Session, floor: &Floor, point: DVec3) -> Table {
    let at = floor.item.frame.inverse().transform_point3(point).with_y(0.0);
    idioms::point(Some(&of_floor(session, floor)), (at * 10.0).round() / 10.0 + 0.0)
}
