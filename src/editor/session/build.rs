//! The evaluation that an edit has asked for: how far it has come, and whether it was given up.

use crate::document::Graph;
use crate::editor::evaluation::{Job, Phase, Verdicts, Worker};
use crate::model::checks::Failure;
use crate::model::{Error, Evaluation};
use smol_str::SmolStr;
use std::time::Duration;

/// A shorter wait is not worth a flicker.
const NOTICEABLE: Duration = Duration::from_millis(200);

pub struct Build {
    pub worker: Worker,
    pub(super) requested: Option<Job>,
    /// The last evaluation ended in a panic, and the same one would again.
    pub(super) has_panicked: bool,
    /// The last verdicts on checks, and the graph that they were on.
    pub checked: Option<(Graph, Verdicts)>,
    /// Kept from one `poll` to the next, so that no export gets an outdated one.
    pub(super) for_export: Option<(Evaluation, Result<(), Error>)>,
}

impl Build {
    pub(super) fn new(worker: Worker) -> Self {
        Self { worker, requested: None, has_panicked: false, checked: None, for_export: None }
    }

    /// The outputs as a command evaluates them, with no preview or draft, and the errors for which it would refuse them.
    /// Gives `None`, and asks for them, until they are there.
    pub fn take_for_export(&mut self) -> Option<(Evaluation, Result<(), Error>)> {
        if self.for_export.is_none()
            && self.busy_for().is_none()
            && let Some(job) = &self.requested
        {
            self.worker.request(Job { phase: Phase::Export, ..job.clone() });
        }
        self.for_export.take()
    }

    /// Gives what to tell the user. The document and the last good model stay as they are.
    pub(super) fn note_panic(&mut self, job: Job, cause: &str) -> String {
        if job.phase == Phase::Checks {
            let verdict =
                Err(Failure::Untried(format!("could not be tried, because of a bug in Corbel: {cause}")));
            let verdicts = vec![verdict; job.graph.checks().count()];
            self.checked = Some((job.graph, verdicts));
            return format!("A bug in Corbel stopped the checks ({cause}). F5 or any edit tries again.");
        }
        self.has_panicked = true;
        self.requested = None;
        format!(
            "A bug in Corbel stopped the build ({cause}), so the model is out of date. F5 or any edit tries again."
        )
    }

    pub fn has_panicked(&self) -> bool {
        self.has_panicked
    }

    pub fn progress(&self) -> Option<(SmolStr, f64)> {
        self.worker.progress()
    }

    /// Gives up the evaluation. The next edit starts another.
    pub fn stop(&mut self) {
        self.worker.stop();
        self.requested = None;
    }

    /// Whether the evaluation was given up, so that the model on show may be an old one.
    pub fn is_stopped(&self) -> bool {
        self.requested.is_none()
    }

    pub fn busy_for(&self) -> Option<Duration> {
        self.worker.busy_for()
    }

    /// How long the evaluation has run, once that is long enough to show and to let Esc stop it.
    pub fn noticeable_wait(&self) -> Option<Duration> {
        self.busy_for().filter(|busy| *busy > NOTICEABLE)
    }
}
