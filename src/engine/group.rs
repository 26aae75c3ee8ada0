//! Groups: what a call offers, and running the body.

use super::plan::{Plan, Work};
use super::schedule::Run;
use super::scope::Scope;
use crate::base::memo::Memoised;
use crate::base::{digest::Digest, limits};
use crate::document::{Node, RESERVED, Value};
use crate::node::input::{self, Input, InputType};
use crate::node::{Argument, Context, Flow, Mode, NodeError, Output, PortType, Range, Result, Spec, Tally};
use crate::shape::{Id, Item, Scalar, Shapes, Tags, seen_from};
use glam::DAffine3;
use std::ops::RangeFrom;
use std::sync::{Arc, LazyLock, atomic::Ordering::Relaxed};

pub const DEFAULT_INPUT: &str = "shapes";

/// Fewer items than this are placed again about as quickly as they are looked up.
const WORTH_KEEPING: usize = 16;
/// With a share of its tags.
const BYTES_OF_AN_ITEM: usize = 2 * size_of::<Item>();

fn spec(kind: &str, summary: &str, inputs: Vec<Input>, outputs: Vec<Output>) -> Spec {
    // The engine does the work of these itself.
    Spec {
        kind: kind.into(),
        family: "Groups",
        summary: summary.into(),
        synonyms: &[],
        inputs,
        outputs,
        mode: Mode::Once,
        run: |_| Ok(()),
    }
    .completed()
}

pub fn input_spec() -> Arc<Spec> {
    static SPEC: LazyLock<Arc<Spec>> = LazyLock::new(|| {
        let name = input::text(DEFAULT_INPUT).named("name", "What the input is called on the group's node.");
        Arc::new(spec("input", "A Shapes input of this group.", vec![name], Vec::new()))
    });
    SPEC.clone()
}

/// A call's spec: the group's Shapes inputs, then its parameters.
pub fn interface(name: &str, body: &Plan) -> Result<Spec> {
    let mut inputs: Vec<Input> =
        body.inputs.iter().map(|input| input::optional_shapes().named(input, "")).collect();
    for (name, parameter) in body.graph.parameters() {
        let default = match parameter.value() {
            Value::Text(text) => text.replace('{', "{{").replace('}', "}}").as_str().into(),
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
        inputs.push(Input::new(takes, default).named(name, parameter.help()));
    }
    for (index, input) in inputs.iter().enumerate() {
        let clash = if RESERVED.contains(&input.name.as_str()) || input.name.starts_with('_') {
            "is reserved on every node"
        } else if inputs[..index].iter().any(|earlier| earlier.name == input.name) {
            "is both a parameter and an input"
        } else {
            continue;
        };
        return Err(NodeError::Other(format!("in group `{name}`, the name `{}` {clash}", input.name)));
    }
    let mut outputs = Vec::new();
    for (output, port) in &body.outputs {
        let port = port
            .as_ref()
            .map_err(|error| NodeError::Other(format!("in group `{name}`, output `{output}`: {error}")))?;
        let carries = body.nodes[port.node]
            .spec
            .as_ref()
            .map_or(PortType::Shapes, |spec| spec.outputs[port.output].carries);
        outputs.push(Output { name: output.clone(), help: "".into(), carries });
    }
    Ok(spec(name, body.graph.help(), inputs, outputs))
}

/// A fault that the body's file shows is the call's own, so it is told once and not for every item.
pub fn review(name: &str, body: &Plan, call: Node, warnings: &mut Vec<String>) -> Result {
    if body.outputs.is_empty() {
        warnings.push(format!("the group `{name}` has no outputs"));
    }
    for (node, needed) in body.nodes.iter().zip(body.needed()) {
        let within =
            |message: &dyn std::fmt::Display| format!("in group `{name}`, node `{}`: {message}", node.name);
        if let (Work::GroupInput(input), true) = (&node.work, needed)
            && let Some(input) =
                body.graph.for_each().filter(|each| **each == body.inputs[*input] && call.get(each).is_none())
        {
            warnings.push(format!("nothing is wired to `{input}`"));
        }
        match &node.fault {
            Some(fault) if needed => return Err(NodeError::Other(within(fault))),
            Some(fault) => warnings.push(within(fault)),
            None if needed => warnings.extend(node.warnings.iter().take(4).map(|warning| within(warning))),
            None => {}
        }
    }
    Ok(())
}

/// What one run of a body gave, in the frame that it ran in.
struct Finished {
    flows: Vec<Flow>,
    warnings: Vec<String>,
    faults: Vec<String>,
    tally: Tally,
}

impl Finished {
    fn lists(&self) -> impl Iterator<Item = &Shapes> {
        self.flows.iter().filter_map(Flow::shapes)
    }

    fn count(&self) -> usize {
        self.lists().map(Shapes::len).sum()
    }
}

/// Its meshes have entries of their own, which stay for as long as it holds them.
impl Memoised for Arc<Finished> {
    fn bytes(&self) -> usize {
        self.count() * BYTES_OF_AN_ITEM
    }

    fn is_in_use(&self) -> bool {
        Self::strong_count(self) > 1 || self.lists().any(Shapes::is_shared)
    }
}

/// A run's lists in the frame of one item.
#[derive(Clone)]
struct Placed {
    lists: Arc<[Shapes]>,
    run: Arc<Finished>,
}

impl Memoised for Placed {
    fn bytes(&self) -> usize {
        self.run.bytes()
    }

    fn is_in_use(&self) -> bool {
        self.lists.iter().any(Shapes::is_shared)
    }
}

/// What the body sees. It is given only what it can tell apart, so that equal houses are one run.
pub fn scope_of_call(
    body: &Plan,
    outer: &Scope,
    subject: Option<usize>,
    item: &Item,
    arguments: &[Argument],
) -> Scope {
    let named = |tags: &Tags| {
        let kept: Vec<_> =
            tags.iter().filter(|tag| body.tags_read.binary_search(&tag.0).is_ok()).cloned().collect();
        if kept.is_empty() { Tags::default() } else { Tags::default().with(&kept) }
    };
    let id = if body.calls_random { item.id } else { Id::default() };
    let (mut inputs, mut parameters) = (Vec::new(), Vec::new());
    let mut names = body.graph.parameters().map(|(name, _)| name.clone());
    for (index, argument) in arguments.iter().enumerate() {
        match argument {
            Argument::Shapes(_) if subject == Some(index) => {
                inputs.push(vec![item.copied(DAffine3::IDENTITY, named(&item.tags), id)].into())
            }
            Argument::Shapes(shapes) if subject.is_some() => {
                let brought =
                    |other: &Item| Item { frame: seen_from(&item.frame, &other.frame), ..other.clone() };
                inputs.push(shapes.iter().map(brought).collect::<Vec<_>>().into());
            }
            Argument::Shapes(shapes) => inputs.push(shapes.clone()),
            Argument::Scalar(value) => parameters.extend(names.next().map(|name| (name, value.clone()))),
            _ => {}
        }
    }
    let outer_tags = named(&outer.outer_tags).under(&named(&item.tags));
    Scope { parameters, inputs, outer_tags, origin: Item { id, ..Item::default() } }
}

/// A call may go past a parameter's `min` and `max`, but if it then fails, that is the likely cause.
fn strays(body: &Plan, scope: &Scope) -> String {
    let stray = |(name, value): &(smol_str::SmolStr, Scalar)| {
        let (parameter, number) = (body.graph.parameter(name)?, value.number().ok()?);
        let range = Range {
            min: parameter.number("min").unwrap_or(f64::MIN),
            max: parameter.number("max").unwrap_or(f64::MAX),
        };
        (!range.contains(number)).then(|| format!(" (`{name}` is {value}; the group is meant for {range})"))
    };
    scope.parameters.iter().filter_map(stray).collect()
}

/// Runs the body for the context's item, or once if `subject` is `None`.
pub fn call(cx: &mut Context, body: &Plan, outer: &Scope, subject: Option<usize>) -> Result {
    let scope = scope_of_call(body, outer, subject, cx.item, cx.arguments);
    let inputs: Vec<&[Item]> = scope.inputs.iter().map(|shapes: &Shapes| &shapes[..]).collect();
    let files = body.nodes.iter().any(|node| node.reads_files).then_some(cx.workshop.sources.generation);
    let key: Digest = Digest::of(&(
        (body.digest, inputs, files),
        &scope.outer_tags,
        (scope.origin.id, body.may_draft && cx.workshop.wants_draft),
    ));
    let (workshop, name, mut spent) = (cx.workshop, &cx.spec.kind, Tally::default());
    let finished = cx.remember(&key, |_| {
        limits::GROUP_RUNS.check(workshop.group_runs.fetch_add(1, Relaxed)).map_err(NodeError::TooMuch)?;
        let run = Run::new(body, &scope, workshop, None);
        // With many items there is work enough for every thread already.
        run.evaluate(body.output_ports(), subject.is_none());
        workshop.cancel.check()?;
        let outcomes = run.outcomes();
        let ran = || {
            body.nodes
                .iter()
                .zip(&outcomes)
                .filter_map(|(node, outcome)| Some((&node.name, outcome.as_ref()?)))
        };
        ran().for_each(|(_, outcome)| spent += outcome.tally);
        let within = |node: &str, message: &dyn std::fmt::Display| {
            format!("in group `{name}`, node `{node}`: {message}")
        };
        if let Some((node, error)) = ran().find_map(|(node, outcome)| Some((node, outcome.error.as_ref()?))) {
            return Err(if matches!(error, NodeError::TooMuch(_)) {
                error.clone()
            } else {
                NodeError::Other(within(node, error) + &strays(body, &scope))
            });
        }
        let flow = |port: super::plan::Port| outcomes[port.node].as_ref()?.flows.get(port.output).cloned();
        Ok(Arc::new(Finished {
            flows: body.output_ports().filter_map(flow).collect(),
            warnings: ran()
                .flat_map(|(node, outcome)| outcome.warnings.iter().map(|warning| within(node, warning)))
                .take(4)
                .collect(),
            faults: ran()
                .flat_map(|(node, outcome)| {
                    outcome.faults.iter().map(|fault| within(node, fault) + &strays(body, &scope))
                })
                .take(4)
                .collect(),
            tally: spent,
        }))
    });
    cx.products.tally += Tally { routes: Default::default(), ..spent };
    let (finished, _) = finished?;
    cx.products.tally.routes += finished.tally.routes;
    cx.products.tally.is_draft |= finished.tally.is_draft;
    finished.warnings.iter().for_each(|warning| cx.warn(warning));
    for fault in &finished.faults {
        cx.products.faults.push(cx.about_item(fault));
    }

    cx.announce(finished.count())?;
    let kept = match subject {
        Some(_) if finished.count() >= WORTH_KEEPING => Some(placed(cx, key, &finished)?),
        _ => None,
    };
    let mut children = 0..;
    for (output, flow) in finished.flows.iter().enumerate() {
        let product = &mut cx.products.outputs[output];
        match (flow, &kept) {
            (Flow::Number(number), _) => product.number += number,
            (Flow::Field(field), _) => product.field = Some(field.clone()),
            (Flow::Shapes(shapes), _) if subject.is_none() => product.add_run(shapes.clone()),
            (Flow::Shapes(_), Some(kept)) => product.add_run(kept.lists[output].clone()),
            (Flow::Shapes(shapes), None) => put_on(cx.item, shapes, &mut children, &mut product.items)?,
        }
    }
    Ok(())
}

fn placed(cx: &mut Context, key: Digest, run: &Arc<Finished>) -> Result<Placed> {
    let host = cx.item;
    let place = |_| {
        let mut children = 0..;
        let list = |flow: &Flow| {
            let mut items = Vec::new();
            flow.shapes().map_or(Ok(()), |shapes| put_on(host, shapes, &mut children, &mut items))?;
            Ok(items.into())
        };
        Ok(Placed { lists: run.flows.iter().map(list).collect::<Result<_>>()?, run: run.clone() })
    };
    Ok(cx.remember(&((key, &host.frame), &host.tags, host.id), place)?.0)
}

fn put_on(host: &Item, shapes: &Shapes, children: &mut RangeFrom<usize>, placed: &mut Vec<Item>) -> Result {
    placed.reserve(shapes.len());
    let (mut own, mut merged) = (&Tags::default(), host.tags.clone());
    for (item, child) in shapes.iter().zip(children) {
        // The parts of one thing have the same tags, and go on sharing them.
        if item.tags != *own {
            (own, merged) = (&item.tags, host.tags.under(&item.tags));
        }
        let frame = host.frame * item.frame;
        limits::COORDINATE.check(frame.translation.abs().max_element() as usize)?;
        placed.push(item.copied(frame, merged.clone(), host.id.child(child)));
    }
    Ok(())
}
