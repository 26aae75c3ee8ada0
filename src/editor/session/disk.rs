//! Reading the document from its file, and writing it.

use super::paths;
use super::state::{Notice, Session};
use crate::base::{files, limits, words::counted};
use crate::document::{Graph, ReadError};
use crate::model;
use smol_str::SmolStr;
use std::io;
use std::path::Path;

pub enum OpenError {
    Unreadable(io::Error),
    /// With the text, so that it can be mended.
    Malformed(String, ReadError),
}

pub fn open(session: &mut Session, path: &Path) -> Result<(), OpenError> {
    let text = files::read_text(path, &limits::FILE_BYTES).map_err(OpenError::Unreadable)?;
    let graph = Graph::parse(&text).map_err(|error| OpenError::Malformed(text, error))?;
    session.start(graph, Some(path.to_owned()), true);
    Ok(())
}

/// Takes note that the file now holds this, and with `load` makes it the document. Undo brings back what was there.
pub fn changed(session: &mut Session, graph: Graph, load: bool) {
    session.storage.saved = Some(graph.clone());
    session.end_gesture();
    let document = if load { graph } else { session.file().clone() };
    session.edit_file(|file| *file = document);
    session.end_gesture();
    session.notice = load.then(|| Notice::Done("Read the file again, as it had changed on disk.".to_owned()));
}

pub fn save_to(session: &mut Session, path: &Path) -> io::Result<()> {
    model::spare_when_saving(session.file(), session.storage.location().unwrap_or(Path::new("")), path)?;
    let from = session.storage.folder();
    let to = path.parent().unwrap_or(path);
    // Saving must not wait for an evaluation. If one is running, a later save writes the origin.
    let is_current = session.evaluated.graph.evaluates_like(session.file());
    let location = session.evaluated.report.location.filter(|_| is_current);
    if let Some(origin) = location.and_then(|location| location.chosen_origin()) {
        session.history.change_all(|graph| graph.fix_origin(origin));
    }
    write_places(session);
    let mut moved = session.file().clone();
    paths::rebase(&mut moved, &from, to);
    files::replace_text(path, &moved.to_ron())?;
    session.history.change_all(|graph| paths::rebase(graph, &from, to));
    let moved = |library: &SmolStr| files::written_from(to, &files::resolve(&from, library)).into();
    session.libraries.opened = session.libraries.opened.iter().map(moved).collect();
    session.storage.saved = Some(session.file().clone());
    session.storage.path = Some(path.to_owned());
    session.notice = Some(Notice::Done(format!("Saved {}", path.display())));
    session.refresh();
    Ok(())
}

/// Writes down where the nodes stand that would be laid out elsewhere when the file is next opened.
fn write_places(session: &mut Session) {
    for (group, places) in std::mem::take(&mut session.unwritten_places) {
        let write = |graph: &mut Graph| {
            for (name, _) in graph.clone().nodes() {
                if let Some(place) = places.get(name).filter(|_| graph.position(name).is_none()) {
                    graph.set_position(name, *place);
                }
            }
        };
        session.history.change_all(|file| file.edit_group(&group, write));
    }
}

/// Has the palette offer the groups of another file. Gives the reason if it has none.
pub fn open_library(session: &mut Session, path: &Path) -> Result<(), String> {
    let text =
        files::read_text(path, &limits::FILE_BYTES).map_err(|cause| format!("Cannot read it: {cause}"))?;
    let count =
        Graph::parse(&text).map_err(|cause| format!("Cannot read it: {cause}"))?.group_names().count();
    if count == 0 {
        return Err("That graph has no groups.".to_owned());
    }
    session.libraries.opened.insert(files::written_from(&session.storage.folder(), path).into());
    session.rebuild();
    session.notice = Some(Notice::Done(format!("The palette now has its {}.", counted(count, "group"))));
    Ok(())
}
