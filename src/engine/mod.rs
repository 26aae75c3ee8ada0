//! Evaluating a graph. The engine is handed a registry, and knows no kind of node by name.
//!
//! A graph is compiled to a [`plan`], whose nodes are [`schedule`]d and each run in a [`step`]. Two layers
//! spare work: a node whose inputs have not changed keeps its last outcome, and within a node each mesh is
//! looked up in the memo by what it is made from.

mod binding;
mod compile;
mod group;
mod library;
#[cfg(feature = "editor")]
mod outline;
mod plan;
mod report;
mod schedule;
mod scope;
mod step;
#[cfg(test)]
mod tests;

pub use library::documented;
pub use report::{NodeReport, NodeState, Problem, Report, Severity};
#[cfg(feature = "editor")]
pub use {
    group::input_spec,
    library::{BUNDLED, bundled},
    outline::{Outline, Outliner},
};

use crate::base::cancel::{Cancel, Cancelled};
use crate::base::{digest::Digest, memo::Memo, sources::Sources};
use crate::document::{Graph, Wire};
use crate::node::{Flow, Registry, Workshop};
use library::Library;
use rustc_hash::FxHashMap;
use schedule::Run;
use scope::Scope;
use smol_str::SmolStr;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;
use step::Outcome;

pub struct Engine {
    registry: &'static Registry,
    memo: Memo,
    /// The outcomes of the last evaluation, by their keys.
    latest: FxHashMap<Digest, Arc<Outcome>>,
    library: Library,
    sources: Sources,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub graph: &'a Graph,
    /// What the graph's file paths are relative to.
    pub folder: &'a Path,
    /// The group calls that lead to the graph being looked at, outermost first.
    pub trail: &'a [SmolStr],
    /// Of that graph. It is evaluated as well as the outputs.
    pub preview: Option<&'a Wire>,
    /// A node of that graph to evaluate too, even if nothing needs it.
    pub also: Option<&'a str>,
    /// It is a side question, so the next evaluation is still compared with the last true one.
    pub is_trial: bool,
    /// Slow meshes may be made coarsely; the report says if any was.
    pub wants_draft: bool,
}

impl<'a> Request<'a> {
    /// For the outputs, in full.
    pub fn new(graph: &'a Graph, folder: &'a Path) -> Self {
        Self { graph, folder, trail: &[], preview: None, also: None, is_trial: false, wants_draft: false }
    }
}

impl Engine {
    /// `budget` is in bytes.
    pub fn new(registry: &'static Registry, budget: usize) -> Self {
        Self {
            registry,
            memo: Memo::new(budget),
            latest: FxHashMap::default(),
            library: Library::default(),
            sources: Sources::default(),
        }
    }

    pub fn evaluate(&mut self, request: Request, cancel: &Cancel) -> Result<Report, Cancelled> {
        let start = Instant::now();
        let plan = compile::compile(request.graph, request.folder, self.registry, &mut self.library);
        self.sources.refresh();
        let scope = Scope::of(request.graph);
        let workshop = Workshop {
            memo: &self.memo,
            cancel,
            sources: &self.sources,
            items: 0.into(),
            group_runs: 0.into(),
            triangles: 0.into(),
            wants_draft: request.wants_draft,
        };
        let preview =
            request.preview.filter(|_| request.trail.is_empty()).and_then(|wire| plan.port(wire).ok());
        let run = Run::new(&plan, &scope, &workshop, Some(&self.latest));
        let also = request.also.filter(|_| request.trail.is_empty()).and_then(|node| plan.first_port(node));
        run.evaluate(plan.output_ports().chain(preview).chain(also), true);
        let inner = look_inside(&run, request.trail, &request).map(Box::new);
        let outcomes = run.outcomes();
        // What was finished before a cancellation is in the memo, which must keep to its budget all the same.
        self.memo.trim();
        cancel.check()?;

        let mut report =
            Report::new(&plan, &outcomes, preview, |outcome| self.latest.contains_key(&outcome.key));
        if !request.is_trial {
            self.latest = outcomes.into_iter().flatten().map(|outcome| (outcome.key, outcome)).collect();
        }
        report.files = [self.library.take_opened(), self.sources.paths()].concat();
        report.is_draft |= inner.as_ref().is_some_and(|inner| inner.is_draft);
        report.inner = inner;
        report.time = start.elapsed();
        Ok(report)
    }
}

/// Runs the body at the end of a trail for its call's first item, and reports on its nodes.
fn look_inside(run: &Run, trail: &[SmolStr], request: &Request) -> Option<Report> {
    let (call, deeper) = trail.split_first()?;
    let step = run.step(run.plan.graph.node_index(call)?);
    let body = step.node.body.as_deref()?;
    run.evaluate(step.node.ports(), true);
    let first = step.first_call();
    let scope = match &first {
        Some((item, arguments)) => group::scope_of_call(body, run.scope, step.node.subject, item, arguments),
        None => Scope::of(&body.graph),
    };
    let inner = Run::new(body, &scope, run.workshop, None);
    let mut report = if deeper.is_empty() {
        let preview = request.preview.and_then(|wire| body.port(wire).ok());
        inner.evaluate(
            body.output_ports().chain(preview).chain(request.also.and_then(|node| body.first_port(node))),
            true,
        );
        Report {
            arguments: scope.parameters.clone(),
            ..Report::new(body, &inner.outcomes(), preview, |_| false)
        }
    } else {
        look_inside(&inner, deeper, request)?
    };
    report.host = first.as_ref().map_or(report.host, |(host, _)| host.frame * report.host);
    if let (Some(Flow::Shapes(shapes)), Some((host, _))) = (&mut report.preview, &first) {
        *shapes = shapes.iter().map(|item| item.put_on(host, 0)).collect::<Vec<_>>().into();
    }
    Some(report)
}
