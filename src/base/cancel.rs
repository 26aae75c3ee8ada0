//! Stopping work that nobody waits for any more.

use super::progress::Progress;
use manifold_rust::cancel::CancelToken;

/// A flag shared by its clones, which long loops poll. It also carries their progress back.
#[derive(Clone, Default)]
pub struct Cancel(CancelToken, Progress);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Cancel {
    pub fn cancel(&self) {
        self.0.cancel();
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.0.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    pub fn progress(&self) -> &Progress {
        &self.1
    }

    /// The same flag, in the form that `manifold-rust` polls.
    pub fn token(&self) -> &CancelToken {
        &self.0
    }
}
