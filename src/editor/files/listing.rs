//! The folder under a typed path, for a system that has no file chooser.

use crate::base::files::has_ending;
use crate::editor::theme::{icons, space};
use crate::editor::widgets;
use eframe::egui::*;
use std::path::{Path, PathBuf};

const HEIGHT: f32 = 130.0;
const MOST_LISTED: usize = 500;

/// Lists the folders and the files with these endings. Gives the path with the one that was clicked.
pub fn show(ui: &mut Ui, typed: &Path, endings: &[&str]) -> Option<PathBuf> {
    let path = std::path::absolute(typed).or_else(|_| std::env::current_dir()).ok()?;
    let (folder, name) = if path.is_dir() {
        (path.as_path(), Default::default())
    } else {
        (path.parent()?, path.file_name()?)
    };
    ui.add(Label::new(RichText::new(folder.display().to_string()).small().weak()).truncate());
    let mut chosen = None;
    let area = ScrollArea::vertical().max_height(HEIGHT).min_scrolled_height(HEIGHT).auto_shrink(false);
    let list = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if let Some(parent) = folder.parent()
            && widgets::list_entry(ui, Some(icons::PARENT), "Up one folder", "", false).clicked()
        {
            chosen = Some(parent.join(name));
        }
        for (is_file, entry) in entries(folder, endings) {
            let label = entry.file_name().unwrap_or_default().to_string_lossy();
            let icon = if is_file { icons::FILE } else { icons::FOLDER };
            if widgets::list_entry(ui, Some(icon), &label, "", entry == path).clicked() {
                chosen = Some(if is_file { entry.clone() } else { entry.join(name) });
            }
        }
    };
    Frame::group(ui.style())
        .inner_margin(space::SMALL)
        .show(ui, |ui| area.show(ui, |ui| widgets::followed(ui, list)));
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
