//! Finding and changing the names that expressions read.

use crate::document::{EXCEPT, Node, OMIT, RESERVED, Table, Value, WHERE, free_name};
use crate::editor::session::Session;
use crate::expression::{Expression, Name, Template, replace_names};
use crate::node::{Input, InputType, Spec, input};
use indexmap::IndexSet;
use smol_str::SmolStr;

/// Whether expressions can use this as the name of a parameter.
pub fn is_usable(name: &str) -> bool {
    let is_name =
        Expression::parse(name).is_ok_and(|read| matches!(read.names(), [only] if only.text == name));
    let is_reserved = RESERVED.contains(&name) || [EXCEPT, WHERE, OMIT].contains(&name);
    is_name && !is_reserved && !name.starts_with('_')
}

/// A free name that expressions can use, as near to `wanted` as may be.
pub fn usable_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> SmolStr {
    let plain = wanted.replace(|letter: char| !letter.is_alphanumeric(), "_");
    free_name(&if is_usable(&plain) { plain } else { format!("the_{plain}") }, is_taken)
}

pub fn is_text(input: &Input) -> bool {
    matches!(input.takes, InputType::Text | InputType::File | InputType::Colour | InputType::Choice(_))
}

/// How an input refers to a parameter.
pub fn reference(name: &str, value: &Value) -> Value {
    if value.as_text().is_some() { format!("{{{name}}}") } else { name.to_owned() }.as_str().into()
}

/// A value with the names in its expressions replaced.
pub fn renamed(input: &Input, value: &Value, replace: &mut dyn FnMut(&Name) -> Option<String>) -> Value {
    let Some(text) = value.as_text() else {
        return value.parts().enumerate().fold(value.clone(), |all, (index, part)| {
            all.with_part(index, Some(renamed(input, part, replace)))
        });
    };
    let expressions: Vec<Expression> = if is_text(input) {
        Template::parse(text).iter().flat_map(Template::expressions).cloned().collect()
    } else {
        Expression::parse(text).into_iter().collect()
    };
    replace_names(text, &expressions, replace).as_str().into()
}

/// The inputs that a node sets, with their values.
pub fn given<'a>(spec: Option<&'a Spec>, node: Node<'a>) -> impl Iterator<Item = (&'a Input, &'a Value)> {
    spec.into_iter()
        .flat_map(|spec| &spec.inputs)
        .filter_map(move |input| Some((input, node.get(&input.name)?)))
}

/// A node's list of exceptions with the names in their conditions and values replaced, if it has such a list.
pub fn renamed_exceptions(
    spec: &Spec,
    node: Node,
    replace: &mut dyn FnMut(&Name) -> Option<String>,
) -> Option<Value> {
    let mut list = node.get(EXCEPT).filter(|_| spec.input(EXCEPT).is_none())?.clone();
    for (index, entry) in list.clone().parts().enumerate() {
        let Some(mut fields) = entry.as_table().cloned() else { continue };
        for (field, value) in entry.as_table().into_iter().flat_map(Table::iter) {
            fields.set(field, renamed(spec.input(field).unwrap_or(&input::condition()), value, replace));
        }
        list = list.with_part(index, Some(fields.into()));
    }
    Some(list)
}

/// The names in some nodes' expressions.
pub fn names_read(session: &Session, nodes: &[SmolStr]) -> IndexSet<SmolStr> {
    let mut read = IndexSet::new();
    for (name, node) in nodes.iter().filter_map(|name| Some((name, session.graph().node(name)?))) {
        let Some(spec) = session.typed.spec(name) else { continue };
        let note = &mut |name: &Name| read.replace(name.text.clone()).and(None);
        given(Some(spec), node).for_each(|(input, value)| drop(renamed(input, value, note)));
        renamed_exceptions(spec, node, note);
    }
    read
}
