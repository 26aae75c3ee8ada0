//! Making parameters of inputs, and finding and changing the names that expressions read.

use super::parameters::is_usable;
use super::session::Session;
use crate::document::{Node, Value, free_name};
use crate::expression::{Expression, Name, Template, replace_names};
use crate::node::{Input, InputType, Spec};
use indexmap::IndexSet;
use smol_str::SmolStr;

pub fn is_text(input: &Input) -> bool {
    matches!(input.takes, InputType::Text | InputType::File | InputType::Colour | InputType::Choice(_))
}

/// Whether a value is one that a parameter could hold.
pub fn can_expose(input: &Input, value: &Value) -> bool {
    match value {
        Value::Number(_) | Value::Flag(_) => true,
        Value::Text(text) if is_text(input) => !text.contains(['{', '}']),
        Value::Text(text) => Expression::constant(text).is_some_and(|value| value.number().is_ok()),
        _ => input.takes == InputType::Vector && value.parts().all(|part| part.as_number().is_some()),
    }
}

/// How an input refers to a parameter.
pub fn reference(name: &str, value: &Value) -> Value {
    if value.as_text().is_some() { format!("{{{name}}}") } else { name.to_owned() }.as_str().into()
}

/// A free name that expressions can use, as near to `wanted` as may be.
pub fn usable_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> SmolStr {
    let plain = wanted.replace(|letter: char| !letter.is_alphanumeric(), "_");
    free_name(&if is_usable(&plain) { plain } else { format!("the_{plain}") }, is_taken)
}

/// A value with the names in its expressions replaced.
pub fn renamed(input: &Input, value: &Value, replace: &mut dyn FnMut(&Name) -> Option<String>) -> Value {
    let Some(text) = value.as_text() else {
        return value.parts().enumerate().fold(value.clone(), |all, (index, part)| {
            all.with_part(index, Some(renamed(input, part, replace)))
        });
    };
    let expressions: Vec<Expression> = match is_text(input) {
        true => Template::parse(text).iter().flat_map(Template::expressions).cloned().collect(),
        false => Expression::parse(text).into_iter().collect(),
    };
    replace_names(text, &expressions, replace).as_str().into()
}

pub fn given<'a>(spec: Option<&'a Spec>, node: Node<'a>) -> impl Iterator<Item = (&'a Input, &'a Value)> {
    spec.into_iter()
        .flat_map(|spec| &spec.inputs)
        .filter_map(move |input| Some((input, node.get(&input.name)?)))
}

impl Session {
    /// The names in some nodes' expressions.
    pub fn names_read(&self, nodes: &[SmolStr]) -> IndexSet<SmolStr> {
        let mut read = IndexSet::new();
        for (name, node) in nodes.iter().filter_map(|name| Some((name, self.graph().node(name)?))) {
            for (input, value) in given(self.outline.spec(name).map(AsRef::as_ref), node) {
                renamed(input, value, &mut |name| read.replace(name.text.clone()).and(None));
            }
        }
        read
    }

    /// Turns an input's value into a parameter of the graph, and a vector into three.
    pub fn expose(&mut self, node: &str, input: &Input, value: &Value) {
        // A parameter hides a tag of its name, so no name that any expression reads will do.
        let read = self.names_read(&self.graph().nodes().map(|(name, _)| name.clone()).collect::<Vec<_>>());
        self.edit(|graph| {
            let mut add = |wanted: &str, value: &Value| {
                let name = usable_name(wanted, |name| graph.parameter(name).is_some() || read.contains(name));
                let constant = value
                    .as_text()
                    .filter(|_| !is_text(input))
                    .and_then(|text| Expression::constant(text)?.number().ok());
                let value = constant.map_or_else(|| value.clone(), Value::from);
                graph.set_parameter(&name, "value", value.clone());
                if let Some(number) = value.as_number() {
                    let reach = 10f64.powf((2.0 * number.abs()).max(1.0).log10().ceil());
                    let least = if number < 0.0 || input.takes == InputType::Vector { -reach } else { 0.0 };
                    let least = if input.range.min > least {
                        input.range.min.max(reach / 100.0).min(number).max(input.range.min)
                    } else {
                        least
                    };
                    let whole = input.takes == InputType::Whole;
                    graph.set_parameter(&name, "min", if whole { input.range.min } else { least }.into());
                    graph.set_parameter(&name, "max", reach.min(input.range.max).max(number).into());
                    whole.then(|| graph.set_parameter(&name, "step", 1.0.into()));
                }
                if let InputType::Choice(choices) = &input.takes {
                    graph.set_parameter(
                        &name,
                        "choices",
                        Value::list(choices.iter().map(|choice| choice.as_str().into())),
                    );
                }
                reference(&name, &value)
            };
            let exposed = match value.as_list() {
                Some(parts) => Value::tuple(
                    parts
                        .zip(["x", "y", "z"])
                        .map(|(part, axis)| add(&format!("{}_{axis}", input.name), part)),
                ),
                None if input.name.len() == 1 => add(&format!("{node}_{}", input.name), value),
                None => add(&input.name, value),
            };
            graph.set_input(node, &input.name, exposed);
        });
    }
}
