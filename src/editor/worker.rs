//! Evaluation off the UI thread. The newest request wins.

use crate::base::{cancel::Cancel, digest::Digest, limits};
use crate::document::{Graph, Wire};
use crate::engine::{Engine, Problem, Report, Request, Severity};
use crate::field::{Field, FieldError};
use crate::node::Flow;
use crate::render::{Drafter, Drawing};
use crate::shape::{Geometry, Item, Keyed, Shapes};
use crate::voxel::{Contour, Grid, Normals, Placement};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// An outdated evaluation may run this long, so that the model keeps moving while a slider does.
const GRACE: Duration = Duration::from_millis(150);

/// Along the longest side of a previewed field.
const PREVIEW_CELLS: f64 = 96.0;

#[derive(Clone)]
pub struct Job {
    /// Differs for each document that is opened.
    pub document: u64,
    pub graph: Graph,
    pub folder: PathBuf,
    pub trail: Vec<SmolStr>,
    pub preview: Option<Wire>,
    pub wants_draft: bool,
}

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

pub struct Worker {
    jobs: Sender<(Job, Cancel)>,
    results: Receiver<Option<Baked>>,
    running: Option<(Cancel, Instant, Job)>,
    waiting: Option<Job>,
}

impl Worker {
    /// `wake` is called from another thread whenever there is something to [`Self::poll`].
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let ((jobs, inbox), (outbox, results)) = (channel::<(Job, Cancel)>(), channel());
        std::thread::spawn(move || {
            let mut oven = Oven {
                engine: Engine::new(crate::nodes::registry(), limits::MEMO_BYTES),
                drafter: Drafter::default(),
                shown: Vec::new(),
                document: 0,
            };
            for (job, cancel) in inbox {
                // The pool's threads have the deep stacks that nested groups need.
                if outbox.send(rayon::scope(|_| oven.bake(&job, &cancel))).is_ok() {
                    wake();
                }
            }
        });
        Self { jobs, results, running: None, waiting: None }
    }

    pub fn request(&mut self, job: Job) {
        self.waiting = Some(job);
    }

    /// How long the present evaluation has run, if there is one.
    pub fn busy_for(&self) -> Option<Duration> {
        self.running
            .as_ref()
            .map(|(_, start, _)| start.elapsed())
            .or(self.waiting.as_ref().map(|_| Duration::ZERO))
    }

    /// The node that has been at work longest, and the share that it has done.
    pub fn progress(&self) -> Option<(SmolStr, f64)> {
        self.running.as_ref()?.0.progress().now()
    }

    pub fn stop(&mut self) {
        self.waiting = None;
        self.running.iter().for_each(|(cancel, ..)| cancel.cancel());
    }

    /// Takes a finished result, and starts the newest request.
    pub fn poll(&mut self) -> Option<Baked> {
        let finished = self.results.try_recv().ok();
        if let Some((cancel, _, job)) = self.running.take_if(|_| finished.is_some()) {
            let is_draft =
                finished.iter().flatten().any(|baked| baked.report.is_draft) && cancel.check().is_ok();
            self.waiting = self.waiting.take().or(is_draft.then_some(Job { wants_draft: false, ..job }));
        }
        match (&self.running, self.waiting.take_if(|_| self.running.is_none())) {
            (Some((cancel, start, job)), _)
                if self.waiting.is_some() && (start.elapsed() > GRACE || !job.wants_draft) =>
            {
                cancel.cancel()
            }
            (_, Some(job)) => {
                let cancel = Cancel::default();
                self.running = self
                    .jobs
                    .send((job.clone(), cancel.clone()))
                    .is_ok()
                    .then(|| (cancel, Instant::now(), job));
            }
            _ => {}
        }
        finished.flatten()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.running.iter().for_each(|(cancel, ..)| cancel.cancel());
    }
}

struct Oven {
    engine: Engine,
    drafter: Drafter,
    /// The last good shapes of each output, or of the preview under no name.
    shown: Vec<(Option<SmolStr>, Shapes)>,
    document: u64,
}

impl Oven {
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

    fn bake(&mut self, job: &Job, cancel: &Cancel) -> Option<Baked> {
        let request = Request {
            graph: &job.graph,
            folder: &job.folder,
            trail: &job.trail,
            preview: job.preview.as_ref(),
            wants_draft: job.wants_draft,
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
