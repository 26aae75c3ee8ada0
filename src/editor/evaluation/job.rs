//! What the worker is asked to do, and what it gives back.

use super::evaluated::Evaluated;
use super::model_tree::Hidden;
use crate::document::{Graph, Wire};
use crate::engine::Program;
use crate::exchange::assets::AssetView;
use crate::model::checks::Failure;
use crate::model::{Error, Evaluation};
use smol_str::SmolStr;
use std::path::PathBuf;

/// A job goes through `Draft`, `Full` and `Checks` in turn, for as long as no other is waiting.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// Slow meshes may be coarse.
    Draft,
    /// Only if some were.
    Full,
    Checks,
    /// Just the outputs, as a command evaluates them, for a file that is about to be written.
    Export,
}

#[derive(Clone)]
pub struct Job {
    /// Differs for each document that is opened.
    pub document: u64,
    pub graph: Graph,
    pub program: Program,
    /// Where the graph's files are found from; empty if it has no file.
    pub path: PathBuf,
    pub trail: Vec<SmolStr>,
    pub preview: Option<Wire>,
    /// The selected node, which is evaluated even if nothing needs it.
    pub also: Option<SmolStr>,
    /// What is left out of the scene.
    pub hidden: Hidden,
    pub asset_view: AssetView,
    pub phase: Phase,
}

/// For each check, why it fails if it does.
pub type Verdicts = Vec<Result<(), Failure>>;

pub enum Finished {
    Evaluated(Box<Evaluated>),
    /// With the graph whose checks they are.
    Checked(Graph, Verdicts),
    /// What could be built for an export, and the errors for which a command would refuse it.
    ForExport(Box<Evaluation>, Result<(), Error>),
    /// The job panicked outside any node, with this message.
    Panicked(Box<Job>, String),
}
