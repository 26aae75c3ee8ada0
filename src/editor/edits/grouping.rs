//! Making a group of the selection. It does not change the model.

use super::names::{is_usable, names_read, reference, usable_name};
use super::scope::is_unused;
use crate::document::{Graph, KEY, Table, Value, Wire, free_name};
use crate::editor::session::{Positions, Session};
use crate::kinds::idioms;
use crate::node::PortType;
use indexmap::{IndexMap, IndexSet};
use smol_str::SmolStr;

/// Wires into the selection become the group's inputs, wires out of it its outputs, and the parameters that it
/// reads are handed on.
pub fn group_selection(session: &mut Session, positions: &Positions) {
    let graph = session.graph().clone();
    let members: Vec<SmolStr> =
        graph.nodes().map(|(name, _)| name.clone()).filter(|name| session.selection.contains(name)).collect();
    let nodes = || members.iter().filter_map(|name| Some((name, graph.node(name)?)));
    let is_inside = |wire: &Wire| members.contains(&wire.node);
    let inbound: IndexSet<Wire> =
        nodes().flat_map(|(_, node)| node.wires()).filter(|wire| !is_inside(wire)).collect();
    if nodes().any(|(_, node)| node.is_group_input()) {
        return session.refuse("An `input` node must stay in its own group.");
    }
    if let Some(wire) =
        inbound.iter().find(|wire| members.iter().any(|member| graph.depends_on(&wire.node, member)))
    {
        return session.refuse(format!("`{}` lies between the selected nodes. Select it too.", wire.node));
    }
    let outside =
        graph.nodes().filter(|(name, _)| !members.contains(name)).flat_map(|(_, node)| node.wires());
    let mut outbound: IndexSet<Wire> =
        outside.chain(graph.outputs().map(|(_, wire)| wire)).filter(is_inside).collect();
    if outbound.is_empty() {
        let used: IndexSet<SmolStr> =
            nodes().flat_map(|(_, node)| node.wires()).map(|wire| wire.node).collect();
        outbound.extend(
            members
                .iter()
                .filter(|name| !used.contains(*name))
                .map(|name| Wire { node: name.clone(), output: None }),
        );
    }

    let name = free_name("group", |name| !is_unused(session.file(), name) || graph.node(name).is_some());
    let mut body = Graph::empty_group();
    let mut call = Table::record([("kind", "group".into()), ("group", name.as_str().into())]);
    body.copy_nodes(&graph, &members);
    let read = names_read(session, &members);
    for member in &members {
        if let Some(place) = positions.get(member) {
            body.set_position(member, *place);
        }
    }
    for (parameter, definition) in graph.parameters().filter(|(parameter, _)| read.contains(*parameter)) {
        if !is_usable(parameter) {
            return session.refuse(format!("A group cannot have a parameter called `{parameter}`."));
        }
        body.copy_parameter(parameter, definition);
        call.set(parameter, reference(parameter, definition.value()));
    }
    let [left, top] = members
        .iter()
        .filter_map(|member| positions.get(member))
        .fold([f64::MAX; 2], |least, place| [0, 1].map(|axis| least[axis].min(place[axis])));
    for (index, wire) in inbound.iter().enumerate() {
        let port = usable_name(wire.output.as_ref().unwrap_or(&wire.node), |name| {
            call.get(name).is_some() || read.contains(name)
        });
        let fields = match session.carried_by(wire) {
            Some(PortType::Number) => {
                body.set_parameter(&port, "value", 1.0.into());
                idioms::number(&port)
            }
            Some(PortType::Field) => Table::record([
                ("kind", "input".into()),
                ("name", port.as_str().into()),
                ("type", "field".into()),
            ]),
            _ => Table::record([("kind", "input".into()), ("name", port.as_str().into())]),
        };
        let taken = |name: &str| {
            body.node(name).is_some() || inbound.iter().any(|other| other.node == name && other != wire)
        };
        let stand_in = Wire { node: body.add_node(&free_name(&port, taken), fields), output: None };
        body.set_position(&stand_in.node, [left - 260.0, top + 130.0 * index as f64]);
        body.rewire(|other| vec![if other == wire { &stand_in } else { other }.clone()]);
        call.set(&port, wire.into());
    }
    // An empty key adds nothing to those of the nodes within, so they draw the same numbers as before.
    if call.get(KEY).is_none() {
        call.set(KEY, Value::list([]));
    }
    let mut outputs: IndexMap<SmolStr, &Wire> = IndexMap::new();
    for wire in &outbound {
        let output = free_name(wire.output.as_ref().unwrap_or(&wire.node), |name| outputs.contains_key(name));
        body.set_output(&output, wire);
        outputs.insert(output, wire);
    }

    session.edit(|graph| {
        graph.set_group(&name, body);
        let node = graph.add_node(&name, call);
        graph.set_position(&node, [left, top]);
        let from_call = |(index, output): (usize, &SmolStr)| Wire {
            node: node.clone(),
            output: (index > 0).then(|| output.clone()),
        };
        graph.rewire(|wire| {
            vec![
                outbound
                    .get_index_of(wire)
                    .and_then(|index| outputs.keys().enumerate().nth(index))
                    .map_or_else(|| wire.clone(), from_call),
            ]
        });
        graph.remove_nodes(&members);
    });
    session.selection = session.graph().node(&name).map(|_| name).into_iter().collect();
}
