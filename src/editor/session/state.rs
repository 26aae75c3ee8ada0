//! The document being edited, what is selected in it, and its latest model.

use super::picked::Picked;
use super::{paths, scope};
use crate::base::{files, limits};
use crate::document::{Graph, History, ReadError, Value, Wire};
use crate::editor::evaluation::{Evaluated, Job, Phase, Verdicts, Worker};
use crate::engine::{Compiler, Problem, Program, TypedGraph};
use crate::model::{self, Error, Evaluation};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::io;
use std::path::{Path, PathBuf};

const IN_A_LIBRARY: &str = "This group belongs to a library. Copy it into the graph to edit it.";

/// A line for the status bar.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Done(String),
    Refused(String),
}

pub enum OpenError {
    Unreadable(io::Error),
    /// With the text, so that it can be mended.
    Malformed(String, ReadError),
}

/// Where each node stands on the canvas.
pub type Positions = FxHashMap<SmolStr, [f64; 2]>;

pub struct Session {
    history: History,
    /// As it is on disk.
    saved: Option<Graph>,
    pub path: Option<PathBuf>,
    /// For a document that has no file yet: the path whose name it goes by, and beside which its files lie.
    origin: Option<PathBuf>,
    /// Differs for each document that is opened.
    pub document: u64,
    /// Goes up whenever `typed` is replaced.
    pub revision: u64,
    pub is_dirty: bool,
    /// The group calls that lead to the graph on the canvas.
    trail: Vec<SmolStr>,
    compiler: Compiler,
    /// Of the graph on the canvas.
    pub typed: TypedGraph,
    pub selection: Vec<SmolStr>,
    pub(super) picked: Option<Picked>,
    /// The values that the last call on the trail gives to its group.
    pub given: Vec<(SmolStr, Value)>,
    /// Warnings that are not shown any more.
    pub dismissed: Vec<Problem>,
    preview: Option<Wire>,
    pub worker: Worker,
    pub(super) requested: Option<Job>,
    /// The last evaluation ended in a panic, and the same one would again.
    pub(super) has_panicked: bool,
    pub evaluated: Evaluated,
    /// The last verdicts on checks, and the graph that they were on.
    pub checked: Option<(Graph, Verdicts)>,
    /// Kept from one `poll` to the next, so that no export gets an outdated one.
    pub(super) for_export: Option<(Evaluation, Result<(), Error>)>,
    pub notice: Option<Notice>,
}

impl Session {
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let mut session = Self {
            history: History::default(),
            saved: None,
            path: None,

            origin: None,
            checked: None,
            document: 0,
            revision: 0,
            is_dirty: false,
            trail: Vec::new(),
            compiler: Compiler::default(),
            typed: TypedGraph::default(),
            selection: Vec::new(),
            picked: None,
            given: Vec::new(),
            dismissed: Vec::new(),
            preview: None,
            worker: Worker::new(wake),
            requested: None,
            has_panicked: false,
            evaluated: Evaluated::default(),
            for_export: None,
            notice: None,
        };
        session.start(Graph::default(), None, true);
        session
    }

    /// Replaces the document. `is_saved` says that nothing would be lost by dropping it.
    pub fn start(&mut self, graph: Graph, path: Option<PathBuf>, is_saved: bool) {
        self.begin(graph, path, None, is_saved);
    }

    fn begin(&mut self, graph: Graph, path: Option<PathBuf>, origin: Option<PathBuf>, is_saved: bool) {
        self.saved = is_saved.then(|| graph.clone());
        self.path = path;
        self.origin = origin;

        self.history = History::new(graph);
        self.evaluated = Evaluated::default();
        self.trail = Vec::new();
        self.preview = None;
        self.notice = None;
        self.checked = None;
        self.selection.clear();
        self.dismissed.clear();
        self.document += 1;
        self.refresh();
    }

    /// Starts a document with no file of its own, from a graph that lay at `origin`.
    pub fn start_from(&mut self, graph: Graph, origin: Option<PathBuf>, is_saved: bool) {
        self.begin(graph, None, origin, is_saved);
    }

    /// Where the document's files are found from.
    pub fn location(&self) -> Option<&Path> {
        self.path.as_deref().or(self.origin.as_deref())
    }

    /// The graph as it is on disk.
    pub fn saved(&self) -> Option<&Graph> {
        self.saved.as_ref()
    }

    /// Whether the document was last read or written as this.
    pub fn is_saved_as(&self, graph: &Graph) -> bool {
        self.saved.as_ref().is_some_and(|saved| saved.to_ron() == graph.to_ron())
    }

    /// Takes note that the file now holds this, and with `load` makes it the document. Undo brings back what was there.
    pub fn changed_on_disk(&mut self, graph: Graph, load: bool) {
        self.saved = Some(graph.clone());

        self.end_gesture();
        let document = if load { graph } else { self.file().clone() };
        self.edit_file(|file| *file = document);
        self.end_gesture();
        self.notice =
            load.then(|| Notice::Done("Read the file again, as it had changed on disk.".to_owned()));
    }

    pub fn open(&mut self, path: &Path) -> Result<(), OpenError> {
        let text = files::read_text(path, &limits::FILE_BYTES).map_err(OpenError::Unreadable)?;
        let graph = Graph::parse(&text).map_err(|error| OpenError::Malformed(text, error))?;
        self.begin(graph, Some(path.to_owned()), None, true);
        Ok(())
    }

    pub fn save_to(&mut self, path: &Path) -> io::Result<()> {
        model::spare_when_saving(self.file(), self.location().unwrap_or(Path::new("")), path)?;
        let from = self.folder();
        let to = path.parent().unwrap_or(path);
        // Saving must not wait for an evaluation. If one is running, a later save writes the origin.
        let location =
            self.evaluated.report.location.filter(|_| self.evaluated.graph.evaluates_like(self.file()));
        if let Some(origin) = location.and_then(|location| location.chosen_origin()) {
            self.history.change_all(|graph| graph.fix_origin(origin));
        }
        let mut moved = self.file().clone();
        paths::rebase(&mut moved, &from, to);
        files::replace_text(path, &moved.to_ron())?;
        self.history.change_all(|graph| paths::rebase(graph, &from, to));
        self.saved = Some(self.file().clone());
        self.path = Some(path.to_owned());
        self.notice = Some(Notice::Done(format!("Saved {}", path.display())));
        self.refresh();
        Ok(())
    }

    /// The whole document.
    pub fn file(&self) -> &Graph {
        self.history.present()
    }

    /// The graph on the canvas.
    pub fn graph(&self) -> &Graph {
        &self.typed.graph
    }

    /// The graph on the canvas, after those around it. Empty in a library, where nothing can be edited.
    pub(super) fn scope(&self) -> Vec<Graph> {
        self.typed.path.as_ref().map_or_else(Vec::new, |path| scope::scope_at(self.file(), path))
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn name(&self) -> String {
        self.location()
            .and_then(Path::file_name)
            .map_or_else(|| "untitled.ron".to_owned(), |name| name.to_string_lossy().into_owned())
    }

    pub fn folder(&self) -> PathBuf {
        self.location().and_then(Path::parent).map(Path::to_owned).unwrap_or_default()
    }

    /// Edits the graph on the canvas, unless it is a library's.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Graph)) {
        match self.typed.path.clone() {
            Some(path) => self.edit_file(|file| file.edit_group(&path, edit)),
            None => self.refuse(IN_A_LIBRARY),
        }
    }

    /// Says why not, if it is not.
    pub(super) fn is_editable(&mut self) -> bool {
        if self.typed.path.is_none() {
            self.refuse(IN_A_LIBRARY);
        }
        self.typed.path.is_some()
    }

    pub fn edit_file(&mut self, edit: impl FnOnce(&mut Graph)) {
        edit(self.history.edit());
        self.notice = None;
        self.refresh();
    }

    pub fn refuse(&mut self, reason: impl ToString) {
        self.notice = Some(Notice::Refused(reason.to_string()));
    }

    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    pub fn undo(&mut self) {
        self.history.undo();
        self.refresh();
    }

    pub fn redo(&mut self) {
        self.history.redo();
        self.refresh();
    }

    pub fn trail(&self) -> &[SmolStr] {
        &self.trail
    }

    /// Shows the graph that these group calls lead to.
    pub fn follow(&mut self, trail: Vec<SmolStr>) {
        self.selection = self.trail.get(trail.len()).cloned().into_iter().collect();
        self.trail = trail;
        self.preview = None;
        self.refresh();
    }

    /// Goes into the selected group call.
    pub fn enter_group(&mut self) {
        self.follow([&self.trail[..], &self.selection].concat());
    }

    pub fn leave_group(&mut self) {
        if let Some((_, outer)) = self.trail.split_last() {
            self.follow(outer.to_vec());
        }
    }

    /// Looks along a trail without going there.
    pub fn typed_along(&mut self, mut trail: Vec<SmolStr>) -> TypedGraph {
        self.compile().typed(&mut trail)
    }

    fn compile(&mut self) -> Program {
        let folder = self.folder();
        self.compiler.program(self.history.present(), &folder, crate::kinds::registry())
    }

    pub fn preview(&self) -> Option<&Wire> {
        self.preview.as_ref()
    }

    pub fn set_preview(&mut self, wire: Option<Wire>) {
        self.preview = wire;
        self.refresh();
    }

    /// The selected node, if there is just one.
    pub fn selected(&self) -> Option<SmolStr> {
        if let [only] = &self.selection[..] { Some(only.clone()) } else { None }
    }

    /// The first output of the selected node.
    pub fn selected_wire(&self) -> Option<Wire> {
        self.selected().map(|node| Wire { node, output: None })
    }

    pub fn select_all(&mut self) {
        self.selection = self.graph().nodes().map(|(name, _)| name.clone()).collect();
    }

    pub fn selected_call(&self) -> Option<SmolStr> {
        self.selected().filter(|name| self.graph().node(name).is_some_and(|node| node.is_group_call()))
    }

    fn fields_of_call(&self, program: &Program) -> Option<Vec<(SmolStr, Value)>> {
        let (call, outer) = self.trail.split_last()?;
        let caller = program.typed(&mut outer.to_vec()).graph;
        Some(caller.node(call)?.fields().map(|(name, value)| (name.clone(), value.clone())).collect())
    }

    /// Brings all that is derived from the document up to date.
    pub(super) fn refresh(&mut self) {
        let file = self.file().clone();
        let path = self.location().map(Path::to_owned).unwrap_or_default();
        let is_known = |job: &Job| {
            job.document == self.document
                && job.path == path
                && job.trail == self.trail
                && job.graph.evaluates_like(&file)
        };
        let known = self.requested.clone().filter(is_known);
        let program = match (&known, &self.typed.path) {
            (Some(job), Some(groups)) => {
                self.typed.graph =
                    groups.iter().try_fold(file.clone(), |graph, name| graph.group(name)).unwrap_or_default();
                job.program.clone()
            }
            _ => {
                let program = self.compile();
                self.typed = program.typed(&mut self.trail);
                self.given = self.fields_of_call(&program).unwrap_or_default();
                program
            }
        };
        let graph = &self.typed.graph;
        self.selection.retain(|name| graph.node(name).is_some());
        self.preview.take_if(|wire| graph.node(&wire.node).is_none());
        self.is_dirty = self.saved.as_ref() != Some(&file);
        self.revision += 1;
        if known.is_none_or(|job| job.preview != self.preview) {
            let job = Job {
                document: self.document,
                graph: file,
                program,
                path,
                trail: self.trail.clone(),
                preview: self.preview.clone(),
                also: self.selected(),
                phase: Phase::Draft,
            };
            self.requested = Some(job.clone());
            // An undo keeps other notices, but this one would now be untrue.
            if std::mem::take(&mut self.has_panicked) && matches!(self.notice, Some(Notice::Refused(_))) {
                self.notice = None;
            }
            self.worker.request(job);
        }
    }
}
