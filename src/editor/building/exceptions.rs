//! Changing an input for some of a node's items, by an exception.

use super::describing;
use crate::document::{Exception, Graph, Node, Value};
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
struct ItemOnCanvas<'a> {
    session: &'a Session,
    item: &'a Item,
}

impl expression::Scope for ItemOnCanvas<'_> {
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
    let holds = |item| {
        condition
            .run(&ItemOnCanvas { session, item })
            .is_ok_and(|value| value.number().is_ok_and(|number| number != 0.0))
    };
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
    number_of(session, node, &value_for(session, node, input, item)?, item)
}

/// What a value of a node's input comes to for an item.
pub fn number_of(session: &Session, node: &str, value: &Value, item: &Item) -> Option<f64> {
    match value {
        Value::Text(text) => {
            Expression::parse(text).ok()?.run(&ItemOnCanvas { session, item }).ok()?.as_number()
        }
        other => session.number_in(node, other),
    }
}

/// Gives a field a value for the chosen items. Exceptions that hold only among those no longer set it.
pub fn set(session: &mut Session, node: &str, field: &str, value: Option<Value>, choice: &Choice) {
    let Some(condition) = &choice.condition else {
        return session.edit(|graph| {
            graph.change_exceptions(node, |_, fields| fields.remove(field));
            graph.put_input(node, field, value);
        });
    };
    let Overlaps { narrower, last_wider } = Overlaps::find(session, node, field, choice);
    // The usual value needs no exception, unless a wider one must be overruled.
    let usual = session.written(node, field);
    let value = value.filter(|value| last_wider.is_some() || Some(value) != usual.as_ref());
    session.edit(|graph| {
        let mut outdated = narrower;
        if let Some(value) = value {
            let written =
                graph.set_exception(node, condition, last_wider.map_or(0, |index| index + 1), field, value);
            outdated.retain(|index| Some(*index) != written);
        }
        remove_field(graph, node, field, &outdated);
    });
}

/// As [`set`], but if every other item has an exception already, the value becomes the usual one. So when all the
/// storeys have been painted, a new storey is like the last that was painted.
pub fn set_or_make_usual(session: &mut Session, node: &str, field: &str, value: Value, choice: &Choice) {
    let Overlaps { narrower, last_wider } = Overlaps::find(session, node, field, choice);
    let is_plain = session.written(node, field).is_some_and(|usual| !usual.to_string().contains('{'));
    if !is_plain || last_wider.is_some() || choice.is_everything() {
        return set(session, node, field, Some(value), choice);
    }
    let setters = session.graph().node(node).into_iter().flat_map(Node::numbered_exceptions);
    let setters: Vec<_> = setters.filter(|(_, exception)| exception.get(field).is_some()).collect();
    // For each of the other items, the exceptions that hold.
    let of = |item: &Item| {
        let holding = setters
            .iter()
            .filter(|(_, own)| holds_for_any(session, own.condition(), std::slice::from_ref(item)));
        Some(Vec::from_iter(holding.map(|(index, _)| *index))).filter(|holding| !holding.is_empty())
    };
    let Some(holding) = choice.rest.iter().map(of).collect::<Option<Vec<Vec<usize>>>>() else {
        return set(session, node, field, Some(value), choice);
    };
    let overrules = |index: &usize| holding.iter().any(|all| all[1..].contains(index));
    let alike = setters.iter().filter(|(_, own)| own.get(field) == Some(&value)).map(|(index, _)| *index);
    let needless: Vec<usize> = alike.filter(|index| !overrules(index)).chain(narrower).collect();
    session.edit(|graph| {
        graph.set_input(node, field, value);
        remove_field(graph, node, field, &needless);
    });
}

fn remove_field(graph: &mut Graph, node: &str, field: &str, exceptions: &[usize]) {
    graph.change_exceptions(node, |index, fields| {
        if exceptions.contains(&index) {
            fields.remove(field);
        }
    });
}

/// By their indices, the exceptions that set a field for some of the chosen items.
struct Overlaps {
    /// These hold for no others.
    narrower: Vec<usize>,
    last_wider: Option<usize>,
}

impl Overlaps {
    fn find(session: &Session, node: &str, field: &str, choice: &Choice) -> Self {
        let holds_among = |exception: &Exception, items| holds_for_any(session, exception.condition(), items);
        let (wider, narrower): (Vec<_>, Vec<_>) = session
            .graph()
            .node(node)
            .into_iter()
            .flat_map(Node::numbered_exceptions)
            .filter(|(_, exception)| exception.get(field).is_some() && holds_among(exception, &choice.chosen))
            .partition(|(_, exception)| holds_among(exception, &choice.rest));
        Self {
            narrower: narrower.into_iter().map(|(index, _)| index).collect(),
            last_wider: wider.last().map(|(index, _)| *index),
        }
    }
}
