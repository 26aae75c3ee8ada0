//! The document being edited, what is selected in it, and its latest model.

use super::build::Build;
use super::libraries::Libraries;
use super::picked::{Awaited, Picked};
use super::storage::Storage;
use crate::document::{Graph, History, Value, Wire};
use crate::editor::evaluation::model_tree::{BranchKey, Hidden};
use crate::editor::evaluation::{Evaluated, Finished, Job, Phase, Worker};
use crate::engine::{Compiler, NodeState, Problem, Program, TypedGraph};
use crate::exchange::assets::AssetView;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::path::{Path, PathBuf};

const IN_A_LIBRARY: &str = "This group belongs to a library. Copy it into the graph to edit it.";

/// A line for the status bar.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    UnderWay(String),
    Done(String),
    Refused(String),
}

/// Where each node stands on the canvas.
pub type Positions = FxHashMap<SmolStr, [f64; 2]>;

pub struct Session {
    pub(super) history: History,
    pub storage: Storage,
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
    picked: Option<Picked>,
    pub awaited: Option<Awaited>,
    pub libraries: Libraries,
    /// By the path of each group: where its nodes stand, if the file alone would lay them out otherwise.
    pub unwritten_places: FxHashMap<Vec<SmolStr>, Positions>,
    /// The values that the last call on the trail gives to its group.
    pub given: Vec<(SmolStr, Value)>,
    /// Warnings that are not shown any more.
    pub dismissed: Vec<Problem>,
    preview: Option<Wire>,
    /// What the view leaves out. It is no part of the document, and is exported all the same.
    hidden: Hidden,
    /// Likewise, the level at which it shows assets.
    asset_view: AssetView,
    pub build: Build,
    pub evaluated: Evaluated,
    pub notice: Option<Notice>,
}

impl Session {
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let mut session = Self {
            history: History::default(),
            storage: Storage::default(),
            document: 0,
            revision: 0,
            is_dirty: false,
            trail: Vec::new(),
            compiler: Compiler::default(),
            typed: TypedGraph::default(),
            selection: Vec::new(),
            picked: None,
            awaited: None,
            given: Vec::new(),
            dismissed: Vec::new(),
            preview: None,
            hidden: Hidden::default(),
            asset_view: AssetView::Full,
            build: Build::new(Worker::new(wake)),
            libraries: Libraries::default(),
            unwritten_places: FxHashMap::default(),
            evaluated: Evaluated::default(),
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
        self.storage = Storage { path, origin, saved: is_saved.then(|| graph.clone()) };
        self.libraries = Libraries::default();
        self.unwritten_places.clear();

        self.history = History::new(graph);
        self.evaluated = Evaluated::default();
        self.trail = Vec::new();
        self.preview = None;
        self.notice = None;
        self.build.checked = None;
        self.selection.clear();
        self.dismissed.clear();
        self.hidden.clear();
        self.asset_view = AssetView::Full;
        self.document += 1;
        self.refresh();
    }

    /// Starts a document with no file of its own, from a graph that lay at `origin`.
    pub fn start_from(&mut self, graph: Graph, origin: Option<PathBuf>, is_saved: bool) {
        self.begin(graph, None, origin, is_saved);
    }

    /// The whole document.
    pub fn file(&self) -> &Graph {
        self.history.present()
    }

    /// The graph on the canvas.
    pub fn graph(&self) -> &Graph {
        &self.typed.graph
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Edits the graph on the canvas, unless it is a library's.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Graph)) {
        match self.typed.path.clone() {
            Some(path) => self.edit_file(|file| file.edit_group(&path, edit)),
            None => self.refuse(IN_A_LIBRARY),
        }
    }

    /// Says why not, if it is not.
    pub fn is_editable(&mut self) -> bool {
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

    pub fn set_input(&mut self, node: &str, input: &str, value: Option<Value>) {
        self.edit(|graph| graph.put_input(node, input, value));
    }

    pub fn refuse(&mut self, reason: impl ToString) {
        self.notice = Some(Notice::Refused(reason.to_string()));
    }

    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    pub fn undo(&mut self) {
        self.notice = None;
        self.history.undo();
        self.refresh();
    }

    pub fn redo(&mut self) {
        self.notice = None;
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
        let folder = self.storage.folder();
        self.compiler.program(self.history.present(), &folder, crate::kinds::registry())
    }

    pub fn preview(&self) -> Option<&Wire> {
        self.preview.as_ref()
    }

    pub fn set_preview(&mut self, wire: Option<Wire>) {
        self.preview = wire;
        self.refresh();
    }

    pub fn hidden(&self) -> &Hidden {
        &self.hidden
    }

    pub fn toggle_hidden(&mut self, key: BranchKey) {
        key.toggle_in(&mut self.hidden);
        self.refresh();
    }

    pub fn show_all(&mut self) {
        self.hidden.clear();
        self.refresh();
    }

    /// The full model is shown while it lacks the level that was asked for.
    pub fn asset_view(&self) -> AssetView {
        if self.evaluated.asset_views.contains(&self.asset_view) { self.asset_view } else { AssetView::Full }
    }

    pub fn set_asset_view(&mut self, view: AssetView) {
        self.asset_view = view;
        self.refresh();
    }

    pub fn picked(&self) -> Option<&Picked> {
        self.picked.as_ref().filter(|picked| picked.nodes == self.selection)
    }

    pub fn set_picked(&mut self, picked: Option<Picked>) {
        self.picked = picked;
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

    /// Takes in a finished evaluation, and starts the next. Gives whether there is a new model.
    pub fn poll(&mut self) -> bool {
        self.build.for_export = None;
        self.picked.take_if(|picked| picked.nodes != self.selection);
        let is_unused = |node: &SmolStr| {
            self.evaluated.focus().nodes.get(node).is_none_or(|report| report.state == NodeState::Unused)
        };
        let wanted = self.selected().filter(is_unused);
        if let Some(job) = self.build.requested.as_mut().filter(|job| wanted.is_some() && job.also != wanted)
        {
            job.also = wanted;
            self.build.worker.request(job.clone());
        }
        match self.build.worker.poll() {
            Some(Finished::Evaluated(evaluated)) if evaluated.document == self.document => {
                // Freeing a million items would hold up a frame.
                let old = std::mem::replace(&mut self.evaluated, *evaluated);
                rayon::spawn(|| drop(old));
                return true;
            }
            Some(Finished::Checked(graph, verdicts)) => self.build.checked = Some((graph, verdicts)),
            Some(Finished::ForExport(evaluation, verdict)) => {
                self.build.for_export = Some((*evaluation, verdict))
            }
            Some(Finished::Panicked(job, cause)) => {
                let message = self.build.note_panic(*job, &cause);
                self.refuse(message);
            }
            Some(Finished::Evaluated(_)) | None => {}
        }
        false
    }

    /// Evaluates again, which also reads the graph's files again.
    pub fn rebuild(&mut self) {
        self.build.requested = None;
        self.libraries.forget();
        self.notice = None;
        self.refresh();
    }

    fn fields_of_call(&self, program: &Program) -> Option<Vec<(SmolStr, Value)>> {
        let (call, outer) = self.trail.split_last()?;
        let caller = program.typed(&mut outer.to_vec()).graph;
        Some(caller.node(call)?.fields().map(|(name, value)| (name.clone(), value.clone())).collect())
    }

    /// Brings all that is derived from the document up to date.
    pub(super) fn refresh(&mut self) {
        let file = self.file().clone();
        let path = self.storage.location().map(Path::to_owned).unwrap_or_default();
        let is_known = |job: &Job| {
            job.document == self.document
                && job.path == path
                && job.trail == self.trail
                && job.graph.evaluates_like(&file)
        };
        let known = self.build.requested.clone().filter(is_known);
        let program = match (&known, &self.typed.path) {
            (Some(job), Some(groups)) => {
                self.typed.graph =
                    groups.iter().try_fold(file.clone(), |graph, name| graph.group(name)).unwrap_or_default();
                job.program.clone()
            }
            _ => {
                self.libraries.update(&file, &self.storage.folder());
                let program = self.compile();
                self.typed = program.typed(&mut self.trail);
                self.given = self.fields_of_call(&program).unwrap_or_default();
                program
            }
        };
        let graph = &self.typed.graph;
        self.selection.retain(|name| graph.node(name).is_some());
        self.preview.take_if(|wire| graph.node(&wire.node).is_none());
        self.is_dirty = self.storage.saved.as_ref() != Some(&file);
        self.revision += 1;
        if known.is_none_or(|job| {
            job.preview != self.preview || job.hidden != self.hidden || job.asset_view != self.asset_view
        }) {
            let job = Job {
                document: self.document,
                graph: file,
                program,
                path,
                trail: self.trail.clone(),
                preview: self.preview.clone(),
                also: self.selected(),
                hidden: self.hidden.clone(),
                asset_view: self.asset_view,
                phase: Phase::Draft,
            };
            self.build.requested = Some(job.clone());
            // An undo keeps other notices, but this one would now be untrue.
            if std::mem::take(&mut self.build.has_panicked) && matches!(self.notice, Some(Notice::Refused(_)))
            {
                self.notice = None;
            }
            self.build.worker.request(job);
        }
    }
}
