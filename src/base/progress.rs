//! How far the longest-running piece of work has come, for whoever is watching.

use smol_str::SmolStr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const WHOLE: f64 = (1u64 << 48) as f64;

type Entry = (SmolStr, Arc<AtomicU64>);

/// Shared by its clones.
#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<Vec<Entry>>>);

/// It is listed until it is dropped.
pub struct Task<'a> {
    progress: &'a Progress,
    done: Arc<AtomicU64>,
}

impl Progress {
    fn tasks(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin(&self, name: &SmolStr) -> Task<'_> {
        let done = Arc::new(AtomicU64::new(0));
        self.tasks().push((name.clone(), done.clone()));
        Task { progress: self, done }
    }

    /// The oldest task's name, and the share of it that is done.
    pub fn now(&self) -> Option<(SmolStr, f64)> {
        self.tasks().first().map(|(name, done)| (name.clone(), (done.load(Relaxed) as f64 / WHOLE).min(1.0)))
    }
}

impl Task<'_> {
    pub fn advance(&self, share: f64) {
        self.done.fetch_add((share * WHOLE) as u64, Relaxed);
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        self.progress.tasks().retain(|(_, done)| !Arc::ptr_eq(done, &self.done));
    }
}
