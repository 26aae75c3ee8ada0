//! A graph that has been loaded, with its engine.

use super::bodies::Bodies;
use super::{Error, Evaluation, Fault, NamedFiles, setting};
use crate::base::cancel::{Cancel, Cancelled};
use crate::base::{files, limits};
use crate::document::Graph;
use crate::engine::{Engine, Problem, Report, Request, Severity};
use std::fmt;
use std::path::{Path, PathBuf};

/// A graph with a memo. Evaluating it again after a change builds only what has changed.
pub struct Model {
    pub(crate) graph: Graph,
    /// The graph before anything was set. The files that it names are spared too.
    pub(super) opened: Graph,
    /// Empty for a graph from text.
    pub(crate) path: PathBuf,
    pub(super) engine: Engine,
    /// The command line watches its progress, and only the editor sets it.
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
        Ok(Self::of(graph, path.to_owned()))
    }

    /// `path` is where its files are found from.
    pub(crate) fn of(graph: Graph, path: PathBuf) -> Self {
        Self {
            opened: graph.clone(),
            graph,
            path,
            engine: Engine::new(crate::kinds::registry(), limits::MEMO_BYTES),
            cancel: Cancel::default(),
        }
    }

    /// Takes another's graph, and keeps its own memo.
    pub(crate) fn take_graph_of(&mut self, other: Self) {
        (self.graph, self.opened) = (other.graph, other.opened);
    }

    /// Sets a parameter, or an input written as `node.input`. The value is read as `--set` reads it, so it may
    /// be a number, a `bool`, or text such as `"90cm"` or `"(0, 1, 0)"`. The file is not changed.
    pub fn set(&mut self, name: &str, value: impl fmt::Display) -> Result<(), Error> {
        Ok(setting::set(&mut self.graph, name, &value.to_string())?)
    }

    /// Writes the graph as the editor would, with whatever has been set. Paths in it are not changed.
    /// It is written in UTF-8; a file that it replaces is first copied to `NAME.original` if its encoding was a guess.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.write(&self.to_save(), path.as_ref())
    }

    /// The text of the graph, with the origin that its first map chooses written down.
    pub(crate) fn to_save(&self) -> String {
        // Finding the origin compiles the graph, which takes ten times as long as writing it.
        if !Bodies::of(&self.graph, self.folder()).may_import_a_map() {
            return self.graph.to_ron();
        }
        let mut model = Self::of(self.graph.clone(), self.path.clone());
        model.fix_origin();
        model.graph.to_ron()
    }

    /// Writes down the origin that the graph's first map chooses, unless the graph has one.
    pub(crate) fn fix_origin(&mut self) {
        let folder = self.folder().to_owned();
        if let Some(origin) = self.engine.chosen_origin(&self.graph, &folder) {
            self.graph.fix_origin(origin);
        }
    }

    pub(crate) fn write(&self, text: &str, path: &Path) -> Result<(), Error> {
        Ok(spare_when_saving(&self.graph, &self.path, path)
            .and_then(|()| files::replace_text(path, text))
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

    /// Evaluates another graph with this one's memo.
    pub(super) fn evaluate_other(
        &mut self,
        graph: &Graph,
        path: &Path,
        tolerated: Severity,
    ) -> Result<Evaluation, Error> {
        let own_graph = std::mem::replace(&mut self.graph, graph.clone());
        let own_path = std::mem::replace(&mut self.path, path.to_owned());
        let evaluation = self.evaluate_up_to(tolerated);
        self.graph = own_graph;
        self.path = own_path;
        evaluation
    }

    /// What could be built, with its warnings, and beside it any errors.
    pub(crate) fn attempt(&mut self, tolerated: Severity) -> (Evaluation, Result<(), Error>) {
        let (graph, folder) = (self.graph.clone(), self.folder().to_owned());
        let mut report = self.report(Request::new(&graph, &folder)).unwrap_or_default();
        report.files.push(self.path.clone());
        let [errors, warnings]: [Vec<String>; 2] = [true, false].map(|is_error| {
            let problems =
                report.problems.iter().filter(|problem| (problem.severity > tolerated) == is_error);
            problems.map(|problem| self.locate(problem)).collect()
        });
        let verdict = if errors.is_empty() { Ok(()) } else { Err(Fault::Faulty(errors).into()) };
        let files = NamedFiles::new([&self.opened, &graph], &folder, &report.files);
        let project = crate::exchange::Project { credit: report.credit(), ..graph.project(&self.path) };
        (Evaluation { warnings, report, files, project }, verdict)
    }

    /// Evaluates whatever is requested with this model's memo: a preview, a draft or a trial of other values.
    pub(crate) fn report(&mut self, request: Request) -> Result<Report, Cancelled> {
        self.engine.evaluate(request, &self.cancel)
    }

    /// What the graph's file paths are relative to.
    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn locate(&self, problem: &Problem) -> String {
        let line = problem.node.as_ref().and_then(|node| self.graph.line_of(node));
        match (self.path.as_os_str().is_empty(), line) {
            (true, _) => problem.to_string(),
            (false, Some(line)) => format!("{}:{line}: {problem}", self.path.display()),
            (false, None) => format!("{}: {problem}", self.path.display()),
        }
    }
}

/// A graph that lies at `own_path` may replace its own file, but no other file that it names.
pub(crate) fn spare_when_saving(graph: &Graph, own_path: &Path, path: &Path) -> std::io::Result<()> {
    if own_path.canonicalize().ok() == path.canonicalize().ok() {
        return Ok(());
    }
    NamedFiles::new([graph], own_path.parent().unwrap_or(own_path), &[]).spare(path)
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Model").field("path", &self.path).finish_non_exhaustive()
    }
}
