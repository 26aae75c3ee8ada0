//! What differs in the text of two graphs, in words. Order, comments, layout, notes and views are no difference.

use crate::base::digest::Digest;
use crate::base::words::shortened;
use crate::document::{EXCEPT, Graph, Node, Parameter, Value};
use indexmap::IndexMap;

/// One to a line. Nodes go by their names.
pub fn edits(old: &Graph, new: &Graph) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, parameters) in side_by_side([old, new].map(Graph::parameters)) {
        let mut changes = Vec::from_iter(told(parameters.map(|parameter| parameter.map(Parameter::value))));
        if let [Some(old), Some(new)] = parameters {
            for field in ["min", "max", "step"] {
                let values = [old, new].map(|parameter| parameter.number(field).map(Value::from));
                changes.extend(
                    told(values.each_ref().map(Option::as_ref)).map(|change| format!("{field} {change}")),
                );
            }
        }
        lines.extend(changes.into_iter().map(|change| format!("parameter `{name}`: {change}")));
    }
    for (name, nodes) in
        side_by_side([old, new].map(|graph| graph.nodes().map(|(name, node)| (name.as_str(), node))))
    {
        lines.extend(of_node(nodes).into_iter().map(|change| format!("node `{name}`: {change}")));
    }
    let outputs =
        [old, new].map(|graph| graph.outputs().map(|(name, wire)| (name.as_str(), Value::from(&wire))));
    for (name, wires) in side_by_side(outputs) {
        lines.extend(
            told(wires.each_ref().map(Option::as_ref)).map(|change| format!("output `{name}`: {change}")),
        );
    }
    let checks = [old, new]
        .map(|graph| graph.checks().map(|check| ((check.output(), check.that()), Digest::of(&check.over()))));
    for ((output, that), [before, after]) in side_by_side(checks) {
        lines.extend(
            came_or_went(before, after)
                .or((before != after).then_some("is tried with other values"))
                .map(|change| format!("check `{}` on `{output}`: {change}", shortened(that))),
        );
    }
    let groups =
        [old, new].map(|graph| graph.group_names().filter_map(|name| Some((name, graph.group(name)?))));
    for (name, bodies) in side_by_side(groups) {
        let changes = match bodies {
            [Some(old), Some(new)] => edits(&old, &new),
            [old, new] => came_or_went(old, new).into_iter().map(str::to_owned).collect(),
        };
        lines.extend(changes.into_iter().map(|change| format!("group `{name}`: {change}")));
    }
    lines
}

/// What each of two lists has under each key, in the order of the second and then of the first.
pub fn side_by_side<K: std::hash::Hash + Eq, T>(
    lists: [impl Iterator<Item = (K, T)>; 2],
) -> IndexMap<K, [Option<T>; 2]> {
    let mut both = IndexMap::<K, [Option<T>; 2]>::new();
    for (side, list) in lists.into_iter().enumerate().rev() {
        list.for_each(|(key, value)| both.entry(key).or_default()[side] = Some(value));
    }
    both
}

fn came_or_went<T>(before: Option<T>, after: Option<T>) -> Option<&'static str> {
    (before.is_some() != after.is_some()).then(|| if after.is_some() { "added" } else { "removed" })
}

fn of_node(nodes: [Option<Node>; 2]) -> Vec<String> {
    let [old, new] = match nodes {
        [Some(old), Some(new)] if old.kind().eq_ignore_ascii_case(new.kind()) => [old, new],
        [Some(old), Some(new)] => return vec![format!("{} → {}", old.kind(), new.kind())],
        [None, Some(new)] => return vec![format!("added ({})", new.kind())],
        [old, _] => return old.iter().map(|old| format!("removed ({})", old.kind())).collect(),
    };
    let spec = crate::kinds::registry().find(new.kind()).ok();
    let of_field = |(field, values): (&smol_str::SmolStr, [Option<&Value>; 2])| {
        let default = spec.as_ref().and_then(|spec| spec.input(field)).map(|input| &input.default);
        Some(format!("{field} {}", told(values.map(|value| value.or(default)))?))
    };
    let inputs = [old, new].map(|node| node.fields().filter(|(field, _)| *field != EXCEPT));
    side_by_side(inputs).into_iter().filter_map(of_field).chain(of_exceptions([old, new])).collect()
}

fn of_exceptions(nodes: [Node; 2]) -> Vec<String> {
    let fields = nodes.map(|node| {
        node.exceptions()
            .flat_map(|own| own.fields().map(move |(field, value)| ((own.condition(), field), value)))
    });
    let line = |((condition, field), values)| Some(format!("where {condition}: {field} {}", told(values)?));
    side_by_side(fields).into_iter().filter_map(line).collect()
}

/// `None` if they are equal.
fn told([old, new]: [Option<&Value>; 2]) -> Option<String> {
    let shown = |value: &Value| {
        let wires: Vec<String> = value.wires().iter().map(|wire| format!("`{wire}`")).collect();
        let is_only_wires =
            value.as_list().is_none_or(|parts| parts.len() == wires.len()) && !wires.is_empty();
        shortened(&if is_only_wires { wires.join(", ") } else { value.to_string() })
    };
    match old.zip(new) {
        Some((old, new)) if Digest::of(old) == Digest::of(new) => None,
        Some((old, new)) if shown(old) == shown(new) => Some("changed".to_owned()),
        Some((old, new)) => Some(format!("{} → {}", shown(old), shown(new))),
        None => Some(format!("{} ({})", came_or_went(old, new)?, shown(old.or(new)?))),
    }
}
