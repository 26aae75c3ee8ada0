//! Following the evaluation that an edit asked for: taking in its result, stopping it and starting it again.

use super::state::Session;
use crate::editor::evaluation::{Finished, Job, Phase};
use crate::engine::NodeState;
use crate::model::{Error, Evaluation};
use smol_str::SmolStr;
use std::time::Duration;

/// A shorter wait is not worth a flicker.
const NOTICEABLE: Duration = Duration::from_millis(200);

impl Session {
    /// Takes in a finished evaluation, and starts the next.
    pub fn poll(&mut self) {
        self.for_export = None;
        self.picked.take_if(|picked| picked.nodes != self.selection);
        let is_unused = |node: &SmolStr| {
            self.evaluated.focus().nodes.get(node).is_none_or(|report| report.state == NodeState::Unused)
        };
        let wanted = self.selected().filter(is_unused);
        if let Some(job) = self.requested.as_mut().filter(|job| wanted.is_some() && job.also != wanted) {
            job.also = wanted;
            self.worker.request(job.clone());
        }
        match self.worker.poll() {
            Some(Finished::Evaluated(evaluated)) if evaluated.document == self.document => {
                // Freeing a million items would hold up a frame.
                let old = std::mem::replace(&mut self.evaluated, *evaluated);
                rayon::spawn(|| drop(old));
                self.follow_picked();
            }
            Some(Finished::Checked(graph, verdicts)) => self.checked = Some((graph, verdicts)),
            Some(Finished::ForExport(evaluation, verdict)) => self.for_export = Some((*evaluation, verdict)),
            Some(Finished::Panicked(job, cause)) => self.report_panic(*job, &cause),
            Some(Finished::Evaluated(_)) | None => {}
        }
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

    /// The document and the last good model stay as they are.
    fn report_panic(&mut self, job: Job, cause: &str) {
        if job.phase == Phase::Checks {
            let verdict = Err(format!("could not be tried, because of a bug in Corbel: {cause}"));
            let verdicts = vec![verdict; job.graph.checks().count()];
            self.checked = Some((job.graph, verdicts));
            self.refuse(format!("A bug in Corbel stopped the checks ({cause}). F5 or any edit tries again."));
        } else {
            self.has_panicked = true;
            self.refuse(format!("A bug in Corbel stopped the build ({cause}), so the model is out of date. F5 or any edit tries again."));
            self.requested = None;
        }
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
        self.refuse("Stopped, so the model is out of date. F5 or any edit builds it.");
    }

    /// Evaluates again, which also reads the graph's files again.
    pub fn rebuild(&mut self) {
        self.requested = None;
        self.notice = None;
        self.refresh();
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
