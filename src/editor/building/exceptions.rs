//! Changing an input for some of a node's items, by an exception.

use super::describing;
use crate::document::{EXCEPT, Exception, Value, WHERE};
use crate::editor::session::{Session, Widening};
use crate::expression::{self, Expression, Name};
use crate::shape::{Item, Scalar};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

/// The items for which an input is to change.
pub struct Choice {
    /// The condition that finds them, unless they are all.
    condition: Option<String>,
    chosen: Vec<Item>,
    /// The others.
    rest: Vec<Item>,
}

impl Choice {
    /// `None` if no tags tell them from the rest.
    pub fn new(
        session: &Session,
        clicked: &[Item],
        widening: Option<Widening>,
        all: Vec<Item>,
    ) -> Option<Self> {
        let chosen = widening
            .map_or_else(|| clicked.to_vec(), |widening| describing::widened(clicked, &all, widening));
        let identities: FxHashSet<_> = chosen.iter().map(|item| item.identity).collect();
        let rest: Vec<Item> =
            all.iter().filter(|item| !identities.contains(&item.identity)).cloned().collect();
        let condition = if rest.is_empty() {
            None
        } else {
            Some(describing::condition(clicked, &all, widening, session.graph())?)
        };
        Some(Self { condition, chosen, rest })
    }

    pub fn everything() -> Self {
        Self { condition: None, chosen: Vec::new(), rest: Vec::new() }
    }

    pub fn is_everything(&self) -> bool {
        self.condition.is_none()
    }
}

/// What an expression on the canvas can read for an item.
struct Names<'a> {
    session: &'a Session,
    item: &'a Item,
}

impl expression::Scope for Names<'_> {
    fn get(&self, name: &Name) -> Option<Scalar> {
        let parameter = if name.tag_only { None } else { self.session.value_of_parameter(&name.text) };
        parameter.or_else(|| self.item.tags.get(&name.text))
    }

    fn known(&self) -> Vec<SmolStr> {
        Vec::new()
    }
}

fn holds_for_any(session: &Session, condition: &str, items: &[Item]) -> bool {
    let Ok(condition) = Expression::parse(condition) else { return false };
    let holds =
        |item| condition.run(&Names { session, item }).is_ok_and(|value| value.as_number() != Some(0.0));
    items.iter().any(holds)
}

/// An input as it is written for an item: by the last exception that holds, or else as usual.
pub fn value_for(session: &Session, node: &str, input: &str, item: &Item) -> Option<Value> {
    let holds =
        |exception: &Exception| holds_for_any(session, exception.condition(), std::slice::from_ref(item));
    let excepted =
        session.graph().node(node)?.exceptions().filter(holds).filter_map(|exception| exception.get(input));
    excepted.last().cloned().or_else(|| session.written(node, input))
}

pub fn number_for(session: &Session, node: &str, input: &str, item: &Item) -> Option<f64> {
    match value_for(session, node, input, item)? {
        Value::Text(text) => Expression::parse(&text).ok()?.run(&Names { session, item }).ok()?.as_number(),
        other => session.number_in(node, &other),
    }
}

/// Gives a field a value for the chosen items. Exceptions that hold only among those no longer set it.
pub fn set(session: &mut Session, node: &str, field: &str, value: Option<Value>, choice: &Choice) {
    let exceptions = session.graph().node(node).into_iter().flat_map(|node| node.exceptions());
    let is_within = |own: &str| {
        choice.is_everything()
            || (holds_for_any(session, own, &choice.chosen) && !holds_for_any(session, own, &choice.rest))
    };
    let conditions = exceptions.filter(|exception| exception.get(field).is_some()).map(Exception::condition);
    let (within, wider): (Vec<&str>, Vec<&str>) = conditions.partition(|own| is_within(own));
    let is_contested = wider.iter().any(|own| holds_for_any(session, own, &choice.chosen));
    let within: Vec<Value> = within.into_iter().map(Value::from).collect();
    let usual = session.written(node, field);
    let value = if choice.is_everything() {
        value
    } else {
        value.filter(|value| is_contested || Some(value) != usual.as_ref())
    };
    session.edit(|graph| {
        let own = choice.condition.as_deref().filter(|_| value.is_some()).map(Value::from);
        graph.change_exceptions(node, |_, fields| {
            if fields
                .get(WHERE)
                .is_some_and(|condition| within.contains(condition) && Some(condition) != own.as_ref())
            {
                fields.remove(field);
            }
        });
        match (&choice.condition, value) {
            (None, value) => graph.put_input(node, field, value),
            (Some(condition), Some(value)) => graph.set_exception(node, condition, field, value),
            (Some(_), None) => {}
        }
        // The last exception wins.
        if let Some(list) =
            graph.node(node).and_then(|node| node.get(EXCEPT).cloned()).filter(|_| is_contested)
            && let Some(index) = {
                list.parts()
                    .position(|entry| entry.as_table().and_then(|fields| fields.get(WHERE)) == own.as_ref())
            }
        {
            let moved = list.with_part(index, None).with_part(usize::MAX, list.parts().nth(index).cloned());
            graph.set_input(node, EXCEPT, moved);
        }
    });
}
