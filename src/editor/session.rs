//! The document being edited, what is selected in it, and its latest model.

use super::oven::{Baked, Verdicts};
use super::worker::{Done, Job, Phase, Worker};
use crate::base::{files, limits};
use crate::document::{Graph, History, ReadError, Wire};
use crate::engine::{NodeState, Outline, Outliner};
use smol_str::SmolStr;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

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

pub struct Session {
    history: History,
    /// As it is on disk.
    saved: Option<Graph>,
    pub path: Option<PathBuf>,
    /// For a document that has no file yet: the path whose name it goes by, and beside which its files lie.
    origin: Option<PathBuf>,
    /// Differs for each document that is opened.
    pub document: u64,
    /// Goes up whenever `outline` is replaced.
    pub revision: u64,
    pub is_dirty: bool,
    /// The group calls that lead to the graph on the canvas.
    trail: Vec<SmolStr>,
    outliner: Outliner,
    /// Of the graph on the canvas.
    pub outline: Outline,
    pub selection: Vec<SmolStr>,
    preview: Option<Wire>,
    pub worker: Worker,
    requested: Option<Job>,
    pub baked: Baked,
    /// The last verdicts on checks, and the graph that they were on.
    pub checked: Option<(Graph, Verdicts)>,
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
            outliner: Outliner::default(),
            outline: Outline::default(),
            selection: Vec::new(),
            preview: None,
            worker: Worker::new(wake),
            requested: None,
            baked: Baked::default(),
            notice: None,
        };
        session.start(Graph::default(), None, true);
        session
    }

    /// Replaces the document. `is_saved` says that nothing would be lost by dropping it.
    pub fn start(&mut self, graph: Graph, path: Option<PathBuf>, is_saved: bool) {
        (self.saved, self.path) = (is_saved.then(|| graph.clone()), path);
        (self.history, self.baked) = (History::new(graph), Baked::default());
        (self.trail, self.preview, self.notice) = (Vec::new(), None, None);
        (self.origin, self.checked) = (None, None);
        self.selection.clear();
        self.document += 1;
        self.refresh();
    }

    /// Starts a document with no file of its own, from a graph that lay at `origin`.
    pub fn start_from(&mut self, graph: Graph, origin: Option<PathBuf>, is_saved: bool) {
        self.start(graph, None, is_saved);
        self.origin = origin;
        self.refresh();
    }

    /// Where the document's files are found from.
    pub fn location(&self) -> Option<&Path> {
        self.path.as_deref().or(self.origin.as_deref())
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
        self.start(graph, Some(path.to_owned()), true);
        Ok(())
    }

    pub fn save_to(&mut self, path: &Path) -> io::Result<()> {
        let (from, to, mut moved) = (self.folder(), path.parent().unwrap_or(path), self.file().clone());
        super::paths::rebase(&mut moved, &from, to);
        files::replace(path, |file| file.write_all(moved.to_ron().as_bytes()))?;
        self.history.change_all(|graph| super::paths::rebase(graph, &from, to));
        (self.saved, self.path) = (Some(self.file().clone()), Some(path.to_owned()));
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
        &self.outline.graph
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
        match self.outline.path.clone() {
            Some(path) => self.edit_file(|file| file.edit_group(&path, edit)),
            None => self.refuse("This group belongs to a library. Copy it into the graph to edit it."),
        }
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

    pub fn follow(&mut self, trail: Vec<SmolStr>) {
        self.selection = self.trail.get(trail.len()).cloned().into_iter().collect();
        (self.trail, self.preview) = (trail, None);
        self.refresh();
    }

    /// Looks along a trail without going there.
    pub fn outline_of(&mut self, mut trail: Vec<SmolStr>) -> Outline {
        let folder = self.folder();
        self.outliner.outline(self.history.present(), &folder, crate::nodes::registry(), &mut trail)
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

    /// Brings all that is derived from the document up to date.
    fn refresh(&mut self) {
        let (file, folder) = (self.file().clone(), self.folder());
        let is_known = |job: &Job| {
            job.document == self.document
                && job.folder == folder
                && job.trail == self.trail
                && job.graph.evaluates_like(&file)
        };
        let known = self.requested.as_ref().filter(|job| is_known(job));
        match (known, &self.outline.path) {
            (Some(_), Some(path)) => {
                self.outline.graph =
                    path.iter().try_fold(file.clone(), |graph, name| graph.group(name)).unwrap_or_default()
            }
            _ => {
                self.outline =
                    self.outliner.outline(&file, &folder, crate::nodes::registry(), &mut self.trail)
            }
        }
        let graph = &self.outline.graph;
        self.selection.retain(|name| graph.node(name).is_some());
        self.preview.take_if(|wire| graph.node(&wire.node).is_none());
        self.is_dirty = self.saved.as_ref() != Some(&file);
        self.revision += 1;
        if known.is_none_or(|job| job.preview != self.preview) {
            let job = Job {
                document: self.document,
                graph: file,
                folder,
                trail: self.trail.clone(),
                preview: self.preview.clone(),
                also: self.selected(),
                phase: Phase::Draft,
            };
            self.requested = Some(job.clone());
            self.worker.request(job);
        }
    }

    /// Takes in a finished evaluation, and starts the next.
    pub fn poll(&mut self) {
        let is_unused = |node: &SmolStr| {
            self.baked.focus().nodes.get(node).is_none_or(|report| report.state == NodeState::Unused)
        };
        let wanted = self.selected().filter(is_unused);
        if let Some(job) = self.requested.as_mut().filter(|job| wanted.is_some() && job.also != wanted) {
            job.also = wanted;
            self.worker.request(job.clone());
        }
        match self.worker.poll() {
            Some(Done::Baked(baked)) if baked.document == self.document => {
                // Freeing a million items would hold up a frame.
                let old = std::mem::replace(&mut self.baked, *baked);
                rayon::spawn(|| drop(old));
            }
            Some(Done::Checked(graph, verdicts)) => self.checked = Some((graph, verdicts)),
            _ => {}
        }
    }

    pub fn progress(&self) -> Option<(SmolStr, f64)> {
        self.worker.progress()
    }

    /// Gives up the evaluation. The next edit starts another.
    pub fn stop(&mut self) {
        self.worker.stop();
        self.requested = None;
        self.refuse("Stopped, so the model is out of date. F5 or any edit builds it.");
    }

    /// Evaluates again, which also reads the graph's files again.
    pub fn rebuild(&mut self) {
        (self.requested, self.notice) = (None, None);
        self.refresh();
    }

    /// Whether the evaluation was given up, so that the model on show may be an old one.
    pub fn is_stopped(&self) -> bool {
        self.requested.is_none()
    }

    pub fn busy_for(&self) -> Option<Duration> {
        self.worker.busy_for()
    }
}
