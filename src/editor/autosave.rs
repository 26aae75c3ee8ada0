//! A copy of unsaved work that outlives a crash.
//!
//! Each window writes its own copy, and holds a lock on a file beside it. The system frees the lock however the
//! program ends, so a copy whose lock is free has been left behind.

use super::session::Session;
use crate::base::files;
use crate::document::Graph;
use eframe::egui::*;
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::Duration;

/// The most seconds of work that a crash may cost.
const INTERVAL: f64 = 1.0;

struct Copy {
    path: PathBuf,
    lock: File,
}

impl Copy {
    fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let (lock, path) =
            tempfile::Builder::new().prefix("work-").suffix(".lock").tempfile_in(folder)?.keep()?;
        lock.lock()?;
        Ok(Self { path: path.with_extension("json"), lock })
    }

    fn remove(self) {
        drop(self.lock);
        ["json", "lock"].into_iter().for_each(|ending| _ = fs::remove_file(self.path.with_extension(ending)));
    }
}

/// Work that another run left behind.
struct Left {
    copy: Copy,
    graph: Graph,
    location: Option<PathBuf>,
    has_file: bool,
}

impl Left {
    fn claim(path: PathBuf) -> Option<Self> {
        let lock = File::options().append(true).create(true).open(path.with_extension("lock")).ok()?;
        lock.try_lock().ok()?;
        let saved: Value = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        let graph = Graph::parse(saved["graph"].as_str()?).ok()?;
        Some(Self {
            copy: Copy { path, lock },
            graph,
            location: saved["location"].as_str().map(PathBuf::from),
            has_file: saved["has file"] == true,
        })
    }
}

#[derive(Default)]
pub struct Autosave {
    folder: Option<PathBuf>,
    copy: Option<Copy>,
    /// The session's revision that the copy holds.
    revision: u64,
    due: Option<f64>,
    writing: Option<JoinHandle<io::Result<()>>>,
    left: Vec<Left>,
}

impl Autosave {
    pub fn new(home: Option<&Path>) -> Self {
        let folder = home.map(|home| home.join("unsaved"));
        let copies =
            folder.iter().flat_map(|folder| folder.read_dir()).flatten().flatten().map(|entry| entry.path());
        Self {
            left: copies.filter(|path| files::has_ending(path, "json")).filter_map(Left::claim).collect(),
            folder,
            ..Self::default()
        }
    }

    pub fn is_asking(&self) -> bool {
        !self.left.is_empty()
    }

    /// Removes the copy, once the work is saved or given up.
    pub fn clear(&mut self) {
        self.writing.take().map(JoinHandle::join);
        self.copy.take().into_iter().for_each(Copy::remove);
        self.due = None;
    }

    pub fn update(&mut self, ctx: &Context, session: &mut Session) {
        self.offer(ctx, session);
        if let Some(Ok(Err(cause))) =
            self.writing.take_if(|writing| writing.is_finished()).map(JoinHandle::join)
        {
            session.refuse(format!("Cannot keep a copy of your unsaved work ({cause}), so save often."));
        }
        if !session.is_dirty {
            return self.clear();
        }
        let (Some(folder), true) = (&self.folder, self.revision != session.revision) else { return };
        let now = ctx.input(|input| input.time);
        let wait = *self.due.get_or_insert(now + INTERVAL) - now;
        if wait > 0.0 || self.writing.is_some() {
            return ctx.request_repaint_after(Duration::from_secs_f64(wait.max(0.05)));
        }
        (self.revision, self.due) = (session.revision, None);
        let copy = self
            .copy
            .take()
            .map_or_else(|| Copy::create(folder), Ok)
            .map(|copy| self.copy.insert(copy).path.clone());
        let location = session
            .location()
            .and_then(|path| std::path::absolute(path).ok()?.into_os_string().into_string().ok());
        let (graph, has_file) = (session.file().clone(), session.path.is_some());
        let write = move || {
            files::replace(&copy?, |file| {
                write!(
                    file,
                    "{}",
                    json!({"location": location, "has file": has_file, "graph": graph.to_ron()})
                )
            })
        };
        self.writing = Some(std::thread::spawn(write));
    }

    fn offer(&mut self, ctx: &Context, session: &mut Session) {
        let Some(left) = self.left.pop() else { return };
        let name =
            left.location.as_ref().map_or("an untitled graph".to_owned(), |path| path.display().to_string());
        let question = format!("Corbel stopped with unsaved changes to {name}.");
        match super::dialogs::question(
            ctx,
            "Recover your work?",
            &question,
            ["Recover it", "Discard it", "Ask me next time"],
        ) {
            Some(0) => {
                match left.has_file {
                    true => session.start(left.graph, left.location, false),
                    false => session.start_from(left.graph, left.location, false),
                }
                // It is this window's copy now. Any others wait for another start.
                (self.copy, self.left) = (Some(left.copy), Vec::new());
            }
            Some(1) => left.copy.remove(),
            Some(_) => {}
            None => self.left.push(left),
        }
    }
}
