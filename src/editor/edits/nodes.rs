//! Renaming, copying and deleting nodes, and setting their inputs and the outputs.

use super::keys;
use super::keys::keep_name_as_key;
use crate::document::{Graph, Value, Wire, free_name};
use crate::editor::session::Session;
use smol_str::SmolStr;

/// Says for whose items a call runs. Such a call tells its results apart by its key.
pub fn set_for_each(session: &mut Session, call: &SmolStr, input: &str) {
    session.set_input(call, "for_each", Some(input.into()));
    if session.graph().node(call).is_some_and(|node| node.key().is_none_or(|key| key.is_empty())) {
        keys::give_keys(session, std::slice::from_ref(call));
    }
}

pub fn rename_node(session: &mut Session, old: &SmolStr, new: &str) {
    match new.trim() {
        new if new == old || new.is_empty() => {}
        new if session.graph().node(new).is_some() => {
            session.refuse(format!("There is a node called `{new}` already."))
        }
        new => {
            let preview = session
                .preview()
                .filter(|wire| wire.node == *old)
                .map(|wire| Wire { node: new.into(), ..wire.clone() });
            let goes_by_key = keys::name_matters(session, old);
            session.edit(|graph| {
                if goes_by_key {
                    keep_name_as_key(graph, old);
                }
                graph.rename_node(old, new);
            });
            session.selection = session.graph().node(new).map(|_| new.into()).into_iter().collect();
            if preview.is_some() {
                session.set_preview(preview);
            }
        }
    }
}

/// Copies the selected nodes to new places, and selects the copies.
pub fn duplicate(session: &mut Session, positions: &[[f64; 2]]) {
    let from = session.graph().clone();
    let mut names = session.selection.clone();
    session.edit(|graph| {
        names = graph.copy_nodes(&from, &names);
        for (copy, position) in names.iter().zip(positions) {
            graph.set_position(copy, *position);
        }
    });
    keys::give_keys(session, &names);
    session.selection = names;
}

/// Deletes the selected nodes. Whatever each one fed is fed by its own first input instead.
pub fn dissolve(session: &mut Session) {
    let passed = |name: &SmolStr| {
        session.typed.spec(name).and_then(|spec| Some(spec.inputs[spec.passed_when_bypassed()?].name.clone()))
    };
    let gone: Vec<_> = session.selection.iter().map(|name| (name.clone(), passed(name))).collect();
    session.edit(|graph| {
        for (name, input) in gone {
            let sources =
                input.and_then(|input| Some(graph.node(&name)?.get(&input)?.wires())).unwrap_or_default();
            graph.rewire(|wire| {
                if wire.node == name && wire.output.is_none() { sources.clone() } else { vec![wire.clone()] }
            });
            graph.remove_nodes(&[name]);
        }
    });
}

pub fn delete_selection(session: &mut Session) {
    let selection = session.selection.clone();
    session.edit(|graph| graph.remove_nodes(&selection));
}

/// Bypasses the selected nodes, unless they all are already.
pub fn toggle_bypass(session: &mut Session) {
    let selection = session.selection.clone();
    session.edit(|graph| {
        let all_bypassed =
            selection.iter().all(|name| graph.node(name).is_some_and(|node| node.is_bypassed()));
        for name in &selection {
            graph.put_input(name, "bypass", (!all_bypassed).then_some(Value::Flag(true)));
        }
    });
}

/// Makes a wire an output of the graph, or stops it being one.
pub fn toggle_output(session: &mut Session, wire: &Wire) {
    let outputs: Vec<(SmolStr, Wire)> =
        session.graph().outputs().map(|(name, wire)| (name.clone(), wire)).collect();
    session.edit(|graph| match outputs.iter().find(|output| output.1 == *wire) {
        Some((name, _)) => graph.remove_output(name),
        None => graph.set_output(
            &free_name(wire.output.as_ref().unwrap_or(&wire.node), |name| {
                outputs.iter().any(|output| output.0 == name)
            }),
            wire,
        ),
    });
}

/// Renames an output. Inside a group, the wires from its calls follow.
pub fn rename_output(session: &mut Session, old: &str, new: &str) {
    session.edit(|graph| graph.rename_output(old, new));
    if let Some([path @ .., group]) = session.typed.path.clone().as_deref() {
        let follow = |graph: &mut Graph| {
            let calls: Vec<SmolStr> = graph.calls_of(group).cloned().collect();
            let is_old = |wire: &Wire| calls.contains(&wire.node) && wire.output.as_deref() == Some(old);
            graph.rewire(|wire| {
                vec![if is_old(wire) {
                    Wire { output: Some(new.into()), ..wire.clone() }
                } else {
                    wire.clone()
                }]
            });
        };
        session.edit_file(|file| file.edit_group(path, |home| home.edit_all(&follow)));
    }
}
