//! What the worker is asked to do, and what it gives back.

use super::evaluated::Evaluated;
use crate::document::{Graph, Wire};
use smol_str::SmolStr;
use std::path::PathBuf;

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

/// For each check, why it fails if it does.
pub type Verdicts = Vec<Result<(), String>>;

pub enum Finished {
    Evaluated(Box<Evaluated>),
    /// With the graph whose checks they are.
    Checked(Graph, Verdicts),
    /// The job panicked outside any node, with this message.
    Panicked(Box<Job>, String),
}
