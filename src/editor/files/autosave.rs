//! A copy of unsaved work that outlives a crash.
//!
//! Each window writes its own copy, and holds a lock on a file beside it. The system frees the lock however the
//! program ends, so a copy whose lock is free has been left behind.

use crate::base::files;
use crate::document::Graph;
use crate::editor::background::Background;
use crate::editor::session::Session;
use crate::editor::widgets::{self, PushButton};
use eframe::egui::*;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The most seconds of work that a crash may cost.
const INTERVAL: f64 = 1.0;

/// The ending of a backup, and the one that version 0.1 gave it. A crash may be followed by an upgrade.
const ENDING: &str = "ron";
const OLD_ENDING: &str = "json";

/// A backup's contents.
#[derive(Serialize, Deserialize)]
struct SavedWork {
    location: Option<PathBuf>,
    /// Whether `location` is the graph's own file, and not only where it came from.
    #[serde(alias = "has file")]
    has_file: bool,
    /// As RON.
    graph: String,
}

struct Backup {
    path: PathBuf,
    lock: File,
}

impl Backup {
    fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let (lock, path) =
            tempfile::Builder::new().prefix("work-").suffix(".lock").tempfile_in(folder)?.keep()?;
        lock.lock()?;
        Ok(Self { path: path.with_extension(ENDING), lock })
    }

    fn remove(self) {
        drop(self.lock);
        for ending in [ENDING, OLD_ENDING, "lock"] {
            fs::remove_file(self.path.with_extension(ending)).ok();
        }
    }
}

/// Work that another run left behind.
struct Orphan {
    backup: Backup,
    graph: Graph,
    location: Option<PathBuf>,
    has_file: bool,
}

impl Orphan {
    fn claim(path: PathBuf) -> Option<Self> {
        // Windows locks only a file that is open to be read or written, and appending is neither.
        let lock =
            File::options().read(true).append(true).create(true).open(path.with_extension("lock")).ok()?;
        lock.try_lock().ok()?;
        let bytes = fs::read(&path).ok()?;
        let saved: SavedWork = if files::has_ending(&path, OLD_ENDING) {
            serde_json::from_slice(&bytes).ok()?
        } else {
            ron::de::from_bytes(&bytes).ok()?
        };
        let graph = Graph::parse(&saved.graph).ok()?;
        Some(Self {
            backup: Backup { path: path.with_extension(ENDING), lock },
            graph,
            location: saved.location,
            has_file: saved.has_file,
        })
    }
}

#[derive(Default)]
pub struct Autosave {
    folder: Option<PathBuf>,
    backup: Option<Backup>,
    /// The session's revision that the copy holds.
    revision: u64,
    due: Option<f64>,
    writing: Option<Background<io::Result<()>>>,
    orphans: Vec<Orphan>,
}

impl Autosave {
    pub fn new(home: Option<&Path>) -> Self {
        let folder = home.map(|home| home.join("unsaved"));
        let paths =
            folder.iter().flat_map(|folder| folder.read_dir()).flatten().flatten().map(|entry| entry.path());
        // Recovered work may lie under both endings. The newer one comes first, and takes the lock that they share.
        let mut paths: Vec<PathBuf> = paths.collect();
        paths.retain(|path| files::has_ending(path, ENDING) || files::has_ending(path, OLD_ENDING));
        paths.sort_by_key(|path| files::has_ending(path, OLD_ENDING));
        Self { orphans: paths.into_iter().filter_map(Orphan::claim).collect(), folder, ..Self::default() }
    }

    pub fn is_asking(&self) -> bool {
        !self.orphans.is_empty()
    }

    /// Removes the copy, once the work is saved or given up.
    pub fn clear(&mut self) {
        self.writing.take().map(Background::join);
        if let Some(backup) = self.backup.take() {
            backup.remove();
        }
        self.due = None;
    }

    pub fn update(&mut self, ctx: &Context, session: &mut Session) {
        self.offer(ctx, session);
        if let Some(writing) = self.writing.take_if(|writing| writing.is_finished())
            && let Err(cause) = writing.join().and_then(|written| written.map_err(|cause| cause.to_string()))
        {
            session.refuse(format!("Cannot keep a copy of your unsaved work ({cause}), so save often."));
        }
        if !session.is_dirty {
            return self.clear();
        }
        let Some(folder) = &self.folder else { return };
        if self.revision == session.revision {
            return;
        }
        let now = ctx.input(|input| input.time);
        let wait = *self.due.get_or_insert(now + INTERVAL) - now;
        if wait > 0.0 || self.writing.is_some() {
            return ctx.request_repaint_after(Duration::from_secs_f64(wait.max(0.05)));
        }
        self.revision = session.revision;
        self.due = None;
        let backup = self
            .backup
            .take()
            .map_or_else(|| Backup::create(folder), Ok)
            .map(|backup| self.backup.insert(backup).path.clone());
        // RON holds only Unicode.
        let location = session
            .storage
            .location()
            .and_then(|path| std::path::absolute(path).ok())
            .filter(|path| path.to_str().is_some());
        let graph = session.file().clone();
        let has_file = session.storage.path.is_some();
        let write = move || {
            let saved = SavedWork { location, has_file, graph: graph.to_ron() };
            let text =
                ron::ser::to_string_pretty(&saved, PrettyConfig::default()).map_err(io::Error::other)?;
            files::replace(&backup?, |file| file.write_all(text.as_bytes()))
        };
        self.writing = Some(Background::spawn(write));
    }

    fn offer(&mut self, ctx: &Context, session: &mut Session) {
        let Some(orphan) = self.orphans.pop() else { return };
        let name = orphan
            .location
            .as_ref()
            .map_or("an untitled graph".to_owned(), |path| path.display().to_string());
        let question = format!("Corbel stopped with unsaved changes to {name}.");
        match widgets::question(
            ctx,
            "Recover your work?",
            &question,
            [
                PushButton::primary("Recover it"),
                PushButton::plain("Ask me next time"),
                PushButton::dangerous("Discard it"),
            ],
        ) {
            Some(0) => {
                if orphan.has_file {
                    session.start(orphan.graph, orphan.location, false);
                } else {
                    session.start_from(orphan.graph, orphan.location, false);
                }
                // It is this window's copy now. Any others wait for another start.
                self.backup = Some(orphan.backup);
                self.orphans = Vec::new();
            }
            Some(2) => orphan.backup.remove(),
            Some(_) => {}
            None => self.orphans.push(orphan),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn released_backups_are_recovered() {
        let graph = r#""graph":"(format: 1, nodes: {\"wall\": (kind: \"box\")}, outputs: {})\n""#;
        for (fields, location, has_file) in [
            (r#""location":"/work/house.ron","has file":true"#, Some("/work/house.ron"), true),
            (r#""location":null,"has file":false"#, None, false),
        ] {
            let text = format!("{{{fields},{graph}}}");
            let home = tempfile::tempdir().unwrap();
            fs::create_dir(home.path().join("unsaved")).unwrap();
            fs::write(home.path().join("unsaved/work-1.json"), &text).unwrap();
            let orphan = Autosave::new(Some(home.path())).orphans.pop().unwrap();
            assert_eq!(orphan.location, location.map(PathBuf::from));
            assert_eq!(orphan.has_file, has_file);
            assert!(orphan.graph.node("wall").is_some());
            orphan.backup.remove();
            assert_eq!(home.path().join("unsaved").read_dir().unwrap().count(), 0);
        }
    }
}
