//! What an evaluation did, node by node.

use super::plan::Port;
use super::run::{Outcome, Run};
use crate::exchange::{GeoSite, Location, MapPosition};
use crate::geometry::boolean::Routes;
use crate::node::Flow;
use crate::shape::{Edit, Shapes};
use indexmap::IndexMap;
use smol_str::SmolStr;
use std::time::Duration;
use std::{fmt, sync::Arc};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    /// An item was left out, and the others went on.
    ItemFault,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub severity: Severity,
    pub node: Option<SmolStr>,
    pub message: String,
}

impl Problem {
    /// The message without the item that it is about.
    #[cfg(feature = "editor")]
    pub fn cause(&self) -> &str {
        self.message.split("; for item").next().unwrap_or_default()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.node
            .iter()
            .try_for_each(|node| write!(f, "node `{}`: ", crate::base::words::shortened(node)))?;
        f.write_str(&self.message)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeState {
    /// No output or preview needs it.
    Unused,
    /// The node built at least one mesh.
    Built,
    /// The node ran, and built no mesh.
    Ran,
    /// Nothing that it depends on has changed.
    Reused,
    /// A node that it depends on failed.
    Blocked,
    Failed,
}

impl fmt::Display for NodeState {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

pub struct NodeReport {
    pub state: NodeState,
    /// What it took when it last ran.
    pub time: Duration,
    pub built: usize,
    pub routes: Routes,
    /// A flow for each output; none unless the node has run.
    pub flows: Arc<[Flow]>,
}

#[derive(Default)]
pub struct Report {
    pub nodes: IndexMap<SmolStr, NodeReport, rustc_hash::FxBuildHasher>,
    /// `None` where an error blocks one.
    pub outputs: Vec<(SmolStr, Option<Flow>)>,
    pub preview: Option<Flow>,
    /// The report on the group at the end of the request's trail.
    pub inner: Option<Box<Report>>,
    /// Where that group ran, if this is the report on one.
    pub host: glam::DAffine3,
    /// The values of its parameters in that run.
    pub arguments: Vec<(SmolStr, crate::shape::Scalar)>,
    /// The files that the graph reads, or tried to.
    pub files: Vec<std::path::PathBuf>,
    /// The graph's own.
    pub location: Option<Location>,
    /// Where each of its imports has put the model.
    pub import_locations: Vec<Location>,
    pub problems: Vec<Problem>,
    /// Meshes that were not in the memo.
    pub built: usize,
    pub time: Duration,
    /// Some mesh is coarser than the graph asks for.
    pub is_draft: bool,
}

impl Report {
    pub(super) fn new(run: &Run, preview: Option<Port>, is_reused: impl Fn(usize, &Outcome) -> bool) -> Self {
        let flow = |port: &Port| run.flow(*port).cloned();
        let mut report = Self { preview: preview.as_ref().and_then(flow), ..Self::default() };
        report.nodes.reserve(run.plan.nodes.len());
        let unused = Outcome::default();
        for (index, node) in run.plan.nodes.iter().enumerate() {
            let outcome = run.outcome(index);
            let state = match outcome {
                None => NodeState::Unused,
                Some(outcome) if outcome.results.error.is_some() => NodeState::Failed,
                Some(outcome) if outcome.results.is_blocked() => NodeState::Blocked,
                Some(outcome) if is_reused(index, outcome) => NodeState::Reused,
                Some(outcome) if outcome.results.tally.built > 0 => NodeState::Built,
                Some(_) => NodeState::Ran,
            };
            let Outcome { results, time, .. } = outcome.map_or(&unused, |outcome| outcome);
            let mut tell = |severity, message: String| {
                report.problems.push(Problem { severity, node: Some(node.name.clone()), message })
            };
            if state == NodeState::Unused {
                run.plan.fault(index).iter().for_each(|fault| tell(Severity::Warning, fault.to_string()));
            } else {
                results.error.iter().for_each(|error| tell(Severity::Error, error.to_string()));
                results.faults.lines("fault").into_iter().for_each(|fault| tell(Severity::ItemFault, fault));
                let warnings = node.warnings.iter().cloned().chain(results.warnings.lines("warning"));
                warnings.for_each(|warning| tell(Severity::Warning, warning));
            }
            let built = if state == NodeState::Built { results.tally.built } else { 0 };
            report.built += built;
            report.is_draft |= results.tally.is_draft;
            let routes = results.tally.routes;
            let flows = results.flows.clone();
            report.nodes.insert(node.name.clone(), NodeReport { state, time: *time, built, routes, flows });
        }
        for (name, port) in &run.plan.outputs {
            if let Err(error) = port {
                let message = format!("output `{name}`: {error}");
                report.problems.push(Problem { severity: Severity::Error, node: None, message });
            }
            let as_declared = |flow: Flow| match flow {
                Flow::Shapes(shapes) if run.plan.graph.is_context(name) => {
                    Flow::Shapes(shapes.edited(Edit::MakeContext))
                }
                other => other,
            };
            report.outputs.push((name.clone(), port.as_ref().ok().and_then(flow).map(as_declared)));
        }
        report
    }

    /// That of a map which the model was made from.
    pub fn credit(&self) -> Option<&'static str> {
        self.import_locations.iter().find_map(|location| location.credit)
    }

    /// Where its imports, or else its own origin, have put the model.
    pub fn map_positions(&self) -> Vec<MapPosition> {
        let locations =
            if self.import_locations.is_empty() { self.location.as_slice() } else { &self.import_locations };
        locations.iter().filter_map(|location| location.position).collect()
    }

    /// In degrees clockwise from the model's −Z.
    pub fn true_north(&self) -> f64 {
        self.site().map_or(0.0, |site| site.true_north)
    }

    /// `None` unless it is on a known map.
    pub fn site(&self) -> Option<GeoSite> {
        self.location.iter().chain(&self.import_locations).find_map(Location::site)
    }

    /// The outputs that carry shapes.
    pub fn shapes(&self) -> Vec<(SmolStr, Shapes)> {
        self.outputs
            .iter()
            .filter_map(|(name, flow)| Some((name.clone(), flow.as_ref()?.shapes()?.clone())))
            .collect()
    }
}
