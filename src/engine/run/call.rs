//! Calling a group. The body runs in its item's frame and sees only what it can tell apart, so that equal houses are
//! one run.

use super::arguments::Run;
use super::outcome::Results;
use crate::base::digest::{Digest, Digester};
use crate::engine::handed_down::HandedDown;
use crate::engine::names::{ExpressionSite, ItemScope};
use crate::engine::plan::{Adjustment, Group};
use crate::engine::scope::Scope;
use crate::geometry::Plane;
use crate::node::{
    Argument, Context, Flow, Ledger, NodeError, OutputId, Range, Remarks, Resources, Result, Tally, Work,
};
use crate::shape::{
    AssetPart, CompassTurn, Edit, ElementPart, Identity, Item, Scalar, Seed, Shapes, quantised,
    quantised_matrix,
};
use glam::{DAffine3, DMat3};
use smol_str::SmolStr;
use std::sync::Arc;

/// How many of a run's warnings, and of its faults, the call tells.
const MOST_TOLD: usize = 4;

/// Runs the nodes that a body's outputs need, and gives them in the order in which one thread would.
pub type RunBody = fn(&Run, Resources) -> Vec<usize>;

/// In an [adjustment](crate::engine::plan::Adjustment), the width of the item if it is a wall region, and otherwise 0.
const PANEL_WIDTH: &str = "panel_width";

/// What a call tells its group, besides its arguments.
pub struct Caller<'a> {
    pub scope: &'a Scope,
    /// The input for whose items the body runs. Without one it runs once.
    pub subject: Option<usize>,
    /// The call's own.
    pub seed: Seed,
    pub neighbourhood: Option<Shapes>,
    pub handed_down: Option<Arc<HandedDown>>,
}

/// Runs the body for the context's item, or once.
pub fn call(cx: &mut Context, group: &Group, caller: &Caller, run_body: RunBody) -> Result {
    let &Caller { scope: outer, subject, .. } = caller;
    let scope = scope_of_call(group, caller, cx.item, cx.arguments)?;
    let results = find_or_run(cx, group, &scope, run_body)?;
    if let Some(error) = &results.error {
        return Err(error.clone());
    }
    cx.products.tally.routes += results.tally.routes;
    cx.products.tally.is_draft |= results.tally.is_draft;
    results.warnings.lines("warning").into_iter().for_each(|warning| cx.warn(warning));
    results.faults.lines("fault").into_iter().for_each(|fault| cx.fault(fault));
    cx.announce(results.lists().map(Shapes::len).sum())?;

    let mut children = 0;
    for (output, flow) in results.flows.iter().enumerate() {
        match flow {
            Flow::Shapes(shapes) if subject.is_some() => {
                let turn = shapes.awaits_north().then(|| north_turn(outer, cx.item));
                cx.emit_children_to(OutputId(output), shapes, children, turn)?;
                children += shapes.len();
            }
            Flow::Shapes(shapes) => cx.emit_returned(OutputId(output), shapes),
            Flow::Field(_) | Flow::Number(_) => cx.products.outputs[output].add_flow(flow.clone()),
        }
    }
    Ok(())
}

/// What the body sees.
pub fn scope_of_call(group: &Group, caller: &Caller, item: &Item, arguments: &[Argument]) -> Result<Scope> {
    let &Caller { scope: outer, subject, seed: call_seed, .. } = caller;
    let needs = &group.needs;
    // The results of a run for an item are seeded as they are put in place. So unless the run itself draws numbers it
    // needs no seeds, and serves all equal items.
    let (item_seed, origin_seed) = match subject {
        // Format 1 told such a run its seed only if the run drew numbers, or the call had a key.
        None if item.seed.is_of_format_1() && !needs.draws_numbers && call_seed == outer.origin.seed => {
            (item.seed, call_seed.root())
        }
        None => (item.seed, call_seed),
        Some(_) if needs.draws_numbers => (item.seed, item.seed.marked(call_seed.as_mark())),
        Some(_) => (item.seed.root(), item.seed.root()),
    };
    let tags = needs.among(&item.tags);
    let (wired, values) = arguments.split_at(group.inputs.len());

    let mut inputs = Vec::with_capacity(wired.len());
    for (index, ((name, _), argument)) in group.inputs.iter().zip(wired).enumerate() {
        let flow = match argument {
            _ if subject == Some(index) => {
                let frame = DAffine3::IDENTITY;
                let identity = Identity::default();
                let element = item.element.as_ref().map(ElementPart::as_subject);
                let own = Item {
                    frame,
                    tags: tags.clone(),
                    seed: item_seed,
                    identity,
                    element,
                    storey: None,
                    asset: item.asset.as_ref().map(|_| AssetPart::of_subject()),
                    ..item.clone()
                };
                Flow::Shapes(vec![own].into())
            }
            Argument::Shapes(shapes) if subject.is_some() => {
                Flow::Shapes(shapes.edited(Edit::SeenFrom(item.frame)))
            }
            Argument::Shapes(shapes) => Flow::Shapes(shapes.edited(Edit::EnterGroup)),
            Argument::Field(field) if subject.is_some() => Flow::Field(field.seen_from(&item.frame)?),
            other => other.clone().into_flow().unwrap_or(Flow::Number(0.0)),
        };
        inputs.push((name.clone(), flow));
    }
    let parameter = |((name, _), value): ((&SmolStr, _), &Argument)| match value {
        Argument::Scalar(value) => Some((name.clone(), value.clone())),
        _ => None,
    };
    // A body that only sets compass tags leaves them to be turned when its results are put in place.
    let reads_compass_tags =
        needs.reads_compass_tags || caller.handed_down.as_ref().is_some_and(|call| call.reads_compass_tags);
    let must_know_north = needs.sets_compass_tags && (reads_compass_tags || subject.is_none());
    let parameters = group.plan.graph.parameters().zip(values).filter_map(parameter).collect();
    Ok(Scope {
        parameters: adjusted(group, parameters, item, outer)?,
        handed_down: caller.handed_down.clone(),
        inputs,
        neighbourhood: caller.neighbourhood.as_ref().map(|list| Flow::Shapes(list.edited(Edit::EnterGroup))),
        outer_tags: needs.among(&outer.outer_tags).under(&tags),
        origin: Item { seed: origin_seed, ..Item::default() },
        to_model: outer
            .to_model
            .filter(|_| must_know_north)
            .map(|to_model| rounded(to_model * item.frame.matrix3)),
        is_for_each: outer.is_for_each || subject.is_some(),
    })
}

/// Each adjustment sees the results of those before it.
fn adjusted(
    group: &Group,
    parameters: Vec<(SmolStr, Scalar)>,
    item: &Item,
    outer: &Scope,
) -> Result<Vec<(SmolStr, Scalar)>> {
    if group.adjustments.is_empty() {
        return Ok(parameters);
    }
    let is_panel = item.geometry.region().is_some_and(|region| region.plane == Plane::Wall);
    let width = if is_panel { quantised(item.geometry.bounds().size().x) } else { 0.0 };
    let locals = [(SmolStr::new_static(PANEL_WIDTH), width.into())];
    let mut scope = Scope { parameters, outer_tags: outer.outer_tags.clone(), ..Scope::default() };
    for Adjustment { parameter, expression } in &group.adjustments {
        let name = &scope.parameters[*parameter].0;
        let site = ExpressionSite { input: name, component: 0, label: "", salt: 0.0, node: item.seed.root() };
        let value = expression.run(&ItemScope { names: scope.names(), item, site, locals: &locals });
        scope.parameters[*parameter].1 = value.map_err(|error| NodeError::from(error).in_input(name))?;
    }
    Ok(scope.parameters)
}

/// The rotation from the axes of a run for an item to the model's, or as near to them as the caller knows.
fn north_turn(outer: &Scope, item: &Item) -> Arc<CompassTurn> {
    let matrix = rounded(outer.to_model.unwrap_or(DMat3::IDENTITY) * item.frame.matrix3);
    Arc::new(CompassTurn { matrix, reaches_model: outer.to_model.is_some() })
}

fn rounded(turn: DMat3) -> DMat3 {
    quantised_matrix(DAffine3::from_mat3(turn)).matrix3
}

fn key(cx: &Context, group: &Group, scope: &Scope) -> Digest {
    let mut key = Digester::default();
    key.add(&group.digest);
    cx.setting.resources.feed_needed(&group.needs, &mut key);
    key.add(&scope.outer_tags).add(&scope.origin.seed).add(&scope.to_model).add(&scope.neighbourhood);
    key.add(&scope.handed_down.as_ref().map(|call| call.digest));
    for adjustment in &group.adjustments {
        key.add(&scope.parameters[adjustment.parameter].1);
    }
    for (_, input) in scope.inputs.iter().filter(|(name, _)| group.used_inputs.contains(name)) {
        key.add(input);
    }
    cx.key(&key.finish())
}

/// A run that fails is kept too, as its work counts toward the limits like any other.
fn find_or_run(cx: &mut Context, group: &Group, scope: &Scope, run_body: RunBody) -> Result<Arc<Results>> {
    let resources = cx.setting.resources;
    let Resources { memo, meter, cancel, .. } = resources;
    let key = key(cx, group, scope);
    let results = if let Some(known) = memo.get::<Arc<Results>>(key) {
        meter.recall(&Work::Run { key, ledger: known.ledger.clone() }).map_err(NodeError::Overworked)?;
        known
    } else {
        meter.spend(&Work::Run { key, ledger: Arc::default() }).map_err(NodeError::Overworked)?;
        let run = Run::new(&group.plan, scope);
        let order = run_body(&run, resources);
        let results = gathered(group, &run, &order);
        cx.products.tally.built += results.tally.built;
        cancel.check()?;
        meter.check().map_err(NodeError::Overworked)?;
        memo.insert(key, results.kept()).0
    };
    cx.products.record(Work::Run { key, ledger: results.ledger.clone() });
    Ok(results)
}

/// What the nodes of a run have given, together.
fn gathered(group: &Group, run: &Run, order: &[usize]) -> Results {
    let mut tally = Tally::default();
    let mut work = Vec::new();
    for outcome in order.iter().filter_map(|&node| run.outcome(node)) {
        tally += outcome.results.tally;
        work.extend_from_slice(outcome.results.ledger.entries());
    }
    let ledger = Arc::new(Ledger::new(work));
    if let Some((node, error)) =
        run.outcomes().find_map(|(node, outcome)| Some((node, outcome.results.error.as_ref()?)))
    {
        let error = match error {
            NodeError::TooMuch(_) => error.clone(),
            _ => NodeError::Other(group.about(node, error) + &strays(group, run.scope)),
        };
        return Results { tally, ledger, ..Results::failed(error) };
    }
    let told = |lines: fn(&Results) -> Vec<String>, ending: &dyn Fn() -> String| {
        let all = run.outcomes().flat_map(|(node, outcome)| {
            lines(&outcome.results).into_iter().map(move |line| group.about(node, line) + &ending())
        });
        let mut remarks = Remarks::default();
        all.take(MOST_TOLD).for_each(|line| remarks.push(None, line));
        remarks
    };
    Results {
        flows: group.plan.output_ports().filter_map(|port| run.flow(port).cloned()).collect(),
        error: None,
        faults: told(|results| results.faults.lines("fault"), &|| strays(group, run.scope)),
        warnings: told(|results| results.warnings.lines("warning"), &String::new),
        tally,
        ledger,
    }
}

/// A call may go past a parameter's `min` and `max`, but if it then fails, that is the likely cause.
fn strays(group: &Group, scope: &Scope) -> String {
    let stray = |(name, value): &(SmolStr, Scalar)| {
        let range = Range::of(group.plan.graph.parameter(name)?);
        let is_outside = !range.contains(value.number().ok()?);
        is_outside.then(|| format!(" (`{name}` is {value}; the group is meant for {range})"))
    };
    scope.parameters.iter().filter_map(stray).collect()
}
