//! From a job to something that the window can show.

use super::worker::{Job, Phase};
use crate::base::{cancel::Cancel, digest::Digest, limits};
use crate::document::{Check, Graph};
use crate::engine::{Engine, Problem, Report, Request, Severity};
use crate::field::{Field, FieldError};
use crate::model::{Measures, checks};
use crate::node::Flow;
use crate::render::{Drafter, Drawing};
use crate::shape::{Geometry, Item, Keyed, Shapes};
use crate::voxel::{Contour, Grid, Normals, Placement};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::sync::Arc;

/// Along the longest side of a previewed field.
const PREVIEW_CELLS: f64 = 96.0;

/// For each check, why it fails if it does.
pub type Verdicts = Vec<Result<(), String>>;

#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub items: usize,
    pub triangles: usize,
    pub volume: f64,
}

impl Totals {
    fn of<'a>(items: impl Iterator<Item = &'a Item>) -> Self {
        items.fold(Self::default(), |totals, item| Self {
            items: totals.items + 1,
            triangles: totals.triangles
                + if let Geometry::Mesh(mesh) = &item.geometry { mesh.triangles.len() } else { 0 },
            volume: totals.volume + item.volume(),
        })
    }
}

/// A finished evaluation, ready to show.
#[derive(Default)]
pub struct Baked {
    pub document: u64,
    pub report: Report,
    /// Of the first output of each node of the graph being looked at.
    pub node_totals: FxHashMap<SmolStr, Totals>,
    pub drawing: Arc<Drawing>,
    /// Of what is drawn.
    pub totals: Totals,
    /// Some of the drawing is the last good model, because an error blocks the present one.
    pub is_stale: bool,
}

impl Baked {
    /// The report on the graph being looked at.
    pub fn focus(&self) -> &Report {
        self.report.inner.as_deref().unwrap_or(&self.report)
    }
}

pub struct Oven {
    engine: Engine,
    drafter: Drafter,
    /// The last good shapes of each output, or of the preview under no name.
    shown: Vec<(Option<SmolStr>, Shapes)>,
    document: u64,
}

impl Oven {
    pub fn new() -> Self {
        Self {
            engine: Engine::new(crate::nodes::registry(), limits::MEMO_BYTES),
            drafter: Drafter::default(),
            shown: Vec::new(),
            document: 0,
        }
    }

    /// Tries the graph's checks, each up to its first failure.
    pub fn check(&mut self, job: &Job, cancel: &Cancel) -> Option<Verdicts> {
        let verdict = |check: Check| {
            let mut measure = |trial: &Graph| {
                let mut trial = trial.clone();
                trial.keep_outputs(&[check.output().to_owned()]).map_err(|unknown| unknown.to_string())?;
                let request = Request { is_trial: true, ..Request::new(&trial, &job.folder) };
                let report =
                    self.engine.evaluate(request, cancel).map_err(|cancelled| cancelled.to_string())?;
                match (
                    report.problems.iter().find(|problem| problem.severity > Severity::Warning),
                    &report.outputs[..],
                ) {
                    (None, [(_, Some(flow))]) => Ok(Measures::of(flow)),
                    (problem, _) => Err(problem.map(Problem::to_string).unwrap_or_default()),
                }
            };
            checks::trials(&job.graph, check, &mut measure).collect()
        };
        let verdicts = job.graph.checks().map(verdict).collect();
        cancel.check().ok().map(|()| verdicts)
    }

    /// A field as a coarse solid, within bounds of its own choosing.
    fn show_field(&self, field: &Field, cancel: &Cancel) -> Result<Shapes, FieldError> {
        let ((field, bounds), key) = (&field.shown(), Digest::of(&("preview", field)));
        if let Some((_, shapes)) = self
            .shown
            .iter()
            .find(|(_, shapes)| shapes.first().is_some_and(|item| item.geometry.key() == key))
        {
            return Ok(shapes.clone());
        }
        let (grid, task) = (
            Grid::new(*bounds, bounds.size().max_element() / PREVIEW_CELLS, &[], 0)?,
            &cancel.progress().begin(&"preview".into()),
        );
        let mesh = Contour {
            field,
            grid,
            placement: Placement::Sharp,
            normals: Normals::Field,
            tolerance: 0.0,
            anchors: &[],
            cancel,
            task,
        }
        .mesh()?;
        let item = (!mesh.triangles.is_empty())
            .then(|| Item { geometry: Geometry::Mesh(Keyed::new(key, mesh)), ..Item::default() });
        Ok(Vec::from_iter(item).into())
    }

    pub fn bake(&mut self, job: &Job, cancel: &Cancel) -> Option<Baked> {
        let request = Request {
            graph: &job.graph,
            folder: &job.folder,
            trail: &job.trail,
            preview: job.preview.as_ref(),
            also: job.also.as_deref(),
            is_trial: false,
            wants_draft: job.phase == Phase::Draft,
        };
        let mut baked = Baked {
            document: job.document,
            report: self.engine.evaluate(request, cancel).ok()?,
            ..Baked::default()
        };
        let wanted: Vec<(Option<SmolStr>, Option<Flow>)> = match job.preview {
            Some(_) => match baked.focus().preview.clone() {
                Some(Flow::Field(field)) => match self.show_field(&field, cancel) {
                    Ok(shapes) => vec![(None, Some(Flow::Shapes(shapes)))],
                    Err(FieldError::Cancelled(_)) => return None,
                    Err(error) => {
                        let node = job.preview.as_ref().map(|wire| wire.node.clone());
                        let Report { inner, problems, .. } = &mut baked.report;
                        inner.as_mut().map_or(problems, |inner| &mut inner.problems).push(Problem {
                            severity: Severity::Error,
                            node,
                            message: error.to_string(),
                        });
                        vec![(None, None)]
                    }
                },
                other => vec![(None, other)],
            },
            None => {
                baked.report.outputs.iter().map(|(name, flow)| (Some(name.clone()), flow.clone())).collect()
            }
        };
        let mut before = std::mem::take(&mut self.shown);
        before.retain(|_| job.document == self.document);
        self.document = job.document;
        for (name, flow) in wanted {
            let last_good =
                before.iter().find(|shown| flow.is_none() && shown.0 == name).map(|shown| &shown.1);
            baked.is_stale |= last_good.is_some();
            self.shown.extend(
                flow.as_ref().and_then(Flow::shapes).or(last_good).map(|shapes| (name, shapes.clone())),
            );
        }
        cancel.check().ok()?;
        let lists: Vec<Shapes> = self.shown.iter().map(|shown| shown.1.clone()).collect();
        baked.totals = Totals::of(lists.iter().flat_map(|shapes| shapes.iter()));
        baked.drawing = Arc::new(self.drafter.draft(&lists));
        let totals = |(name, node): (&SmolStr, &crate::engine::NodeReport)| {
            Some((name.clone(), Totals::of(node.flows.first()?.shapes()?.iter())))
        };
        baked.node_totals = baked.focus().nodes.iter().filter_map(totals).collect();
        Some(baked)
    }
}
