//! Evaluating a graph. The engine is handed a registry, and knows no kind of node by name.
//!
//! A graph is [`compile`]d to a [`plan`], whose nodes are then [`run`]. Work is spared at every scale:
//!
//! - a node that has not been edited is not compiled again;
//! - a node whose inputs have not changed keeps its last outcome;
//! - the results for each part of a long list, each run of a group and each mesh are in the memo.

mod binding;
mod compile;
mod evaluate;
mod handed_down;
mod names;
mod plan;
mod report;
mod run;
mod scope;
#[cfg(test)]
mod tests;
mod threads;
#[cfg(feature = "editor")]
mod typed;

pub use compile::{Library, bundled, documented};
pub use evaluate::{Engine, Request};
pub use report::{NodeReport, NodeState, Problem, Report, Severity};
#[cfg(feature = "editor")]
pub use {
    compile::{Compiler, Program, callable, input_spec},
    threads::on_deep_threads,
    typed::TypedGraph,
};
