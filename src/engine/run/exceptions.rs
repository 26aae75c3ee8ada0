//! Which of a node's exceptions hold for an item.

use crate::document::{EXCEPT, WHERE};
use crate::engine::binding::{Binding, BindingContext};
use crate::engine::handed_down::HandedDown;
use crate::engine::names::Names;
use crate::engine::plan::{Compiled, Exception};
use crate::node::{Argument, NodeError, Result};
use crate::shape::Scalar;
use smol_str::SmolStr;
use std::sync::Arc;

fn holds(exception: &Exception, around: BindingContext) -> Result<bool> {
    let value = exception.condition.run(&around.site(WHERE, 0)).and_then(|value| value.number());
    Ok(value.map_err(|error| NodeError::from(error).in_input(EXCEPT))? != 0.0)
}

/// An input's binding in the last exception that sets it and holds for the item.
fn excepted<'a>(
    exceptions: &'a [Arc<Exception>],
    input: usize,
    around: BindingContext,
) -> Result<Option<&'a Binding>> {
    for exception in exceptions.iter().rev() {
        if let Some(binding) = exception.binding(input)
            && holds(exception, around)?
        {
            return Ok(Some(binding));
        }
    }
    Ok(None)
}

/// The binding that gives an input its value for the item.
pub fn binding<'a>(node: &'a Compiled, input: usize, around: BindingContext) -> Result<&'a Binding> {
    let is_handed_down = || node.spec.as_ref().is_some_and(|spec| spec.inputs[input].of.is_some());
    if node.exceptions.is_empty() || is_handed_down() {
        return Ok(&node.bindings[input]);
    }
    Ok(excepted(&node.exceptions, input, around)?.unwrap_or(&node.bindings[input]))
}

/// `call` is what has been handed down to the node's group.
pub fn omits(node: &Compiled, call: Option<&HandedDown>, around: BindingContext) -> Result<bool> {
    let locals = call.map(|call| parameters(call, &node.exceptable_in_omissions, around)).transpose()?;
    let around = BindingContext { locals: locals.as_deref().unwrap_or_default(), ..around };
    for exception in node.exceptions.iter().rev() {
        if let Some(omits) = exception.omits
            && holds(exception, around)?
        {
            return Ok(omits);
        }
    }
    Ok(false)
}

/// Those of a group's parameters that the call's exceptions change for the item, with their new values.
pub fn parameters(
    call: &HandedDown,
    wanted: &[SmolStr],
    around: BindingContext,
) -> Result<Vec<(SmolStr, Scalar)>> {
    let names = Names { parameters: &call.parameters, outer_tags: &call.tags };
    let around = BindingContext { names, seed: call.seed, salt: 0.0, locals: &[], ..around };
    let mut changed = Vec::new();
    for name in wanted {
        if let Some(index) = call.spec.position(name)
            && let Some(binding) = excepted(&call.exceptions, index, around)?
            && let Argument::Scalar(value) = binding.work_out(&call.spec.inputs[index], around)?
        {
            changed.push((name.clone(), value));
        }
    }
    Ok(changed)
}
