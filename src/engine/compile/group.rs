//! What a group offers to its calls.

use super::role;
use crate::base::digest::{Digest, Digester};
use crate::document::{Node, Parameter, RESERVED, Value};
use crate::engine::binding::Binding;
use crate::engine::plan::{Adjustment, Group, Plan, Role};
use crate::expression::Expression;
use crate::node::input::{self, Input, InputType};
use crate::node::{Mode, Needs, NodeError, Output, PortType, Range, Result, Spec};
use smol_str::SmolStr;
use std::sync::{Arc, LazyLock};

pub const DEFAULT_INPUT: &str = "shapes";

/// What an `input` node's `type` may be. Each is also the name of its output.
const INPUT_TYPES: [(&str, PortType); 2] = [("shapes", PortType::Shapes), ("field", PortType::Field)];

/// How many warnings of one node in the body a call repeats.
const MOST_WARNINGS: usize = 4;

pub fn of(name: &SmolStr, plan: Plan) -> Group {
    let mut needs = Needs::default();
    let mut inputs = Vec::new();
    let mut used_inputs = Vec::new();
    for (node, is_needed) in plan.nodes.iter().zip(plan.needed()) {
        needs.add(&node.needs);
        if let (Role::Input(name), Some(spec)) = (&node.role, &node.spec) {
            used_inputs.extend(is_needed.then(|| name.clone()));
            let input = (name.clone(), spec.outputs[0].carries);
            if !inputs.contains(&input) {
                inputs.push(input);
            }
        }
    }
    // A run that is not told where north is reads the directions in its own frame.
    needs.reads_compass_tags &= !plan.graph.has_own_north();
    needs.add_unprefixed_tags();
    needs.tags.sort_unstable();
    needs.tags.dedup();
    let adjustments = adjustments(name, &plan);
    let spec = match &adjustments {
        Ok(_) => interface(name, &plan, &inputs).map(Arc::new),
        Err(error) => Err(error.clone()),
    };
    let adjustments = adjustments.unwrap_or_default();
    Group { name: name.clone(), digest: digest(&plan), plan, inputs, used_inputs, spec, needs, adjustments }
}

fn adjustments(group: &str, plan: &Plan) -> Result<Vec<Adjustment>> {
    let mut adjustments = Vec::new();
    for (parameter, (name, own)) in plan.graph.parameters().enumerate() {
        let Some(text) = own.adjusted() else { continue };
        let within =
            |error: String| NodeError::Other(format!("in group `{group}`, parameter `{name}`: {error}"));
        let expression = Expression::parse(text).map_err(|error| within(error.to_string()))?;
        // An adjustment is made once for a run, so it would miss a value that differs within the run.
        let has_of = |name: &&SmolStr| plan.graph.parameter(name).is_some_and(|own| own.of().is_some());
        if let Some(varying) = expression.names().iter().map(|read| &read.text).chain([name]).find(has_of) {
            return Err(within(format!("`{varying}` has an `of`, so it can take no part in `adjusted`")));
        }
        adjustments.push(Adjustment { parameter, expression });
    }
    Ok(adjustments)
}

fn digest(plan: &Plan) -> Digest {
    let mut digester = Digester::default();
    for node in &plan.nodes {
        digester.add(&node.digest);
    }
    for (name, wire) in plan.graph.outputs() {
        digester.add(&(name, &wire.node, &wire.output));
    }
    for (name, parameter) in plan.graph.parameters() {
        digester.add(&(name, parameter.value(), parameter.choices().collect::<Vec<_>>()));
        digester.add(&[parameter.number("min"), parameter.number("max")]).add(&parameter.adjusted());
        digester.add(&parameter.of());
    }
    digester
        .add(&plan.graph.for_each())
        .add(&plan.graph.varies_with())
        .add(&plan.graph.has_own_north())
        .finish()
}

/// The engine does the work of these itself.
fn spec(kind: &str, summary: &str, inputs: Vec<Input>, outputs: Vec<Output>) -> Spec {
    Spec {
        kind: kind.into(),
        family: "Groups",
        summary: summary.into(),
        synonyms: Vec::new(),
        role: Default::default(),
        inputs,
        outputs,
        mode: Mode::Once,
        run: |_| Ok(()),
        needs: Needs::default(),
        review: None,
        makes_outputs_on_demand: false,
    }
    .completed()
}

/// The spec of an `input` node that gives shapes, or else a field.
pub fn input_spec(carries: PortType) -> Arc<Spec> {
    static SPECS: LazyLock<[Arc<Spec>; 2]> = LazyLock::new(|| {
        let name = input::text(DEFAULT_INPUT).named("name", "What the input is called on the group's node.");
        let types = InputType::Choice(INPUT_TYPES.map(|(name, _)| name.into()).into());
        let help = "What it takes. With `for_each`, either is brought into each item's frame.";
        let takes = Input::new(types, INPUT_TYPES[0].0.into()).named("type", help);
        let help = input::text("").rare().named("help", "What to wire to it, for whoever calls the group.");
        let neighbours = input::flag(false).rare().named(
            "neighbours",
            "Where the group runs for only some items of the input that it `varies_with`, gives those next to them too.",
        );
        INPUT_TYPES.map(|(output, carries)| {
            let output = Output { name: output.into(), help: "".into(), carries };
            Arc::new(spec(
                "input",
                "Within a group, gives what is wired to one of its inputs.",
                vec![name.clone(), takes.clone(), help.clone(), neighbours.clone()],
                vec![output],
            ))
        })
    });
    SPECS[usize::from(carries == PortType::Field)].clone()
}

/// A `type` that is unknown counts as shapes here, and is refused when the node is bound.
pub fn type_of_input(node: Node) -> PortType {
    let Some(Value::Text(written) | Value::Word(written)) = node.get("type") else { return PortType::Shapes };
    let known = INPUT_TYPES.iter().find(|(name, _)| name.eq_ignore_ascii_case(written.trim()));
    known.map_or(PortType::Shapes, |(_, carries)| *carries)
}

/// A call's spec: the group's inputs, then its parameters.
fn interface(name: &str, plan: &Plan, wired: &[(SmolStr, PortType)]) -> Result<Spec> {
    let help = |name: &SmolStr| {
        let mut nodes = plan.nodes.iter().zip(plan.graph.nodes());
        nodes.find_map(|(compiled, (_, node))| match &compiled.role {
            Role::Input(input) if input == name => node.get("help")?.as_text().map(SmolStr::as_str),
            _ => None,
        })
    };
    let wired_input = |(name, takes): &(SmolStr, PortType)| {
        let input = if *takes == PortType::Field { input::field() } else { input::optional_shapes() };
        input.named(name, help(name).unwrap_or_default())
    };
    let within = |error| NodeError::Other(format!("in group `{name}`, {error}"));
    let parameters = plan.graph.parameters().map(|(name, parameter)| {
        let input = Input { needs: choice_needed(name, plan), ..parameter_input(name, parameter) };
        role::declared(input, parameter).map_err(within)
    });
    let inputs: Vec<Input> =
        wired.iter().map(wired_input).map(Ok).chain(parameters).collect::<Result<_>>()?;
    for (index, input) in inputs.iter().enumerate() {
        let is_taken = inputs[..index].iter().any(|earlier| earlier.name == input.name);
        let clash = if RESERVED.contains(&input.name.as_str()) || input.name.starts_with('_') {
            "is reserved on every node"
        } else if is_taken && index < wired.len() {
            "is both a Shapes input and a Field input"
        } else if is_taken {
            "is both a parameter and an input"
        } else {
            continue;
        };
        return Err(NodeError::Other(format!("in group `{name}`, the name `{}` {clash}", input.name)));
    }
    let mut outputs = Vec::new();
    for (output, port) in &plan.outputs {
        let within = |error| NodeError::Other(format!("in group `{name}`, output `{output}`: {error}"));
        let port = port.as_ref().map_err(within)?;
        let source = plan.nodes[port.node].spec.as_ref();
        let carries = source.map_or(PortType::Shapes, |spec| spec.outputs[port.output].carries);
        let help = plan.graph.help_of_output(output).cloned().unwrap_or_default();
        outputs.push(Output { name: output.clone(), help, carries });
    }
    Ok(Spec {
        synonyms: plan.graph.synonyms().cloned().collect(),
        role: role::of(&plan.graph, &inputs, &outputs).map_err(within)?,
        ..spec(name, plan.graph.help(), inputs, outputs)
    })
}

/// A parameter has no effect if all that it does is fill an input that has none, and the group hands on the choice
/// that decides this under its own name.
fn choice_needed(parameter: &SmolStr, plan: &Plan) -> Option<(&'static str, &'static [&'static str])> {
    let nodes = plan.nodes.iter().zip(plan.graph.nodes());
    let mut users = nodes.filter(|(compiled, _)| compiled.parameters.contains(parameter));
    let (compiled, (_, node)) = users.next().filter(|_| users.next().is_none())?;
    let reads_it = |binding: &Binding| {
        binding.expressions().flat_map(|expression| expression.names()).any(|name| name.text == *parameter)
    };
    let inputs = compiled.spec.as_ref()?.inputs.iter().zip(&compiled.bindings);
    let mut filled = inputs.filter(|(_, binding)| reads_it(binding));
    let (input, _) = filled.next().filter(|_| filled.next().is_none())?;
    let (other, choices) = input.needs?;
    let is_a_choice = plan.graph.parameter(other)?.choices().next().is_some();
    let is_handed_on = node.get(other)?.as_text()? == &format!("{{{other}}}");
    (is_a_choice && is_handed_on && !choices.is_empty()).then_some((other, choices))
}

fn parameter_input(name: &str, parameter: Parameter) -> Input {
    let default = match parameter.value() {
        Value::Text(text) => crate::expression::Template::escaped(text).as_str().into(),
        other => other.clone(),
    };
    let takes = match parameter.value() {
        Value::Flag(_) => InputType::Flag,
        Value::Text(_) if parameter.choices().next().is_some() => {
            InputType::Choice(parameter.choices().cloned().collect())
        }
        Value::Text(_) => InputType::Text,
        _ => InputType::Number,
    };
    let input = Input::new(takes, default).unit(parameter.unit()).named(name, parameter.help());
    Input { usual_range: Some(Range::of(parameter)), ..input }
}

/// A fault that the body's file shows is the call's own, so it is told once and not for every item.
pub fn review(group: &Group, call: Node, warnings: &mut Vec<String>) -> Result {
    let Group { name, plan, .. } = group;
    if plan.outputs.is_empty() {
        warnings.push(format!("the group `{name}` has no outputs"));
    }
    for (index, (node, is_needed)) in plan.nodes.iter().zip(plan.needed()).enumerate() {
        if let Role::Input(input) = &node.role
            && is_needed
            && !node.is_bypassed
            && plan.graph.for_each() == Some(input)
            && call.get(input).is_none()
        {
            warnings.push(format!("nothing is wired to `{input}`"));
        }
        match plan.fault(index) {
            Some(fault) if is_needed => return Err(NodeError::Other(group.about(index, fault))),
            Some(fault) => warnings.push(group.about(index, fault)),
            None if is_needed => {
                warnings.extend(
                    node.warnings.iter().take(MOST_WARNINGS).map(|warning| group.about(index, warning)),
                );
            }
            None => {}
        }
    }
    Ok(())
}
