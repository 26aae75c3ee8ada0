//! Stopping work that nobody waits for any more.

use super::progress::Progress;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Callback = Arc<dyn Fn() + Send + Sync>;

/// A flag shared by its clones, which long loops poll. It also carries their progress back.
#[derive(Clone, Default)]
pub struct Cancel {
    state: Arc<State>,
    progress: Progress,
}

#[derive(Default)]
struct State {
    is_cancelled: AtomicBool,
    callbacks: Mutex<Vec<Callback>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Keeps a callback registered until it is dropped.
#[must_use]
pub struct Registration<'a> {
    cancel: &'a Cancel,
    callback: Callback,
}

impl Cancel {
    pub fn cancel(&self) {
        self.state.is_cancelled.store(true, Relaxed);
        let callbacks = std::mem::take(&mut *self.callbacks());
        for callback in callbacks {
            callback();
        }
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.state.is_cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Runs `callback` once on cancellation, or now if that has happened. This reaches a library that polls a flag
    /// of its own.
    pub fn on_cancel(&self, callback: impl Fn() + Send + Sync + 'static) -> Registration<'_> {
        let callback: Callback = Arc::new(callback);
        // `cancel` sets the flag before it takes the lock, so it either finds the callback or has been seen here.
        let mut callbacks = self.callbacks();
        if self.check().is_ok() {
            callbacks.push(callback.clone());
        } else {
            drop(callbacks);
            callback();
        }
        Registration { cancel: self, callback }
    }

    fn callbacks(&self) -> MutexGuard<'_, Vec<Callback>> {
        self.state.callbacks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Registration<'_> {
    fn drop(&mut self) {
        self.cancel.callbacks().retain(|other| !Arc::ptr_eq(other, &self.callback));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_callback_runs_once_unless_its_registration_has_ended() {
        let cancel = Cancel::default();
        let calls = Arc::new(Mutex::new(Vec::new()));
        let register = |name: &'static str| {
            let calls = calls.clone();
            cancel.on_cancel(move || calls.lock().unwrap().push(name))
        };
        let _before = register("before");
        drop(register("ended"));
        assert_eq!(cancel.check(), Ok(()));
        assert!(calls.lock().unwrap().is_empty());

        cancel.clone().cancel();
        let _after = register("after");
        cancel.cancel();
        assert_eq!(cancel.check(), Err(Cancelled));
        assert_eq!(*calls.lock().unwrap(), ["before", "after"]);
    }
}
