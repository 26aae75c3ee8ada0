//! Running one node.

use super::arguments::Run;
use super::call::{self, Caller};
use super::map::Map;
use super::outcome::{Outcome, Results};
use super::{schedule, sets};
use crate::engine::plan::Role;
use crate::node::{
    Argument, Context, Flow, Ledger, NodeError, Products, Remarks, Resources, Result, Spec, Work,
};
use crate::shape::{Edit, Shapes};
use smol_str::SmolStr;
use std::sync::Arc;
use std::time::Instant;

/// The nodes that it needs must have their outcomes. The outcome has no key yet.
pub fn step(run: &Run, node: usize, resources: Resources) -> Outcome {
    if let Some(fault) = run.plan.fault(node) {
        return Outcome { results: Results::failed(fault.clone()), ..Outcome::default() };
    }
    let has_failed =
        |&input: &usize| run.outcome(input).is_none_or(|outcome| outcome.results.flows.is_empty());
    let is_blocked = run.needed_by(node).nodes.iter().any(has_failed);
    let Some(spec) = run.plan.nodes[node].spec.as_deref().filter(|_| !is_blocked) else {
        return Outcome::default();
    };
    // A group's runs are too many to time.
    let start = (!run.scope.is_for_each).then(Instant::now);
    let results = produce(run, node, spec, resources).and_then(|results| kept_shallow(results, resources));
    let time = start.map(|start| start.elapsed()).unwrap_or_default();
    Outcome { results: results.unwrap_or_else(Results::failed), time, ..Outcome::default() }
}

fn produce(run: &Run, node: usize, spec: &Spec, resources: Resources) -> Result<Results> {
    let compiled = &run.plan.nodes[node];
    let giving = |flow: Option<Flow>| {
        let mut products = Products::new(spec.outputs.len());
        flow.into_iter().for_each(|flow| products.outputs[0].add_flow(flow));
        Ok(Results::of(spec, products, &Shapes::default()))
    };
    if compiled.is_bypassed {
        let passed =
            spec.passed_when_bypassed().map(|input| run.argument(node, spec, input, &run.origin(node), ""));
        return giving(passed.transpose()?.and_then(Argument::into_flow));
    }
    if let Role::Input(name) = &compiled.role {
        let mark = Edit::Mark(run.plan.links[node].lineage.marks[0]);
        let is_varied = compiled.gives_neighbours && run.plan.graph.varies_with() == Some(name);
        let neighbourhood = run.scope.neighbourhood.as_ref().filter(|_| is_varied);
        return giving(neighbourhood.or_else(|| run.scope.input(name)).map(|flow| match flow {
            Flow::Shapes(shapes) => Flow::Shapes(shapes.edited(mark)),
            other => other.clone(),
        }));
    }
    // With no items nothing is worked out, so `24 / windows` is no fault when there are no windows.
    let varied = compiled.varies_with.filter(|_| !compiled.varying.is_empty());
    if compiled.subject.or(varied).is_some_and(|subject| is_empty(run, node, subject)) {
        return giving(None);
    }
    let mut faults = Remarks::default();
    let shared = run.shared_arguments(node, spec, &mut faults)?;
    // Exceptions may have omitted every item.
    if let Some(Argument::Shapes(list)) = compiled.subject.or(varied).map(|subject| &shared[subject])
        && list.is_empty()
    {
        return giving(None).map(|results| Results { faults, ..results });
    }
    let seed = run.seed(node);
    let function = |cx: &mut Context| match compiled.group() {
        Some(group) => {
            let neighbourhood =
                compiled.varies_with.and_then(|list| sets::neighbourhood(&cx.arguments[list], &shared[list]));
            let handed_down = run.handed_down(node, cx.item);
            let caller =
                Caller { scope: run.scope, subject: compiled.subject, seed, neighbourhood, handed_down };
            call::call(cx, group, &caller, run_body)
        }
        None => (spec.run)(cx),
    };
    let mut results = Map::over_subject(run, node, spec, &shared, resources, &function);
    results.faults.append(&faults, 0);
    // What a library's groups do is not for their user to mend.
    if run.plan.path.is_some() {
        for name in hidden_tags(run, node, spec, &shared) {
            let cause =
                format!("the parameter `{name}` hides the tag of that name; `tag('{name}')` reads the tag");
            results.warnings.push(None, cause);
        }
    }
    Ok(results)
}

/// The parameters that a node reads for items that have a tag of that name, with another value. Only the ends of a
/// list are asked, so that an edit still costs no more than it changes.
fn hidden_tags<'a>(run: &Run<'a>, node: usize, spec: &Spec, shared: &[Argument]) -> Vec<&'a SmolStr> {
    let compiled = &run.plan.nodes[node];
    let mut hidden = Vec::new();
    if compiled.parameters.is_empty() {
        return hidden;
    }
    for (input, binding) in spec.inputs.iter().zip(&compiled.bindings) {
        let own_list = input.for_each_of.and_then(|list| spec.position(list));
        let Some(Argument::Shapes(list)) = own_list.or(compiled.subject).map(|list| &shared[list]) else {
            continue;
        };
        let names = || binding.expressions().flat_map(|expression| expression.names());
        // Whoever reads the tag too knows of both.
        for name in names().filter(|name| !names().any(|other| other.tag_only && other.text == name.text)) {
            let Some((name, value)) = run.scope.parameters.iter().find(|(known, _)| *known == name.text)
            else {
                continue;
            };
            let ends = [0, list.len().saturating_sub(1)].into_iter().filter_map(|end| list.get(end));
            if !hidden.contains(&name)
                && ends.filter_map(|item| item.tags.get(name)).any(|tag| !tag.equals(value))
            {
                hidden.push(name);
            }
        }
    }
    hidden
}

fn is_empty(run: &Run, node: usize, input: usize) -> bool {
    let wires = run.plan.nodes[node].input_wires.iter().zip(&run.plan.links[node].sources);
    let mut flows =
        wires.filter(|(input_wire, _)| input_wire.input == input).map(|(_, source)| run.flow(source.port));
    flows.all(|flow| flow.and_then(Flow::shapes).is_none_or(Shapes::is_empty))
}

/// Gives the nodes in the order in which one thread runs them.
fn run_body(run: &Run, resources: Resources) -> Vec<usize> {
    let targets: Vec<usize> = run.plan.output_ports().map(|port| port.node).collect();
    let run_node = |node| Arc::new(step(run, node, resources));
    let mut order = Vec::with_capacity(run.plan.nodes.len());
    // With many items there is work enough for every thread already.
    if run.scope.is_for_each || resources.meter.needs_order() {
        schedule::in_order(run, &targets, |node| {
            order.push(node);
            run_node(node)
        });
    } else {
        schedule::in_parallel(run, &targets, |_| None, run_node);
        schedule::in_order(&Run::new(run.plan, run.scope), &targets, |node| {
            order.push(node);
            run.outcome(node).cloned().unwrap_or_default()
        });
    }
    order
}

/// Stores anew the items of any list that has grown too deep to build on.
fn kept_shallow(results: Results, resources: Resources) -> Result<Results> {
    let count: usize = results.lists().filter(|list| list.is_too_deep()).map(Shapes::len).sum();
    if count == 0 {
        return Ok(results);
    }
    resources.meter.spend(&Work::Items(count)).map_err(NodeError::Overworked)?;
    let shallow = |flow: &Flow| match flow {
        Flow::Shapes(list) if list.is_too_deep() => Flow::Shapes(list.iter().collect()),
        other => other.clone(),
    };
    let ledger = Arc::new(Ledger::new(vec![Work::Part(results.ledger), Work::Items(count)]));
    Ok(Results { flows: results.flows.iter().map(shallow).collect(), ledger, ..results })
}
