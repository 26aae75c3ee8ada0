//! Compiling a node's exceptions.

use crate::base::words::Unknown;
use crate::document::{self, EXCEPT, Graph, Node, OMIT, Value, WHERE};
use crate::engine::binding::Binding;
use crate::engine::plan::{Compiled, Exception};
use crate::expression::Expression;
use crate::node::{InputType, NodeError, Result, Spec};
use indexmap::IndexSet;
use smol_str::SmolStr;
use std::sync::Arc;

pub fn read(compiled: &Compiled, spec: &Spec, node: Node) -> Result<Vec<Arc<Exception>>> {
    if compiled.is_bypassed || spec.input(EXCEPT).is_some() {
        return Ok(Vec::new());
    }
    let Some(list) = node.get(EXCEPT) else { return Ok(Vec::new()) };
    let misfit = |found: &Value| {
        let expected = "a list such as [(where: \"storey == 0\", height: 4)]".to_owned();
        NodeError::Expected { expected, found: found.to_string() }.in_input(EXCEPT)
    };
    let exception = |(index, value): (usize, &Value)| {
        let written = document::Exception::of(value).ok_or_else(|| misfit(value))?;
        let within = |error| NodeError::Other(format!("exception {}: {error}", index + 1));
        one(compiled, spec, written).map(Arc::new).map_err(within)
    };
    list.as_list().ok_or_else(|| misfit(list))?.enumerate().map(exception).collect()
}

/// Notes which of a group's parameters with an `of` bear on each input of a node in its body.
pub fn find_exceptable(compiled: &mut Compiled, graph: &Graph) {
    let among = |expressions: &mut dyn Iterator<Item = &Expression>| {
        let names = expressions.flat_map(Expression::names).filter(|name| !name.tag_only);
        let is_exceptable = |name: &SmolStr| graph.parameter(name).is_some_and(|own| own.of().is_some());
        Vec::from_iter(IndexSet::<_>::from_iter(names.map(|name| name.text.clone()).filter(is_exceptable)))
    };
    let of_input = |(index, binding): (usize, &Binding)| {
        let excepted = compiled.exceptions.iter().filter_map(|exception| {
            Some(exception.binding(index)?.expressions().chain([&exception.condition]))
        });
        among(&mut binding.expressions().chain(excepted.flatten()))
    };
    let exceptable: Vec<_> = compiled.bindings.iter().enumerate().map(of_input).collect();
    let omitting = compiled.exceptions.iter().filter(|exception| exception.omits.is_some());
    compiled.exceptable_in_omissions = among(&mut omitting.map(|exception| &exception.condition));
    if exceptable.iter().any(|names| !names.is_empty()) {
        compiled.exceptable = exceptable;
    }
}

fn one(compiled: &Compiled, spec: &Spec, written: document::Exception) -> Result<Exception> {
    let condition = Expression::parse(written.condition());
    let condition = condition.map_err(|error| NodeError::from(error).in_input(WHERE))?;
    let mut exception = Exception { condition, omits: None, bindings: Vec::new() };
    for (field, value) in written.fields() {
        let refused = |cause: &str| Err(NodeError::Other(cause.to_owned()).in_input(field));
        match (spec.position(field), value) {
            (Some(index), _) => {
                let input = &spec.inputs[index];
                if matches!(input.takes, InputType::Shapes { .. }) || !value.wires().is_empty() {
                    return refused("an exception takes no wire");
                }
                if input.of.is_none() && !compiled.has_items_for(input) {
                    return refused("it is worked out once, and not for each item");
                }
                let binding = Binding::new(input, value, &mut |_, _| 0);
                exception.bindings.push((index, binding.map_err(|error| error.in_input(field))?));
            }
            (None, _) if field != OMIT => {
                let known = spec.inputs.iter().map(|input| input.name.as_str()).chain([OMIT]);
                return Err(Unknown::new("input", field, known).into());
            }
            (None, _) if compiled.main_list().is_none() => return refused("the node is given no items"),
            (None, Value::Flag(omits)) => exception.omits = Some(*omits),
            (None, _) => return refused("it must be true or false"),
        }
    }
    Ok(exception)
}
