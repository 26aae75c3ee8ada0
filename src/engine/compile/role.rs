//! Reading the role that a group declares.

use crate::base::words::Unknown;
use crate::document::{Graph, Parameter, Table, Value};
use crate::engine::binding::Binding;
use crate::node::{Handle, Input, InputType, Job, NodeError, Output, Result, Role, Step, Thing};
use crate::shape::Class;
use smol_str::SmolStr;

pub fn of(graph: &Graph, inputs: &[Input], outputs: &[Output]) -> Result<Role> {
    let lists =
        inputs.iter().filter(|input| matches!(input.takes, InputType::Shapes { .. } | InputType::Field));
    let takes = ports(graph, "takes", "Shapes input", &Vec::from_iter(lists.map(|input| &input.name)))?;
    let gives = ports(graph, "gives", "output", &Vec::from_iter(outputs.iter().map(|output| &output.name)))?;
    let is_no_solid = |(thing, output): &(Thing, SmolStr)| {
        matches!(thing, Thing::Panels | Thing::Profile | Thing::Plan | Thing::Floors | Thing::Lines)
            && *output == outputs[0].name
    };
    let steps = graph.steps().map(|fields| step(fields, inputs).map_err(|error| error.in_input("steps")));
    Ok(Role {
        job: if gives.iter().any(is_no_solid) { Job::Other } else { Job::MakesSolids },
        takes,
        gives,
        steps: steps.collect::<Result<_>>()?,
        panels_by: graph.panels_by().cloned(),
    })
}

fn ports(
    graph: &Graph,
    field: &str,
    noun: &'static str,
    known: &[&SmolStr],
) -> Result<Vec<(Thing, SmolStr)>> {
    let read = |(thing, port): (&SmolStr, &SmolStr)| {
        if !known.contains(&port) {
            return Err(Unknown::new(noun, port, known.iter().map(|name| name.as_str())));
        }
        Ok((Thing::named(thing)?, port.clone()))
    };
    graph
        .ports(field)
        .map(|entry| read(entry).map_err(|unknown| NodeError::from(unknown).in_input(field)))
        .collect()
}

fn step(fields: &Table, inputs: &[Input]) -> Result<Step> {
    let text = |field: &str| fields.get(field).and_then(Value::as_text).cloned().unwrap_or_default();
    let with = fields.get("with").and_then(Value::as_table).cloned().unwrap_or_default();
    for (field, value) in with.iter() {
        let unknown = || Unknown::new("input", field, inputs.iter().map(|input| input.name.as_str()));
        let input = inputs.iter().find(|input| input.name == *field).ok_or_else(unknown)?;
        if !value.wires().is_empty() {
            return Err(NodeError::Other("a step takes no wire".to_owned()).in_input(field));
        }
        Binding::new(input, value, &mut |_, _| 0).map_err(|error| error.in_input(field))?;
    }
    if text("name").trim().is_empty() {
        return Err(NodeError::Other("a step needs a `name`".to_owned()));
    }
    Ok(Step { name: text("name"), after: Thing::named(&text("after"))?, with })
}

/// A parameter's input, with the `handle` and the `of` that the parameter declares.
pub fn declared(input: Input, parameter: Parameter) -> Result<Input> {
    let class = |name: &SmolStr| {
        Class::named(name).ok_or_else(|| Unknown::new("class", name, Class::NAMES.iter().copied()))
    };
    let within = |unknown: Unknown| NodeError::from(unknown).in_input(&input.name);
    let handle = parameter.handle().map(|name| Handle::named(name)).transpose().map_err(within)?;
    let of = parameter.of().map(class).transpose().map_err(within)?;
    Ok(Input { handle, of, ..input })
}
