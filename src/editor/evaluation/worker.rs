//! Evaluation off the UI thread. The newest request wins.

use super::evaluator::Evaluator;
use super::job::{Finished, Job, Phase};
use crate::base::cancel::Cancel;
use crate::engine::on_deep_threads;
use smol_str::SmolStr;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// An outdated draft may run this long, so that the model keeps moving while a slider does.
const GRACE: Duration = Duration::from_millis(150);

struct Running {
    job: Job,
    cancel: Cancel,
    start: Instant,
}

pub struct Worker {
    jobs: Sender<(Job, Cancel)>,
    results: Receiver<Option<Finished>>,
    running: Option<Running>,
    waiting: Option<Job>,
}

impl Worker {
    /// `wake` is called from another thread whenever there is something to [`Self::poll`].
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        Self::running(Evaluator::run, wake)
    }

    /// One that does its jobs with `run`, which lets a test make them fail.
    pub fn running(
        run: fn(&mut Evaluator, &Job, &Cancel) -> Option<Finished>,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let (jobs, inbox) = channel::<(Job, Cancel)>();
        let (outbox, results) = channel();
        std::thread::spawn(move || {
            let mut evaluator = Evaluator::new();
            for (job, cancel) in inbox {
                // Previewing a field walks it as deeply as the engine does.
                let result =
                    evaluator.recovering(|evaluator| on_deep_threads(|| run(evaluator, &job, &cancel)));
                let finished = result.unwrap_or_else(|cause| Some(Finished::Panicked(Box::new(job), cause)));
                if outbox.send(finished).is_ok() {
                    wake();
                }
            }
        });
        Self { jobs, results, running: None, waiting: None }
    }

    pub fn request(&mut self, job: Job) {
        self.waiting = Some(job);
    }

    /// The work on the model, which checks are not.
    fn building(&self) -> Option<&Running> {
        self.running
            .as_ref()
            .filter(|running| running.job.phase != Phase::Checks && running.cancel.check().is_ok())
    }

    /// How long the present evaluation has run, if there is one.
    pub fn busy_for(&self) -> Option<Duration> {
        self.building()
            .map(|running| running.start.elapsed())
            .or(self.waiting.as_ref().map(|_| Duration::ZERO))
    }

    #[cfg(any(test, feature = "probes"))]
    pub fn is_idle(&self) -> bool {
        self.running.is_none() && self.waiting.is_none()
    }

    /// The node that has been at work longest, and the share that it has done.
    pub fn progress(&self) -> Option<(SmolStr, f64)> {
        self.building()?.cancel.progress().now()
    }

    pub fn stop(&mut self) {
        self.waiting = None;
        if let Some(running) = &self.running {
            running.cancel.cancel();
        }
    }

    /// Takes a finished result, and starts the newest request.
    pub fn poll(&mut self) -> Option<Finished> {
        let finished = self.receive();
        match &self.running {
            None => self.start_waiting(),
            Some(Running { job, cancel, start }) => {
                let is_in_grace = job.phase == Phase::Draft && start.elapsed() <= GRACE;
                if self.waiting.is_some() && !is_in_grace {
                    cancel.cancel();
                }
            }
        }
        finished
    }

    /// Takes the running job's result, and queues its next phase unless it is outdated.
    fn receive(&mut self) -> Option<Finished> {
        let finished = self.results.try_recv().ok()?;
        let Running { job, cancel, .. } = self.running.take()?;
        let is_newest = cancel.check().is_ok() && self.waiting.is_none();
        // A newer job speaks for itself.
        if !is_newest && matches!(finished, Some(Finished::Panicked(..))) {
            return None;
        }
        let next = match &finished {
            Some(Finished::Evaluated(evaluated)) if evaluated.report.is_draft => Some(Phase::Full),
            // An export may have interrupted the checks.
            Some(Finished::Evaluated(_) | Finished::ForExport(..)) => {
                job.graph.checks().next().map(|_| Phase::Checks)
            }
            _ => None,
        };
        if is_newest && let Some(phase) = next {
            self.waiting = Some(Job { phase, ..job });
        }
        finished
    }

    fn start_waiting(&mut self) {
        let Some(job) = self.waiting.take() else { return };
        let cancel = Cancel::default();
        if self.jobs.send((job.clone(), cancel.clone())).is_ok() {
            self.running = Some(Running { job, cancel, start: Instant::now() });
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}
