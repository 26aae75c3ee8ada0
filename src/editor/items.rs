//! The table of the selected node's items and their tags.

use super::session::Session;
use super::{fields::fitted, theme};
use crate::base::words::{counted, rounded};
use crate::shape::{Item, Scalar};
use eframe::egui::*;
use indexmap::IndexSet;

const CELL: Vec2 = vec2(74.0, 18.0);
/// The columns are the tags of this many items.
const SURVEYED: usize = 1000;

pub fn show(ctx: &Context, is_open: &mut bool, session: &Session) {
    Window::new("Items")
        .open(is_open)
        .collapsible(false)
        .default_pos([24.0, 64.0])
        .default_size([620.0, 260.0])
        .show(ctx, |ui| {
            let node = session.selected();
            let Some((node, items)) = node.as_ref().and_then(|node| {
                Some((node, session.baked.focus().nodes.get(node)?.flows.first()?.shapes()?))
            }) else {
                ui.weak("Select a node that gives shapes.");
                return ui.take_available_space();
            };
            ui.label(format!("{node}: {}", counted(items.len(), "item")));
            let tags: IndexSet<&str> = items
                .iter()
                .take(SURVEYED)
                .flat_map(|item| item.tags.iter().map(|tag| tag.0.as_str()))
                .collect();
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::horizontal().show(ui, |ui| {
                row(
                    ui,
                    ["index", "geometry"]
                        .into_iter()
                        .chain(tags.iter().copied())
                        .chain(["x", "y", "z", "area m²", "volume m³", "material"])
                        .map(str::to_owned),
                    theme::accent(),
                );
                ScrollArea::vertical().auto_shrink([true, false]).show_rows(
                    ui,
                    CELL.y,
                    items.len(),
                    |ui, rows| {
                        rows.for_each(|index| row(ui, cells(index, &items[index], &tags), theme::text()));
                    },
                );
            });
        });
}

fn cells(index: usize, item: &Item, tags: &IndexSet<&str>) -> impl Iterator<Item = String> {
    let tag = |name: &&str| {
        item.tags.get(name).map(|value| {
            if let Scalar::Number(number) = value { rounded(*number, 4) } else { value.to_string() }
        })
    };
    let numbers = item
        .frame
        .translation
        .to_array()
        .into_iter()
        .chain([item.area(), item.volume()])
        .map(|number| rounded(number, 3));
    let kind = item.geometry.noun().split_once(' ').map_or("", |(_, noun)| noun);
    [index.to_string(), kind.to_owned()]
        .into_iter()
        .chain(tags.iter().map(move |name| tag(name).unwrap_or_default()))
        .chain(numbers)
        .chain([item.materials.look(0).label()])
}

fn row(ui: &mut Ui, cells: impl Iterator<Item = String>, colour: Color32) {
    let cells: Vec<String> = cells.collect();
    let (rect, response) = ui.allocate_exact_size(vec2(CELL.x * cells.len() as f32, CELL.y), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, cells.join(" | ")));
    ui.painter().hline(rect.x_range(), rect.bottom(), Stroke::new(1.0, theme::faint().gamma_multiply(0.15)));
    for (text, cell) in cells.iter().zip(super::fields::cells(rect, cells.len())) {
        fitted(ui.painter(), cell, Align::Min, text, FontId::proportional(12.5), colour);
    }
}
