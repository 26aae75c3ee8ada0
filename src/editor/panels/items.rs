//! The table of the selected node's items and their tags.

use crate::base::words::{counted, rounded};
use crate::editor::session::Session;
use crate::editor::theme::icons;
use crate::editor::widgets::{self, TableRow};
use crate::editor::wording::worded;
use crate::shape::{Item, Scalar};
use eframe::egui::*;
use indexmap::IndexSet;
use smol_str::SmolStr;

/// The columns are the tags of this many items.
const SURVEYED: usize = 1000;
const FIGURES: [&str; 5] = ["X (m)", "Y (m)", "Z (m)", "Area (m²)", "Volume (m³)"];

pub fn show(ui: &mut Ui, session: &Session) {
    let Some((items, node)) =
        session.selected().and_then(|node| Some((session.evaluated.shapes_of(&node)?, node)))
    else {
        let advice = "Select a node that gives shapes, and each is listed here with its tags.";
        return widgets::empty_state(ui, icons::ITEMS, "No items to list", advice);
    };
    let bar = widgets::title_bar(ui);
    widgets::title_in(
        ui,
        Id::new("items"),
        bar,
        &format!("{}: {}", worded(&node), counted(items.len(), "item")),
    );
    let tags: IndexSet<SmolStr> = items.iter().take(SURVEYED).flat_map(|item| item.tags.names()).collect();
    let titles =
        ["index", "geometry", "material"].into_iter().chain(tags.iter().map(SmolStr::as_str)).chain(FIGURES);
    let row = |index: usize| TableRow {
        cells: cells(index, &items.read(index..index + 1)[0], &tags),
        ..TableRow::default()
    };
    widgets::table(ui, titles.map(worded).collect(), FIGURES.len(), items.len(), row);
}

fn cells(index: usize, item: &Item, tags: &IndexSet<SmolStr>) -> Vec<String> {
    // The noun comes with its article.
    let kind = item.geometry.noun().split_once(' ').map_or("", |(_, noun)| noun);
    let mut cells = vec![index.to_string(), worded(kind), item.materials.look(0).label()];
    cells.extend(tags.iter().map(|name| match item.tags.get(name) {
        Some(Scalar::Number(number)) => rounded(number, 4),
        Some(value) => value.to_string(),
        None => String::new(),
    }));
    let [x, y, z] = item.frame.translation.to_array();
    cells.extend([x, y, z, item.area(), item.volume()].map(|number| rounded(number, 3)));
    cells
}
