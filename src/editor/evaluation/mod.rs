//! Evaluating off the UI thread.
//!
//! The session hands a `Job` to the `Worker`, whose thread owns an `Evaluator`. That evaluates its `Model` and gives
//! back an `Evaluated`: the report, with the drawing and the totals that would take a frame too long.

mod evaluated;
mod evaluator;
mod field_preview;
mod job;
pub mod model_tree;
mod worker;

pub use evaluated::{Edition, Evaluated};
pub use job::{Finished, Job, Phase, Verdicts};
pub use worker::Worker;
