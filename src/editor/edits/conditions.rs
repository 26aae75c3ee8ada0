//! Keeping conditions true when a side or a room gets another name.

use crate::document::{Graph, Value, Wire};
use crate::editor::session::Session;
use crate::expression::quoted;
use smol_str::SmolStr;

/// In the nodes that are made from `source`, rewrites each `tag == 'old'` for a new name. The conditions are taken as they
/// stood in `before`, so that a drag can do this at each of its steps.
pub fn rename_values(
    session: &mut Session,
    before: &Graph,
    source: &SmolStr,
    tag: &str,
    names: &[(SmolStr, SmolStr)],
) {
    let start = format!("{tag} == ");
    let mut changes = Vec::new();
    for (name, node) in before.nodes() {
        for (field, value) in node.fields().filter(|(_, value)| value.to_string().contains(&start)) {
            let new = rewritten(value, &start, names);
            let is_made_from_it = session.upstream(&Wire::first_of(name)).any(|wire| wire.node == *source);
            if is_made_from_it && session.graph().node(name).is_some_and(|now| now.get(field) != Some(&new)) {
                changes.push((name, field, new));
            }
        }
    }
    changes.into_iter().for_each(|(node, field, value)| session.set_input(node, field, Some(value)));
}

fn rewritten(value: &Value, start: &str, names: &[(SmolStr, SmolStr)]) -> Value {
    let mut new = value.clone();
    if let Some(text) = value.as_text() {
        let renamed = |rest: &str| {
            let found =
                names.iter().find_map(|(old, new)| Some(quoted(new) + rest.strip_prefix(&quoted(old))?));
            found.unwrap_or_else(|| rest.to_owned())
        };
        return text.split(start).map(renamed).collect::<Vec<_>>().join(start).as_str().into();
    }
    if let Some(fields) = new.as_table_mut() {
        for (field, value) in value.as_table().into_iter().flat_map(|fields| fields.iter()) {
            fields.set(field, rewritten(value, start, names));
        }
    }
    value
        .parts()
        .enumerate()
        .fold(new, |list, (index, part)| list.with_part(index, Some(rewritten(part, start, names))))
}
