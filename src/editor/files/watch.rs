//! Following the graph's file, and the files that it reads, as other programs change them.

use crate::base::sources::{Stamp, stamp};
use crate::base::{files, limits};
use crate::document::Graph;
use crate::editor::session::Session;
use crate::editor::session::disk;
use crate::editor::widgets::{self, PushButton};
use eframe::egui::Context;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Looking is cheap, and works on network folders, where notifications do not.
const INTERVAL: Duration = Duration::from_millis(300);

struct Watched {
    path: PathBuf,
    stamp: Stamp,
    has_changed: bool,
}

pub struct Watch {
    watched: Arc<Mutex<Vec<Watched>>>,
    /// What is on disk now, while the document has edits of its own, and which document that is.
    conflict: Option<(Graph, u64)>,
}

fn locked(watched: &Mutex<Vec<Watched>>) -> MutexGuard<'_, Vec<Watched>> {
    watched.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    /// The window is woken only when something has changed.
    pub fn new(ctx: Context) -> Self {
        let watched = Arc::<Mutex<Vec<Watched>>>::default();
        let shared = Arc::downgrade(&watched);
        std::thread::spawn(move || {
            while let Some(watched) = shared.upgrade() {
                let paths: Vec<PathBuf> = locked(&watched).iter().map(|file| file.path.clone()).collect();
                for (now, path) in paths.iter().map(|path| (stamp(path), path)) {
                    for file in
                        locked(&watched).iter_mut().filter(|file| file.path == *path && file.stamp != now)
                    {
                        file.stamp = now;
                        file.has_changed = true;
                        ctx.request_repaint();
                    }
                }
                drop(watched);
                std::thread::sleep(INTERVAL);
            }
        });
        Self { watched, conflict: None }
    }

    pub fn is_asking(&self) -> bool {
        self.conflict.is_some()
    }

    pub fn update(&mut self, ctx: &Context, session: &mut Session) {
        let mut watched = locked(&self.watched);
        let wanted = || session.storage.path.iter().chain(&session.evaluated.report.files);
        watched.retain(|file| wanted().any(|path| *path == file.path));
        for path in wanted() {
            if watched.iter().all(|file| file.path != *path) {
                watched.push(Watched { path: path.clone(), stamp: stamp(path), has_changed: false });
            }
        }
        let changed: Vec<PathBuf> = watched
            .iter_mut()
            .filter_map(|file| std::mem::take(&mut file.has_changed).then(|| file.path.clone()))
            .collect();
        drop(watched);
        for path in changed {
            if session.storage.path.as_ref() == Some(&path) {
                self.reread(&path, session)
            } else {
                session.rebuild()
            }
        }
        let Some((graph, document)) =
            self.conflict.take().filter(|(_, document)| *document == session.document)
        else {
            return;
        };
        let question = "You have unsaved changes too. If you load the file, Undo brings them back.";
        match widgets::question(
            ctx,
            &format!("{} has changed on disk", session.storage.name()),
            question,
            [PushButton::primary("Load the file"), PushButton::plain("Keep my changes")],
        ) {
            Some(answer) => disk::changed(session, graph, answer == 0),
            None => self.conflict = Some((graph, document)),
        }
    }

    fn reread(&mut self, path: &Path, session: &mut Session) {
        let text = files::read_text(path, &limits::FILE_BYTES).map_err(|cause| cause.to_string());
        match text.and_then(|text| Graph::parse(&text).map_err(|cause| cause.to_string())) {
            Ok(graph) if session.storage.is_saved_as(&graph) => {}
            Ok(graph) if session.is_dirty => self.conflict = Some((graph, session.document)),
            Ok(graph) => disk::changed(session, graph, true),
            Err(cause) => session.refuse(format!("The file has changed on disk and cannot be read: {cause}")),
        }
    }
}
