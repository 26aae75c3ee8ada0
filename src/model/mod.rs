//! The public API, which the command line also uses.

pub mod checks;
mod error;
pub mod examples;
mod measures;
mod setting;

pub use error::Error;
pub(crate) use error::Fault;
pub use measures::Measures;

use crate::base::words::Unknown;
use crate::base::{cancel::Cancel, files, limits};
use crate::document::Graph;
use crate::engine::{Engine, Problem, Report, Request, Severity};
use crate::exchange;
use crate::node::Flow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A graph with a memo. Evaluating it again after a change builds only what has changed.
pub struct Model {
    pub(crate) graph: Graph,
    /// Empty for a graph from text.
    path: PathBuf,
    engine: Engine,
    /// It is never set; the command line watches its progress.
    pub(crate) cancel: Cancel,
}

impl Model {
    /// Reads a graph file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = files::read_text(path, &limits::FILE_BYTES)
            .map_err(|cause| Fault::Unreadable(path.to_owned(), cause))?;
        Self::read(&text, path)
    }

    /// Reads a graph from RON text. Its file paths are relative to the current folder.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::read(text, Path::new(""))
    }

    fn read(text: &str, path: &Path) -> Result<Self, Error> {
        let graph = Graph::parse(text).map_err(|cause| Fault::Malformed(path.to_owned(), cause))?;
        Ok(Self {
            graph,
            path: path.to_owned(),
            engine: Engine::new(crate::nodes::registry(), limits::MEMO_BYTES),
            cancel: Cancel::default(),
        })
    }

    /// Sets a parameter, or an input written as `node.input`. The value is read as `--set` reads it, so it may
    /// be a number, a `bool`, or text such as `"90cm"` or `"(0, 1, 0)"`. The file is not changed.
    pub fn set(&mut self, name: &str, value: impl fmt::Display) -> Result<(), Error> {
        Ok(setting::set(&mut self.graph, name, &value.to_string())?)
    }

    /// Writes the graph as the editor would, with whatever has been set. Paths in it are not changed.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        Ok(files::replace(path, |file| file.write_all(self.graph.to_ron().as_bytes()))
            .map_err(|cause| Fault::Unwritable(path.to_owned(), cause))?)
    }

    /// Evaluates the outputs. It is an error if any node or item that they need fails.
    pub fn evaluate(&mut self) -> Result<Evaluation, Error> {
        self.evaluate_up_to(Severity::Warning)
    }

    /// Problems that are no worse than `tolerated` become warnings.
    pub(crate) fn evaluate_up_to(&mut self, tolerated: Severity) -> Result<Evaluation, Error> {
        let (evaluation, verdict) = self.attempt(tolerated);
        verdict.map(|()| evaluation)
    }

    /// What could be built, with its warnings, and beside it any errors.
    pub(crate) fn attempt(&mut self, tolerated: Severity) -> (Evaluation, Result<(), Error>) {
        let request = Request::new(&self.graph, self.path.parent().unwrap_or(&self.path));
        let mut report = self.engine.evaluate(request, &self.cancel).unwrap_or_default();
        report.files.push(self.path.clone());
        let [errors, warnings]: [Vec<String>; 2] = [true, false].map(|is_error| {
            let problems =
                report.problems.iter().filter(|problem| (problem.severity > tolerated) == is_error);
            problems.map(|problem| self.locate(problem)).collect()
        });
        (
            Evaluation { warnings, report },
            if errors.is_empty() { Ok(()) } else { Err(Fault::Faulty(errors).into()) },
        )
    }

    fn locate(&self, problem: &Problem) -> String {
        let line = problem.node.as_ref().and_then(|node| self.graph.line_of(node));
        match (self.path.as_os_str().is_empty(), line) {
            (true, _) => problem.to_string(),
            (false, Some(line)) => format!("{}:{line}: {problem}", self.path.display()),
            (false, None) => format!("{}: {problem}", self.path.display()),
        }
    }

    /// Runs the graph's own checks. It is an error, which lists them, if any fails.
    pub fn check(&mut self) -> Result<(), Error> {
        let failures = checks::run(self, Severity::Warning).failures;
        if failures.is_empty() { Ok(()) } else { Err(Fault::Faulty(failures).into()) }
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Model").field("path", &self.path).finish_non_exhaustive()
    }
}

/// The finished meshes of a graph's outputs.
pub struct Evaluation {
    pub(crate) report: Report,
    warnings: Vec<String>,
}

impl Evaluation {
    /// The names of the outputs, in the file's order.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.report.outputs.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn flow(&self, output: &str) -> Result<&Flow, Error> {
        let found =
            self.report.outputs.iter().find(|(name, _)| name == output).and_then(|(_, flow)| flow.as_ref());
        Ok(found.ok_or_else(|| Fault::Unknown(Unknown::new("output", output, self.outputs())))?)
    }

    /// Measures one output.
    pub fn measure(&self, output: &str) -> Result<Measures, Error> {
        self.flow(output).map(Measures::of)
    }

    /// Refuses to have a file that the model was made from written over.
    pub(crate) fn spare(&self, path: &Path) -> Result<(), Error> {
        Ok(files::spare(path, &self.report.files)
            .map_err(|cause| Fault::Unwritable(path.to_owned(), cause))?)
    }

    /// Writes all outputs in the format that the path's ending names, but never over a file that the model reads.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.export_with(path.as_ref(), exchange::Options::default()).map(drop)
    }

    /// Gives warnings of what the file lacks.
    pub(crate) fn export_with(&self, path: &Path, options: exchange::Options) -> Result<Vec<String>, Error> {
        self.spare(path)?;
        Ok(exchange::export(&self.report.shapes(), path, options, &self.report.files)
            .map_err(Fault::Export)?)
    }

    /// How many meshes were computed rather than found in the memo.
    pub fn built(&self) -> usize {
        self.report.built
    }

    /// From the loaded graph to finished meshes.
    pub fn time(&self) -> Duration {
        self.report.time
    }

    /// What went wrong without spoiling an output.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }
}

impl fmt::Debug for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Evaluation")
            .field("built", &self.built())
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
