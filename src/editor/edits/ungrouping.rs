//! Putting a group's nodes in the place of its call. It does not change the model.

use super::keys::{goes_by_key, key_of};
use super::names::{given, is_text, is_usable, renamed, renamed_exceptions};
use super::scope::{carry_groups, on_canvas, point_calls_at, scope_at};
use crate::document::{EXCEPT, KEY, KeyPart, Node, Value, Wire};
use crate::editor::session::{Positions, Session};
use crate::expression::{Expression, Name, quoted};
use crate::node::Input;
use smol_str::SmolStr;

/// Puts the selected call's nodes in its place, with its arguments written into their expressions.
pub fn ungroup(session: &mut Session, positions: &Positions) {
    let graph = session.graph().clone();
    let trail = session.trail().to_vec();
    let Some((name, call)) = session.selected().and_then(|name| Some((name.clone(), graph.node(&name)?)))
    else {
        return;
    };
    if session.typed.subject(&name).is_some() {
        return session
            .refuse("This group runs for each item, which plain nodes cannot do. Set it to run once first.");
    }
    if call.exceptions().next().is_some() {
        return session.refuse("This call has exceptions, which plain nodes would lose. Remove them first.");
    }
    let Some(spec) = session.typed.spec(&name).cloned() else { return };
    let inner = session.typed_along([&trail[..], std::slice::from_ref(&name)].concat());
    let mut body = inner.graph.clone();
    let library = call.get("file").and_then(Value::as_text);
    if let Some(library) = library {
        point_calls_at(&mut body, library);
    }
    let home = match inner.path.as_deref() {
        Some([outer @ .., _]) => scope_at(session.file(), outer),
        _ => Vec::new(),
    };
    let call_key =
        if spec.input(KEY).is_some() { vec![KeyPart::Name(name.clone())] } else { key_of(&name, call) };
    let mut unwritable = None;
    for ((member, node), member_spec) in inner.graph.nodes().zip(&inner.specs) {
        // Within the call it went by the call's key and then its own, and so draws the same numbers with both.
        if member_spec.as_ref().is_some_and(|spec| goes_by_key(node, spec)) {
            let own = key_of(member, node);
            body.set_input(member, KEY, KeyPart::written(&[&call_key[..], &own].concat()));
        }
        let argument = |name: &str| {
            spec.input(name)
                .filter(|_| inner.graph.parameter(name).is_some())
                .map(|own| (own, call.get(name).unwrap_or(&own.default)))
        };

        let mut replace = |name: &Name| match argument(&name.text) {
            Some((own, value)) => {
                as_expression(own, value).or_else(|| unwritable.replace(name.text.clone()).and(None))
            }
            None => graph.parameter(&name.text).map(|_| format!("tag('{}')", name.text)),
        };
        if let Some(list) = member_spec.as_ref().and_then(|spec| renamed_exceptions(spec, node, &mut replace))
        {
            body.set_input(member, EXCEPT, list);
        }
        for (input, value) in given(member_spec.as_deref(), node) {
            // A value that is just a parameter takes the argument as it is, even a wire.
            let alone = value.as_text().and_then(|text| {
                argument(if is_text(input) { text.strip_prefix('{')?.strip_suffix('}')? } else { text })
            });
            let written =
                match alone.filter(|(own, value)| is_text(own) == is_text(input) && !value.calls_random()) {
                    Some((_, argument)) if !argument.wires().is_empty() => Value::from(&Wire {
                        node: format!("\0{}", value.as_text().map_or("", SmolStr::as_str)).into(),
                        output: None,
                    }),
                    Some((_, argument)) => argument.clone(),
                    None => renamed(input, value, &mut replace),
                };
            body.set_input(member, &input.name, written);
        }
    }
    if let Some(parameter) = unwritable {
        return session.refuse(format!(
            "`{parameter}` is wired or random, so it cannot be written into the group's expressions."
        ));
    }

    let groups = carry_groups(&mut body, &home, &on_canvas(session));

    // The wires from outside get names that no node can have, so that copying cannot mistake them for its own.
    let port_of = |node: Node| {
        node.is_group_input()
            .then(|| node.get("name").and_then(Value::as_text).cloned().unwrap_or("shapes".into()))
    };
    body.rewire(|wire| {
        vec![
            inner
                .graph
                .node(&wire.node)
                .and_then(port_of)
                .map_or_else(|| wire.clone(), |port| Wire { node: format!("\0{port}").into(), output: None }),
        ]
    });
    let members: Vec<SmolStr> =
        body.nodes().filter(|(_, node)| !node.is_group_input()).map(|(member, _)| member.clone()).collect();
    let origin = members
        .iter()
        .filter_map(|member| body.position(member))
        .reduce(|least, place| [0, 1].map(|axis| least[axis].min(place[axis])));
    let mut copies = Vec::new();
    session.edit(|graph| {
        copies = graph.copy_nodes(&body, &members);
        for (member, copy) in members.iter().zip(&copies) {
            if let Some(place) = body.position(member)
                && let Some(origin) = origin
                && let Some(here) = positions.get(&name)
            {
                graph.set_position(copy, [0, 1].map(|axis| here[axis] + place[axis] - origin[axis]));
            }
        }
        for (name, group) in groups {
            graph.set_group(&name, group);
        }
        graph.rewire(|wire| {
            let result = body.outputs().find(|(output, _)| {
                wire.node == name && wire.output.as_ref().is_none_or(|wanted| wanted == *output)
            });
            let copied = |inner: Wire| Wire {
                node: members
                    .iter()
                    .position(|member| *member == inner.node)
                    .map_or(inner.node, |index| copies[index].clone()),
                ..inner
            };
            let wire = result.map_or_else(|| wire.clone(), |(_, inner)| copied(inner));
            wire.node.strip_prefix('\0').map_or_else(
                || vec![wire.clone()],
                |port| call.get(port).map(Value::wires).unwrap_or_default(),
            )
        });
        graph.remove_nodes(std::slice::from_ref(&name));
        // A library's group may share its name with one of the document's.
        if library.is_none() {
            graph.remove_group_if_unused(&spec.kind);
        }
    });
    session.selection = copies;
}

/// An argument as a part of an expression, if it can be one.
fn as_expression(input: &Input, value: &Value) -> Option<String> {
    match value {
        _ if value.calls_random() => None,
        Value::Text(text) if !is_text(input) => {
            Some(if is_usable(text) { text.to_string() } else { format!("({text})") })
        }
        Value::Text(text) if !text.contains(['{', '}']) => Some(quoted(text)),
        Value::Text(text) => Some(format!(
            "({})",
            text.strip_prefix('{')?.strip_suffix('}').filter(|inner| Expression::parse(inner).is_ok())?
        )),
        Value::Number(number) if *number < 0.0 => Some(format!("({value})")),
        Value::Number(_) | Value::Flag(_) => Some(value.to_string()),
        _ => None,
    }
}
