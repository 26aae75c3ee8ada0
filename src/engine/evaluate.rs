//! One evaluation: what is reused from the last, and how it is kept within the limits on work.

use super::compile::{Compiler, Program};
use super::plan::{Plan, Port};
use super::report::Report;
use super::run::{self, Outcome, Results, Run};
use super::scope::Scope;
use super::threads;
use crate::base::cancel::{Cancel, Cancelled};
use crate::base::{digest::Digest, limits::OverLimit, memo::Memo, sources::Sources};
use crate::document::{Graph, Wire};
use crate::exchange::{Location, MapOrigin};
use crate::node::{Allowance, Flow, Ledger, Meter, NodeError, PortType, Registry, Resources, Work};
use crate::shape::{Edit, Host, Numbering};
use indexmap::IndexSet;
use rayon::prelude::*;
use smol_str::SmolStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

/// A node that is refused gives its share of the allowance back, so that smaller ones after it are not blamed. Each
/// may have used all of it, so that is done only so often.
const MOST_REFUNDS: usize = 3;

pub struct Engine {
    registry: &'static Registry,
    compiler: Compiler,
    pub(super) memo: Memo,
    pub(super) sources: Sources,
    pub(super) allowance: Allowance,
    latest: Option<Evaluated>,
}

/// A plan, and the outcome of each node that was needed.
struct Evaluated {
    plan: Arc<Plan>,
    outcomes: Outcomes,
    /// The outcomes of the nodes that ran to find the graph's location.
    locating: Outcomes,
}

/// An outcome for each node of a plan that has run. It is empty if the plan was not run.
type Outcomes = Vec<Option<Arc<Outcome>>>;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub graph: &'a Graph,
    /// What the graph's file paths are relative to.
    pub folder: &'a Path,
    /// The graph as the caller has compiled it already, if it has.
    pub program: Option<&'a Program>,
    /// The group calls that lead to the graph being looked at, outermost first.
    pub trail: &'a [SmolStr],
    /// A wire of that graph, which is evaluated as well as the outputs.
    pub preview: Option<&'a Wire>,
    /// A node of that graph to evaluate too, even if nothing needs it.
    pub also: Option<&'a str>,
    /// The request is a side question, so the next evaluation is still compared with the last true one.
    pub is_trial: bool,
    /// Slow meshes may be made coarsely; the report says if any was.
    pub wants_draft: bool,
}

impl<'a> Request<'a> {
    /// A request for the outputs, in full.
    pub fn new(graph: &'a Graph, folder: &'a Path) -> Self {
        Self {
            graph,
            folder,
            program: None,
            trail: &[],
            preview: None,
            also: None,
            is_trial: false,
            wants_draft: false,
        }
    }
}

impl Engine {
    /// `budget` is in bytes.
    pub fn new(registry: &'static Registry, budget: usize) -> Self {
        Self {
            registry,
            compiler: Compiler::default(),
            memo: Memo::new(budget),
            sources: Sources::default(),
            allowance: Allowance::default(),
            latest: None,
        }
    }

    pub fn evaluate(&mut self, request: Request, cancel: &Cancel) -> Result<Report, Cancelled> {
        threads::on_deep_threads(|| {
            let start = Instant::now();
            let report = self.evaluate_here(request, cancel);
            // What was finished before a cancellation is in the memo, which must keep to its budget all the same.
            self.memo.trim();
            Ok(Report { time: start.elapsed(), ..report? })
        })
    }

    /// The origin that the graph's first map chooses, if the graph names none.
    pub fn chosen_origin(&mut self, graph: &Graph, folder: &Path) -> Option<MapOrigin> {
        if graph.origin().is_some() {
            return None;
        }
        threads::on_deep_threads(|| {
            let plan = self.compiler.compile(graph, folder, self.registry);
            self.sources.refresh();
            let cancel = Cancel::default();
            let mut evaluation = Evaluation::new(self, Request::new(graph, folder), &cancel);
            evaluation.locate(&plan, &Scope::of(graph), &|_| None);
            evaluation.location?.chosen_origin()
        })
    }

    /// What each output will carry, without evaluating it.
    pub fn output_types(&mut self, graph: &Graph, folder: &Path) -> Vec<(SmolStr, PortType)> {
        let plan = self.compiler.compile(graph, folder, self.registry);
        let carries =
            |port: &Port| Some(plan.nodes[port.node].spec.as_ref()?.outputs.get(port.output)?.carries);
        let types = plan.outputs.iter().map(|(name, port)| (name, port.as_ref().ok().and_then(carries)));
        types.map(|(name, carries)| (name.clone(), carries.unwrap_or(PortType::Shapes))).collect()
    }

    /// Evaluates some graphs side by side. `finish` is given the index and the report of each, on any thread.
    pub fn evaluate_each<T: Send>(
        &mut self,
        graphs: &[&Graph],
        folder: &Path,
        cancel: &Cancel,
        finish: impl Fn(usize, Report) -> T + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        threads::on_deep_threads(|| {
            let plans: Vec<_> =
                graphs.iter().map(|graph| self.compiler.compile(graph, folder, self.registry)).collect();
            self.sources.refresh();
            let evaluate = |(index, plan): (usize, Arc<Plan>)| {
                let (evaluated, report, _) =
                    self.run_plan(plan, Request::new(graphs[index], folder), cancel)?;
                Ok(((index == 0).then_some(evaluated), finish(index, report)))
            };
            let results: Result<(Vec<_>, Vec<T>), Cancelled> =
                plans.into_par_iter().enumerate().with_max_len(1).map(evaluate).collect();
            self.memo.trim();
            let (evaluated, finished) = results?;
            self.latest = evaluated.into_iter().flatten().next().or(self.latest.take());
            Ok(finished)
        })
    }

    fn evaluate_here(&mut self, request: Request, cancel: &Cancel) -> Result<Report, Cancelled> {
        let Program { plan, libraries } = match request.program {
            Some(program) => {
                self.compiler.continue_from(program);
                program.clone()
            }
            None => self.compiler.program(request.graph, request.folder, self.registry),
        };
        self.sources.refresh();
        let (evaluated, mut report, files) = self.run_plan(plan, request, cancel)?;
        if !request.is_trial {
            self.latest = Some(evaluated);
            self.sources.keep_only(&files);
        }
        report.files = libraries.into_iter().chain(files).collect();
        Ok(report)
    }

    /// Evaluates a plan. It also gives the files that nodes have read.
    fn run_plan(
        &self,
        plan: Arc<Plan>,
        request: Request,
        cancel: &Cancel,
    ) -> Result<(Evaluated, Report, IndexSet<PathBuf>), Cancelled> {
        let scope = Scope::of(request.graph);
        let place = |node: usize| {
            self.latest.as_ref().and_then(|latest| Some((latest, latest.place_of(node, &plan)?)))
        };
        let earlier = |node| place(node).and_then(|(latest, at)| latest.outcomes.get(at)?.as_ref());
        let earlier_locating = |node| place(node).and_then(|(latest, at)| latest.locating.get(at)?.as_ref());

        let mut evaluation = Evaluation::new(self, request, cancel);
        let must_locate = evaluation.location.is_none() && reads_location(&plan, request);
        let locating =
            if must_locate { evaluation.locate(&plan, &scope, &earlier_locating) } else { Vec::new() };
        let (run, mut report) = evaluation.report(&plan, &scope, request.trail, &earlier);
        report.location = evaluation.location;
        cancel.check()?;
        let evaluated = Evaluated { outcomes: run.into_outcomes(), locating, plan: plan.clone() };
        Ok((evaluated, report, evaluation.files))
    }
}

/// Whether any node that may run asks where the graph is.
fn reads_location(plan: &Plan, request: Request) -> bool {
    if !plan.nodes.iter().any(|node| node.needs.reads_location) {
        return false;
    }
    let goes_beyond_outputs =
        request.preview.is_some() || request.also.is_some() || !request.trail.is_empty();
    goes_beyond_outputs
        || plan
            .nodes
            .iter()
            .zip(plan.needed())
            .any(|(node, is_needed)| is_needed && node.needs.reads_location)
}

impl Evaluated {
    /// The index that a node of a later plan had in this one.
    fn place_of(&self, node: usize, later: &Plan) -> Option<usize> {
        // Plans that share their wiring have their nodes in the same places, which spares reading every name.
        if Arc::ptr_eq(&self.plan.links, &later.links) {
            return Some(node);
        }
        Some(self.plan.graph.node_near(node, &later.nodes[node].name)?.0)
    }
}

/// The outcome that a node had before, which holds still if its key does.
type Earlier<'a> = &'a (dyn Fn(usize) -> Option<&'a Arc<Outcome>> + Sync);

struct Evaluation<'a> {
    engine: &'a Engine,
    request: Request<'a>,
    cancel: &'a Cancel,
    /// The files that nodes have read.
    files: IndexSet<PathBuf>,
    location: Option<Location>,
}

impl<'a> Evaluation<'a> {
    fn new(engine: &'a Engine, request: Request<'a>, cancel: &'a Cancel) -> Self {
        Self {
            engine,
            request,
            cancel,
            files: IndexSet::new(),
            location: request.graph.origin().map(Location::at),
        }
    }

    /// Takes the location from the first import in the file that is a map and is wired to anything.
    fn locate(&mut self, plan: &Plan, scope: &Scope, earlier: Earlier) -> Outcomes {
        let is_wired =
            |node: usize| plan.links[node].taken != 0 || plan.output_ports().any(|port| port.node == node);
        let mut run = Run::new(plan, scope);
        for node in (0..plan.nodes.len()).filter(|&node| plan.nodes[node].needs.may_locate && is_wired(node))
        {
            run = self.run(run, &[node], earlier);
            self.location = Ledger::locations(ledgers(&run)).first().map(Location::of_graph);
            if self.location.is_some() {
                break;
            }
        }
        self.files.extend(Ledger::files(ledgers(&run)));
        run.into_outcomes()
    }

    /// Runs a plan, and the body at the end of a trail from it.
    fn report<'p>(
        &mut self,
        plan: &'p Plan,
        scope: &'p Scope,
        trail: &[SmolStr],
        earlier: Earlier,
    ) -> (Run<'p>, Report) {
        let call = trail.first().and_then(|call| plan.graph.node_index(call));
        let preview = self.request.preview.filter(|_| trail.is_empty()).and_then(|wire| plan.port(wire).ok());
        let also =
            self.request.also.filter(|_| trail.is_empty()).and_then(|node| plan.graph.node_index(node));
        let mut targets: Vec<usize> =
            plan.output_ports().chain(preview).map(|Port { node, .. }| node).collect();
        targets.extend(also);
        targets.extend(call.into_iter().flat_map(|call| plan.links[call].upstream()));

        let run = self.run(Run::new(plan, scope).previewing(preview), &targets, earlier);
        self.files.extend(Ledger::files(ledgers(&run)));
        let is_reused =
            |node: usize, outcome: &Outcome| earlier(node).is_some_and(|old| old.key == outcome.key);
        let mut report = Report::new(&run, preview, is_reused);
        report.import_locations = Ledger::locations(ledgers(&run));
        report.inner = call.and_then(|call| self.look_inside(&run, call, &trail[1..])).map(Box::new);
        report.is_draft |= report.inner.as_ref().is_some_and(|inner| inner.is_draft);
        (run, report)
    }

    /// Runs a call's body for its first item, and reports on the graph at the end of the trail.
    fn look_inside(&mut self, run: &Run, call: usize, trail: &[SmolStr]) -> Option<Report> {
        let node = &run.plan.nodes[call];
        let group = node.group()?;
        let first = run.first_call(call);
        let scope = first
            .as_ref()
            .and_then(|(item, arguments)| {
                let caller = run::Caller {
                    scope: run.scope,
                    subject: node.subject,
                    seed: run.seed(call),
                    neighbourhood: None,
                    handed_down: run.handed_down(call, item),
                };
                run::scope_of_call(group, &caller, item, arguments).ok()
            })
            .unwrap_or_else(|| Scope::of(&group.plan.graph));
        // Its nodes are looked at one by one, so their tags are settled and they are timed.
        let to_model = first.as_ref().and_then(|(item, _)| Some(run.scope.to_model? * item.frame.matrix3));
        let scope = Scope { to_model: to_model.or(scope.to_model), is_for_each: false, ..scope };
        let (_, report) = self.report(&group.plan, &scope, trail, &|_| None);
        let mut report = match trail {
            [] => Report { arguments: scope.parameters.clone(), ..report },
            _ => *report.inner?,
        };
        if let Some((host, _)) = first {
            report.host = host.frame * report.host;
            if let Some(Flow::Shapes(shapes)) = &mut report.preview {
                *shapes = shapes.edited(Edit::PutOn(Host {
                    call: Default::default(),
                    element: None,
                    storey: host.storey,
                    asset: None,
                    frame: host.frame,
                    tags: host.tags,
                    seed: host.seed,
                    identity: host.identity,
                    numbering: Numbering::Identity(host.identity),
                    turn: None,
                }));
            }
        }
        Some(report)
    }

    fn resources<'r>(&'r self, meter: &'r Meter) -> Resources<'r> {
        let Engine { memo, sources, .. } = self.engine;
        Resources {
            memo,
            cancel: self.cancel,
            sources,
            meter,
            wants_draft: self.request.wants_draft,
            location: self.location.as_ref(),
        }
    }

    /// Runs in parallel first. Only if that goes over a limit is it done again in order, to find whom to blame.
    fn run<'p>(&self, quick: Run<'p>, targets: &[usize], earlier: Earlier) -> Run<'p> {
        let allowance = self.engine.allowance;
        let meter = Meter::quick(allowance);
        let reuse = |node: usize| earlier(node).filter(|old| old.key == self.key(&quick, node)).cloned();
        run::in_parallel(&quick, targets, reuse, |node| self.step(&quick, node, &meter));
        let is_within_limits = meter.check().is_ok() && allowance.covers(ledgers(&quick));
        if is_within_limits || self.cancel.check().is_err() {
            quick
        } else {
            self.run_in_order(&quick, targets)
        }
    }

    fn run_in_order<'p>(&self, quick: &Run<'p>, targets: &[usize]) -> Run<'p> {
        let allowance = self.engine.allowance;
        let exact = Run::new(quick.plan, quick.scope).previewing(quick.preview);
        let mut meter = Meter::exact(allowance, [].into_iter());
        let mut refunds = 0;
        run::in_order(&exact, targets, |node| {
            if meter.check().is_err() && refunds < MOST_REFUNDS {
                refunds += 1;
                meter = Meter::exact(allowance, ledgers(&exact));
                self.engine.memo.trim();
            }
            let key = self.key(&exact, node);
            let Some(known) = quick.outcome(node).filter(|known| known.key == key) else {
                return self.step(&exact, node, &meter);
            };
            match meter.recall(&Work::Part(known.results.ledger.clone())) {
                Err(over) if !known.results.is_blocked() => refusal(key, over),
                _ => known.clone(),
            }
        });
        exact
    }

    fn key(&self, run: &Run, node: usize) -> Digest {
        run.key(node, &self.engine.sources, self.location.as_ref())
    }

    fn step(&self, run: &Run, node: usize, meter: &Meter) -> Arc<Outcome> {
        let key = self.key(run, node);
        let outcome = run::step(run, node, self.resources(meter));
        match meter.check() {
            Err(over) if !outcome.results.is_blocked() => refusal(key, over),
            // Neither a draft nor what follows from it may be taken for the real thing.
            _ if outcome.results.tally.is_draft => {
                Arc::new(Outcome { key: Digest::of(&(key, "draft")), ..outcome })
            }
            _ => Arc::new(Outcome { key, ..outcome }),
        }
    }
}

/// The outcome of a node that is over a limit. That depends on the rest of the graph, so its key is one that no node has.
fn refusal(key: Digest, over: OverLimit) -> Arc<Outcome> {
    let results = Results::failed(NodeError::Overworked(over));
    Arc::new(Outcome { key: Digest::of(&(key, "refused")), results, ..Outcome::default() })
}

fn ledgers<'r>(run: &'r Run) -> impl Iterator<Item = &'r Ledger> + Clone {
    run.outcomes().map(|(_, outcome)| &*outcome.results.ledger)
}
