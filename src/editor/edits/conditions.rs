//! Keeping conditions true when a side or a room gets another name.

use crate::document::{Graph, Value, Wire};
use crate::editor::session::Session;
use crate::expression::quoted;
use crate::node::Job;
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
    let mut changes = Vec::new();
    for (name, node) in before.nodes() {
        for (field, value) in node.fields().filter(|(_, value)| value.to_string().contains(tag)) {
            let new = rewritten(value, tag, names);
            let is_outdated = session.graph().node(name).is_some_and(|now| now.get(field) != Some(&new));
            if is_outdated && is_made_from(session, name, source) {
                changes.push((name, field, new));
            }
        }
    }
    changes.into_iter().for_each(|(node, field, value)| session.set_input(node, field, Some(value)));
}

/// A line that is drawn on a floor has sides of its own, so what stands on it is not made from the floor's plan.
fn is_made_from(session: &Session, node: &str, source: &SmolStr) -> bool {
    let ends = |wire: &Wire| wire.node == *source || session.role(&wire.node).job == Job::Drawn;
    session.upstream(&Wire::first_of(node)).find(ends).is_some_and(|wire| wire.node == *source)
}

fn rewritten(value: &Value, tag: &str, names: &[(SmolStr, SmolStr)]) -> Value {
    if let Some(text) = value.as_text() {
        return rewritten_text(text, tag, names).as_str().into();
    }
    let mut new = value.clone();
    if let Some(fields) = new.as_table_mut() {
        for (field, value) in value.as_table().into_iter().flat_map(|fields| fields.iter()) {
            fields.set(field, rewritten(value, tag, names));
        }
    }
    let parts = value.parts().enumerate();
    parts.fold(new, |list, (index, part)| list.with_part(index, Some(rewritten(part, tag, names))))
}

fn rewritten_text(text: &str, tag: &str, names: &[(SmolStr, SmolStr)]) -> String {
    let mut new = text.to_owned();
    for (at, _) in text.rmatch_indices(tag) {
        let is_within_a_name = text[..at].ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
        let Some(compared) = compared_with(&text[at + tag.len()..]) else { continue };
        // A doubled quote carries the text on.
        let is_it =
            |old: &str| compared.strip_prefix(&quoted(old)).is_some_and(|rest| !rest.starts_with('\''));
        if !is_within_a_name && let Some((old, name)) = names.iter().find(|(old, _)| is_it(old)) {
            let start = text.len() - compared.len();
            new.replace_range(start..start + quoted(old).len(), &quoted(name));
        }
    }
    new
}

/// Given the text after a tag's name, that after the `==` or `!=` which compares it.
fn compared_with(rest: &str) -> Option<&str> {
    // It may be written `tag('name', default)`.
    let rest = if rest.starts_with('\'') { rest.split_once(')')?.1 } else { rest }.trim_start();
    Some(rest.strip_prefix("==").or_else(|| rest.strip_prefix("!="))?.trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_values_of_that_tag_are_renamed_however_they_are_compared() {
        let names = [("Ann".into(), "Bea's".into())];
        let renamed = |text| rewritten_text(text, "room", &names);
        assert_eq!(
            renamed("room=='Ann' || tag('room', -1) != 'Ann'"),
            "room=='Bea''s' || tag('room', -1) != 'Bea''s'"
        );
        for other in ["bedroom == 'Ann'", "room == 'Ann''s room'", "rooms == 'Ann'"] {
            assert_eq!(renamed(other), other);
        }
    }
}
