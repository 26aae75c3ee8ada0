//! The table of the selected node's items and their tags.

use crate::base::words::{counted, rounded};
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets::{self, fitted};
use crate::shape::{Item, Scalar, Shapes};
use eframe::egui::*;
use indexmap::IndexSet;
use smol_str::SmolStr;

const CELL: Vec2 = vec2(74.0, 18.0);
/// The columns are the tags of this many items.
const SURVEYED: usize = 1000;

pub fn show(ctx: &Context, is_open: &mut bool, session: &Session) {
    let window = Window::new("Items")
        .open(is_open)
        .collapsible(false)
        .default_pos([24.0, 64.0])
        .default_size([620.0, 260.0]);
    window.show(ctx, |ui| {
        if let Some(node) = session.selected()
            && let Some(items) = session.evaluated.shapes_of(&node)
        {
            ui.label(format!("{node}: {}", counted(items.len(), "item")));
            table(ui, items);
        } else {
            ui.weak("Select a node that gives shapes.");
            ui.take_available_space();
        }
    });
}

fn table(ui: &mut Ui, items: &Shapes) {
    let tags: IndexSet<SmolStr> = items.iter().take(SURVEYED).flat_map(|item| item.tags.names()).collect();
    let mut titles = vec!["index", "geometry"];
    titles.extend(tags.iter().map(SmolStr::as_str));
    titles.extend(["x", "y", "z", "area m²", "volume m³", "material"]);
    let titles: Vec<String> = titles.into_iter().map(str::to_owned).collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::horizontal().show(ui, |ui| {
        row(ui, &titles, theme::accent());
        ScrollArea::vertical().auto_shrink([true, false]).show_rows(ui, CELL.y, items.len(), |ui, rows| {
            for (index, item) in rows.clone().zip(&*items.read(rows)) {
                row(ui, &cells(index, item, &tags), theme::text());
            }
        });
    });
}

fn cells(index: usize, item: &Item, tags: &IndexSet<SmolStr>) -> Vec<String> {
    // The noun comes with its article.
    let kind = item.geometry.noun().split_once(' ').map_or("", |(_, noun)| noun);
    let mut cells = vec![index.to_string(), kind.to_owned()];
    cells.extend(tags.iter().map(|name| match item.tags.get(name) {
        Some(Scalar::Number(number)) => rounded(number, 4),
        Some(value) => value.to_string(),
        None => String::new(),
    }));
    let [x, y, z] = item.frame.translation.to_array();
    cells.extend([x, y, z, item.area(), item.volume()].map(|number| rounded(number, 3)));
    cells.push(item.materials.look(0).label());
    cells
}

fn row(ui: &mut Ui, cells: &[String], colour: Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(CELL.x * cells.len() as f32, CELL.y), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, cells.join(" | ")));
    ui.painter().hline(rect.x_range(), rect.bottom(), Stroke::new(1.0, theme::faint().gamma_multiply(0.15)));
    for (text, cell) in cells.iter().zip(widgets::cells(rect, cells.len())) {
        fitted(ui.painter(), cell, Align::Min, text, FontId::proportional(12.5), colour);
    }
}
