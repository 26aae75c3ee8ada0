//! Inputs and parameters: making a parameter of an input, and dragging an input that names one.

use super::names;
use super::names::{is_text, reference, usable_name};
use crate::base::words::rounded;
use crate::document::{UNITS, Value, Wire};
use crate::editor::session::Session;
use crate::expression::Expression;
use crate::node::{Input, InputType};

/// Whether a value is one that a parameter could hold.
pub fn can_expose(input: &Input, value: &Value) -> bool {
    match value {
        Value::Number(_) | Value::Flag(_) => true,
        Value::Text(text) if is_text(input) => !text.contains(['{', '}']),
        Value::Text(text) => Expression::constant(text).is_some_and(|value| value.number().is_ok()),
        _ => input.takes == InputType::Vector && value.parts().all(|part| part.as_number().is_some()),
    }
}

fn round(number: f64) -> f64 {
    (number * 1e5).round() / 1e5
}

/// A value that has been dragged from one number to another. A parameter's name moves the parameter, any other
/// expression is kept with a number added to it, and a wire stays as it is.
pub fn moved_number(session: &mut Session, value: &Value, old: f64, new: f64) -> Value {
    let Value::Text(text) = value else {
        return if Wire::of(value).is_some() { value.clone() } else { round(new).into() };
    };
    if let Some(parameter) = session.graph().parameter(text.trim()).filter(|_| session.trail().is_empty()) {
        let [min, max] = [("min", f64::MIN), ("max", f64::MAX)]
            .map(|(bound, none)| parameter.number(bound).unwrap_or(none));
        session.edit(|graph| graph.set_parameter(text.trim(), "value", round(new).max(min).min(max).into()));
        return value.clone();
    }
    if Expression::constant(text).is_some() {
        return round(new).into();
    }
    let added = |sign: &str| {
        text.rsplit_once(sign).and_then(|(rest, number)| {
            Some((rest, number.parse::<f64>().ok()? * if sign == " + " { 1.0 } else { -1.0 }))
        })
    };
    let (base, before) = added(" + ").or_else(|| added(" - ")).unwrap_or((text, 0.0));
    plus(base, before + new - old)
}

/// An expression with a number added to it.
pub fn plus(base: &str, offset: f64) -> Value {
    match round(offset) {
        0.0 => base.into(),
        offset => format!("{base} {} {}", if offset > 0.0 { '+' } else { '-' }, rounded(offset.abs(), 5))
            .as_str()
            .into(),
    }
}

/// Turns an input's value into a parameter of the graph, and a vector into three, named as near to `wanted` as may be.
pub fn expose(session: &mut Session, node: &str, input: &Input, value: &Value, wanted: &str) {
    // A parameter hides a tag of its name, so no name that any expression reads will do.
    let read = names::names_read(
        session,
        &session.graph().nodes().map(|(name, _)| name.clone()).collect::<Vec<_>>(),
    );
    session.edit(|graph| {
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
                // A group knows what its parameter is meant for.
                if let Some(usual) = input.usual_range.filter(|usual| (usual.max - usual.min).is_finite()) {
                    graph.set_parameter(&name, "min", usual.min.min(number).into());
                    graph.set_parameter(&name, "max", usual.max.max(number).into());
                }
                if UNITS.contains(&input.unit) {
                    graph.set_parameter(&name, "unit", input.unit.into());
                }
                if whole {
                    graph.set_parameter(&name, "step", 1.0.into());
                }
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
                parts.zip(["x", "y", "z"]).map(|(part, axis)| add(&format!("{wanted}_{axis}"), part)),
            ),
            None => add(wanted, value),
        };
        graph.set_input(node, &input.name, exposed);
    });
}

/// An input's value for another node to use too. A number becomes a parameter, so that the two stay in step.
pub fn shared_value(session: &mut Session, node: &str, input: &str, parameter: &str) -> Option<Value> {
    let input = session.typed.spec(node)?.input(input)?.clone();
    let value = session.written(node, &input.name)?;
    if value.as_number().is_some() {
        expose(session, node, &input, &value, parameter);
    }
    session.graph().node(node)?.get(&input.name).cloned()
}
