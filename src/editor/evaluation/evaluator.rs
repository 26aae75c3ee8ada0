//! Doing a job: evaluating the graph and preparing its scene, trying its checks, or evaluating it for an export.

use super::evaluated::Evaluated;
use super::field_preview;
use super::job::{Finished, Job, Phase, Verdicts};
use super::model_tree::without_hidden;
use crate::base::cancel::{Cancel, Cancelled};
use crate::base::guard::guarded;
use crate::document::{Graph, Wire};
use crate::engine::{Problem, Report, Request, Severity};
use crate::exchange::assets::{self, AssetView, ExportCache};
use crate::field::FieldError;
use crate::model::{Model, checks};
use crate::node::Flow;
use crate::render::Scene;
use crate::shape::Shapes;
use smol_str::SmolStr;
use std::path::PathBuf;
use std::sync::Arc;

/// The name of an output, or `None` for the preview.
type Slot = Option<SmolStr>;

/// The last good shapes of each slot, which stay on show while an error blocks it.
#[derive(Clone, Default)]
struct Shown {
    document: u64,
    slots: Vec<(Slot, Shapes)>,
}

impl Shown {
    /// Takes in what each slot now gives, and says whether any had to keep its old shapes.
    fn update(&mut self, document: u64, flows: Vec<(Slot, Option<Flow>)>) -> bool {
        let mut before = std::mem::take(&mut self.slots);
        if document != self.document {
            before.clear();
        }
        self.document = document;
        let mut is_stale = false;
        for (slot, flow) in flows {
            let shapes = match &flow {
                Some(flow) => flow.shapes(),
                None => before.iter().find(|(old, _)| *old == slot).map(|(_, shapes)| shapes),
            };
            if let Some(shapes) = shapes {
                is_stale |= flow.is_none();
                self.slots.push((slot, shapes.clone()));
            }
        }
        is_stale
    }

    fn has(&self, document: u64, slot: &Slot) -> bool {
        document == self.document && self.slots.iter().any(|(known, _)| known == slot)
    }

    /// `None` if a preview is shown in their place.
    fn outputs(&self) -> Option<Vec<(SmolStr, Shapes)>> {
        self.slots.iter().map(|(slot, shapes)| Some((slot.clone()?, shapes.clone()))).collect()
    }

    fn lists(&self) -> impl Iterator<Item = &Shapes> {
        self.slots.iter().map(|(_, shapes)| shapes)
    }
}

/// What the worker keeps from one job to the next.
pub struct Evaluator {
    model: Model,
    /// The latest, whose chunks the next one reuses.
    scene: Arc<Scene>,
    shown: Shown,
    assets: ExportCache,
}

impl Evaluator {
    pub fn new() -> Self {
        Self {
            model: Model::of(Graph::default(), PathBuf::new()),
            scene: Arc::default(),
            shown: Shown::default(),
            assets: ExportCache::default(),
        }
    }

    /// Gives the message if `work` panics. The caches may be half changed then, so all but the last good shapes starts afresh.
    pub fn recovering<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, String> {
        let shown = self.shown.clone();
        let result = guarded(|| work(self));
        if result.is_err() {
            *self = Self { shown, ..Self::new() };
        }
        result
    }

    /// `None` if the job was cancelled.
    pub fn run(&mut self, job: &Job, cancel: &Cancel) -> Option<Finished> {
        self.model.graph = job.graph.clone();
        self.model.path = job.path.clone();
        self.model.cancel = cancel.clone();
        match job.phase {
            Phase::Draft | Phase::Full => Some(Finished::Evaluated(Box::new(self.evaluate(job, cancel)?))),
            Phase::Checks => Some(Finished::Checked(job.graph.clone(), self.check(job, cancel)?)),
            Phase::Export => {
                let (evaluation, verdict) = self.model.attempt(Severity::Warning);
                cancel.check().ok()?;
                Some(Finished::ForExport(Box::new(evaluation), verdict))
            }
        }
    }

    fn evaluate(&mut self, job: &Job, cancel: &Cancel) -> Option<Evaluated> {
        let folder = self.model.folder().to_owned();
        let request = Request {
            graph: &job.graph,
            folder: &folder,
            program: Some(&job.program),
            trail: &job.trail,
            preview: job.preview.as_ref(),
            also: job.also.as_deref(),
            is_trial: false,
            wants_draft: job.phase == Phase::Draft,
        };
        let report = self.model.report(request).ok()?;
        let mut evaluated =
            Evaluated { document: job.document, graph: job.graph.clone(), report, ..Evaluated::default() };
        let mut flows = Vec::new();
        if let Some(wire) = &job.preview {
            let flow = evaluated.focus().preview.clone();
            let report = match &mut evaluated.report.inner {
                Some(inner) => inner,
                None => &mut evaluated.report,
            };
            flows.push((None, self.drawable(flow, wire, report, cancel).ok()?));
        } else {
            for ((name, wire), (_, flow)) in job.graph.outputs().zip(evaluated.report.outputs.clone()) {
                let slot = Some(name.clone());
                let is_spoilt =
                    self.shown.has(job.document, &slot) && is_spoilt(&wire, &job.graph, &evaluated.report);
                let flow = if is_spoilt { None } else { flow };
                flows.push((slot, self.drawable(flow, &wire, &mut evaluated.report, cancel).ok()?));
            }
        }
        evaluated.is_stale = self.shown.update(job.document, flows);
        cancel.check().ok()?;

        evaluated.totals = self.shown.lists().map(Shapes::totals).sum();
        let outputs = self.shown.outputs();
        evaluated.asset_views =
            outputs.as_ref().map(|outputs| assets::views(outputs, &self.assets)).unwrap_or_default();
        let shows_assets =
            job.asset_view != AssetView::Full && evaluated.asset_views.contains(&job.asset_view);
        let lists = match outputs {
            Some(outputs) if shows_assets => assets::preview(&outputs, job.asset_view, &self.assets),
            Some(outputs) => without_hidden(&outputs, &job.hidden),
            None => self.shown.lists().cloned().collect(),
        };
        evaluated.shown_triangles = lists.iter().map(|list| list.totals().triangles).sum();
        self.scene = Arc::new(self.scene.followed_by(&lists));
        evaluated.scene = self.scene.clone();
        let node_totals = |name: &SmolStr| Some((name.clone(), evaluated.shapes_of(name)?.totals()));
        evaluated.node_totals = evaluated.focus().nodes.keys().filter_map(node_totals).collect();
        Some(evaluated)
    }

    /// What a wire carries, with a field meshed. If that fails, the report gets the problem.
    fn drawable(
        &self,
        flow: Option<Flow>,
        wire: &Wire,
        report: &mut Report,
        cancel: &Cancel,
    ) -> Result<Option<Flow>, Cancelled> {
        let Some(Flow::Field(field)) = &flow else { return Ok(flow) };
        let key = field_preview::key(field);
        let is_its_mesh = |shapes: &&Shapes| shapes.first().is_some_and(|item| item.geometry.key() == key);
        if let Some(shapes) = self.shown.lists().find(is_its_mesh) {
            return Ok(Some(Flow::Shapes(shapes.clone())));
        }
        match field_preview::mesh(field, cancel) {
            Ok(shapes) => Ok(Some(Flow::Shapes(shapes))),
            Err(FieldError::Cancelled(_)) => Err(Cancelled),
            Err(error) => {
                report.problems.push(Problem {
                    severity: Severity::Error,
                    node: Some(wire.node.clone()),
                    message: error.to_string(),
                });
                Ok(None)
            }
        }
    }

    /// Tries the graph's checks, each up to its first failure.
    fn check(&mut self, job: &Job, cancel: &Cancel) -> Option<Verdicts> {
        let verdict = |check| checks::trials(&mut self.model, check, Severity::Warning).collect();
        let verdicts = job.graph.checks().map(verdict).collect();
        cancel.check().ok()?;
        Some(verdicts)
    }
}

/// Whether a node behind a wire has left out every item, which is as good as failing.
fn is_spoilt(wire: &Wire, graph: &Graph, report: &Report) -> bool {
    let gives_nothing = |node: &SmolStr| {
        let flows = report.nodes.get(node).into_iter().flat_map(|node| node.flows.iter());
        flows.filter_map(Flow::shapes).all(Shapes::is_empty)
    };
    let faults = report.problems.iter().filter(|problem| problem.severity == Severity::ItemFault);
    faults
        .filter_map(|fault| fault.node.as_ref())
        .any(|node| gives_nothing(node) && graph.depends_on(&wire.node, node))
}
