//! Finding the uses of a parameter, and renaming it.

use super::names;
use super::names::{given, is_usable, renamed, renamed_exceptions};
use crate::document::{EXCEPT, Graph, Node, Value};
use crate::editor::session::Session;
use crate::expression::{Expression, Name, replace_names};
use crate::node::{Input, Spec};
use smol_str::SmolStr;

/// The nodes on the canvas that read a parameter.
pub fn users_of(session: &Session, parameter: &str) -> Vec<SmolStr> {
    let mut users: Vec<SmolStr> =
        rewritten(session, parameter, "").into_iter().map(|(node, ..)| node).collect();
    users.dedup();
    users
}

/// Its uses follow it: in expressions, in checks, and in the calls of its group.
pub fn rename_parameter(session: &mut Session, old: &str, new: &str) {
    if new == old || new.is_empty() {
        return;
    }
    if let Some(objection) = objection_to(session, new) {
        return session.refuse(objection);
    }
    let changes = rewritten(session, old, new);
    let in_check = |that: &str| {
        replace_names(that, Expression::parse(that).ok().as_slice(), |name| {
            (name.text == old).then(|| new.to_owned())
        })
    };
    session.edit(|graph| {
        graph.rename_parameter(old, new, in_check);
        changes.into_iter().for_each(|(node, input, value)| graph.set_input(&node, &input, value));
    });
    if let Some([path @ .., group]) = session.typed.path.clone().as_deref() {
        let follow = |graph: &mut Graph| {
            for call in graph.clone().calls_of(group) {
                graph.rename_input(call, old, new);
            }
        };
        session.edit_file(|file| file.edit_group(path, |home| home.edit_all(&follow)));
    }
}

fn objection_to(session: &Session, name: &str) -> Option<String> {
    let graph = session.graph();
    let nodes: Vec<SmolStr> = graph.nodes().map(|(name, _)| name.clone()).collect();
    let is_input = |(_, node): (_, Node)| node.is_group_input() && node.get("name") == Some(&name.into());
    if !is_usable(name) {
        Some("A name has letters, digits and _, and is no reserved word.".to_owned())
    } else if graph.parameter(name).is_some() || graph.nodes().any(is_input) {
        Some(format!("The name `{name}` is taken."))
    } else {
        names::names_read(session, &nodes)
            .contains(name)
            .then(|| format!("`{name}` would hide a tag that a node reads."))
    }
}

/// Each input that reads a parameter, by its node and its name, as it would be with another name for that.
fn rewritten(session: &Session, old: &str, new: &str) -> Vec<(SmolStr, SmolStr, Value)> {
    let mut changes = Vec::new();
    for (name, node) in session.graph().nodes() {
        let Some(spec) = session.typed.spec(name) else { continue };
        let replace = &mut |name: &Name| (name.text == old && !name.tag_only).then(|| new.to_owned());
        let exceptions =
            renamed_exceptions(spec, node, replace).filter(|list| Some(list) != node.get(EXCEPT));
        changes.extend(exceptions.map(|list| (name.clone(), EXCEPT.into(), list)));
        for (input, value) in given(Some(spec), node).filter(|(input, _)| !is_hidden(old, spec, node, input))
        {
            let changed = renamed(input, value, replace);
            changes.extend((changed != *value).then(|| (name.clone(), input.name.clone(), changed)));
        }
    }
    changes
}

/// Whether a name means something of the node's own in this input, as `x` does in a formula.
fn is_hidden(name: &str, spec: &Spec, node: Node, input: &Input) -> bool {
    let is_given = |other: &Input| other.is_name && node.get(&other.name).is_some();
    input.own_names().contains(&name) || (!input.is_name && spec.input(name).is_some_and(is_given))
}
