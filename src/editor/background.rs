//! One piece of work on a thread of its own, whose panic can be told to the user.

use crate::base::guard::guarded;
use std::thread::JoinHandle;

pub struct Background<T>(JoinHandle<Result<T, String>>);

impl<T: Send + 'static> Background<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(std::thread::spawn(|| guarded(work)))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// Waits for it. A panic gives its message.
    pub fn join(self) -> Result<T, String> {
        self.0.join().unwrap_or_else(|_| Err("its thread failed".to_owned()))
    }
}
