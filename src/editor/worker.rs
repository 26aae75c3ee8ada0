//! Evaluation off the UI thread. The newest request wins.

use super::oven::{Baked, Oven, Verdicts};
use crate::base::cancel::Cancel;
use crate::document::{Graph, Wire};
use smol_str::SmolStr;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// An outdated draft may run this long, so that the model keeps moving while a slider does.
const GRACE: Duration = Duration::from_millis(150);

/// A job goes through these in turn, for as long as no other is waiting.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// Slow meshes may be coarse.
    Draft,
    /// Only if some were.
    Full,
    Checks,
}

#[derive(Clone)]
pub struct Job {
    /// Differs for each document that is opened.
    pub document: u64,
    pub graph: Graph,
    pub folder: PathBuf,
    pub trail: Vec<SmolStr>,
    pub preview: Option<Wire>,
    /// The selected node, which is evaluated even if nothing needs it.
    pub also: Option<SmolStr>,
    pub phase: Phase,
}

pub enum Done {
    Baked(Box<Baked>),
    /// With the graph whose checks they are.
    Checked(Graph, Verdicts),
}

struct Running {
    job: Job,
    cancel: Cancel,
    start: Instant,
}

pub struct Worker {
    jobs: Sender<(Job, Cancel)>,
    results: Receiver<Option<Done>>,
    running: Option<Running>,
    waiting: Option<Job>,
}

impl Worker {
    /// `wake` is called from another thread whenever there is something to [`Self::poll`].
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let ((jobs, inbox), (outbox, results)) = (channel::<(Job, Cancel)>(), channel());
        std::thread::spawn(move || {
            let mut oven = Oven::new();
            for (job, cancel) in inbox {
                // The pool's threads have the deep stacks that nested groups need.
                let done = rayon::scope(|_| match job.phase {
                    Phase::Draft | Phase::Full => {
                        oven.bake(&job, &cancel).map(|baked| Done::Baked(Box::new(baked)))
                    }
                    Phase::Checks => {
                        oven.check(&job, &cancel).map(|verdicts| Done::Checked(job.graph.clone(), verdicts))
                    }
                });
                if outbox.send(done).is_ok() {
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

    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        self.running.is_none() && self.waiting.is_none()
    }

    /// The node that has been at work longest, and the share that it has done.
    pub fn progress(&self) -> Option<(SmolStr, f64)> {
        self.building()?.cancel.progress().now()
    }

    pub fn stop(&mut self) {
        self.waiting = None;
        self.running.iter().for_each(|running| running.cancel.cancel());
    }

    /// Takes a finished result, and starts the newest request.
    pub fn poll(&mut self) -> Option<Done> {
        let finished = self.results.try_recv().ok();
        if let Some(Running { job, cancel, .. }) = self.running.take_if(|_| finished.is_some())
            && let (Some(Some(Done::Baked(baked))), Ok(()), None) = (&finished, cancel.check(), &self.waiting)
        {
            let next = if baked.report.is_draft {
                Some(Phase::Full)
            } else {
                job.graph.checks().next().map(|_| Phase::Checks)
            };
            self.waiting = next.map(|phase| Job { phase, ..job });
        }
        match (&self.running, self.waiting.take_if(|_| self.running.is_none())) {
            (Some(Running { job, cancel, start }), _)
                if self.waiting.is_some() && (start.elapsed() > GRACE || job.phase != Phase::Draft) =>
            {
                cancel.cancel()
            }
            (_, Some(job)) => {
                let cancel = Cancel::default();
                self.running = self.jobs.send((job.clone(), cancel.clone())).is_ok().then(|| Running {
                    job,
                    cancel,
                    start: Instant::now(),
                });
            }
            _ => {}
        }
        finished.flatten()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}
