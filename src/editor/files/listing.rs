//! The folder under a typed path, for a system that has no file chooser.

use crate::base::files::has_ending;
use eframe::egui::*;
use std::path::{Path, PathBuf};

const MOST_LISTED: usize = 500;

/// Lists the folders and the files with these endings. Gives the path with the one that was clicked.
pub fn show(ui: &mut Ui, typed: &Path, endings: &[&str]) -> Option<PathBuf> {
    let path = std::path::absolute(typed).or_else(|_| std::env::current_dir()).ok()?;
    let (folder, name) = match path.is_dir() {
        true => (path.as_path(), Default::default()),
        false => (path.parent()?, path.file_name()?),
    };
    ui.weak(format!("In {}", folder.display()));
    let mut chosen = None;
    ScrollArea::vertical().max_height(160.0).min_scrolled_height(160.0).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        if let Some(parent) = folder.parent().filter(|_| ui.link("Up one folder").clicked()) {
            chosen = Some(parent.join(name));
        }
        for (is_file, entry) in entries(folder, endings) {
            let label = entry.file_name().unwrap_or_default().to_string_lossy();
            if ui.link(format!("{label}{}", if is_file { "" } else { "/" })).clicked() {
                chosen = Some(if is_file { entry.clone() } else { entry.join(name) });
            }
        }
    });
    chosen
}

/// Folders first, each with whether it is a file.
fn entries(folder: &Path, endings: &[&str]) -> Vec<(bool, PathBuf)> {
    let all = folder.read_dir().into_iter().flatten().flatten();
    let visible = all.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let is_wanted =
        |(is_file, path): &(bool, PathBuf)| !is_file || endings.iter().any(|ending| has_ending(path, ending));
    let mut entries: Vec<_> = visible
        .map(|entry| (!entry.path().is_dir(), entry.path()))
        .filter(is_wanted)
        .take(MOST_LISTED)
        .collect();
    entries.sort();
    entries
}
