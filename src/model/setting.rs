//! Setting a parameter or an input from text.

use super::Fault;
use crate::base::words::{Unknown, shortened};
use crate::document::{EXCEPT, Graph, Parameter, Value};
use crate::expression::Expression;
use crate::node::{NodeError, Range};
use crate::shape::Scalar;

pub fn set(graph: &mut Graph, name: &str, text: &str) -> Result<(), Fault> {
    let text = text.trim();
    // Whatever is no RON value, such as `2 * n` or `#ff0000`, is text.
    let value = Value::parse(text).ok().filter(|value| match value {
        Value::Word(_) => false,
        Value::List(list) => {
            list.formatting.name.is_empty() && (list.entries.len() != 1 || text.starts_with('['))
        }
        _ => true,
    });
    set_value(graph, name, &value.unwrap_or_else(|| text.into()))
}

pub fn set_value(graph: &mut Graph, name: &str, value: &Value) -> Result<(), Fault> {
    let name = name.trim();
    let refused = |cause: NodeError| Fault::Setting { name: shortened(name), cause: cause.to_string() };
    if let Some(parameter) = graph.parameter(name) {
        let value = fitted(parameter, value).map_err(refused)?;
        graph.set_parameter(name, "value", value);
        return Ok(());
    }
    let Some((node_name, input)) = name.rsplit_once('.') else {
        return Err(Fault::Unknown(Unknown::new(
            "parameter",
            name,
            graph.parameters().map(|(name, _)| name.as_str()),
        )));
    };
    let unknown_node =
        || refused(Unknown::new("node", node_name, graph.nodes().map(|(name, _)| name.as_str())).into());
    let node = graph.node(node_name).ok_or_else(unknown_node)?;
    if input == "kind" {
        return Err(refused(NodeError::Other("a node's kind is not an input".to_owned())));
    }
    if let Ok(spec) = crate::kinds::registry().find(node.kind())
        && spec.input(input).is_none()
        && !["bypass", "salt", EXCEPT].contains(&input)
    {
        return Err(refused(
            Unknown::new("input", input, spec.inputs.iter().map(|input| input.name.as_str())).into(),
        ));
    }
    graph.set_input(node_name, input, value.clone());
    Ok(())
}

/// The value in the parameter's own type, if it is within its bounds or among its choices.
fn fitted(parameter: Parameter, value: &Value) -> Result<Value, NodeError> {
    let text = value.as_text().map_or_else(|| value.to_string(), ToString::to_string);
    if parameter.value().as_text().is_some() {
        let choices = || parameter.choices().map(|choice| choice.as_str());
        return match choices().find(|choice| choice.eq_ignore_ascii_case(&text)) {
            Some(choice) => Ok(choice.into()),
            None if choices().next().is_none() => Ok(text.as_str().into()),
            None => Err(Unknown::new("choice", &text, choices()).into()),
        };
    }
    let is_flag = matches!(parameter.value(), Value::Flag(_));
    let Some(Scalar::Number(number)) = Expression::constant(&text.to_lowercase()) else {
        return Err(NodeError::Expected {
            expected: if is_flag { "true or false" } else { "a number" }.to_owned(),
            found: format!("`{text}`"),
        });
    };
    let range = Range {
        min: parameter.number("min").unwrap_or(f64::MIN),
        max: parameter.number("max").unwrap_or(f64::MAX),
    };
    match is_flag {
        true => Ok((number != 0.0).into()),
        false if range.contains(number) => Ok(number.into()),
        false => Err(NodeError::OutOfRange(number, range)),
    }
}
