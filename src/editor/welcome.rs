//! What an empty window offers, and the sheet of shortcuts.

use super::actions::{self, Action};
use super::{theme, viewport::Outline};
use crate::model::examples::EXAMPLES;
use eframe::egui::*;
use std::path::PathBuf;

pub enum Choice {
    Act(Action),
    Example(usize),
    File(PathBuf),
}

pub fn show(ui: &mut Ui, recent: &[PathBuf]) -> Option<Choice> {
    let mut chosen = None;
    let margin = ((ui.available_width() - 900.0) / 2.0).max(16.0);
    ui.painter().rect_filled(ui.max_rect(), 0.0, ui.visuals().panel_fill);
    let mut ui = ui.new_child(UiBuilder::new().max_rect(ui.max_rect().shrink2(vec2(margin, 12.0))));
    ScrollArea::vertical().auto_shrink(false).show(&mut ui, |ui| {
        ui.label(RichText::new("Corbel").size(28.0).color(theme::accent()));
        ui.add_space(4.0);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(250.0);
                ui.strong("Start");
                for action in
                    [Action::Draw(Outline::Footprint), Action::AddNode, Action::Open, Action::Shortcuts]
                {
                    let button = Button::new(action.label())
                        .shortcut_text(action.keys(ui.ctx()))
                        .min_size(vec2(220.0, 24.0));
                    chosen = ui.add(button).clicked().then_some(Choice::Act(action)).or(chosen.take());
                }
                ui.add_space(6.0);
                ui.strong(if recent.is_empty() { "" } else { "Recent files" });
                for path in recent {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    chosen = ui
                        .link(name)
                        .on_hover_text(path.display().to_string())
                        .clicked()
                        .then(|| Choice::File(path.clone()))
                        .or(chosen.take());
                }
            });
            ui.vertical(|ui| {
                ui.strong("Examples");
                Grid::new("examples").spacing(vec2(14.0, 3.0)).show(ui, |ui| {
                    for (index, example) in EXAMPLES.iter().enumerate() {
                        chosen = ui
                            .link(example.name)
                            .clicked()
                            .then_some(Choice::Example(index))
                            .or(chosen.take());
                        ui.add(Label::new(RichText::new(example.summary()).color(theme::faint())).extend());
                        ui.end_row();
                    }
                });
            });
        });
    });
    chosen
}

const MOUSE: [(&str, &str); 12] = [
    ("Orbit", "Drag in the view"),
    ("Pan", "Right or middle drag"),
    ("Zoom", "Wheel or pinch"),
    ("Select the node that made it", "Click the model"),
    ("No snapping", "Hold Ctrl"),
    ("Add a wired node", "Drop a wire on nothing"),
    ("Add a wire to a list", "Drop it with Shift"),
    ("Insert a node", "Drop it on a wire"),
    ("Scrub a number", "Drag across it"),
    ("Complete a name", "Tab, while typing"),
    ("Edit a note", "Click its text"),
    ("Stop building", "Esc"),
];

pub fn shortcuts(ctx: &Context, is_open: &mut bool) {
    Window::new("Shortcuts")
        .open(is_open)
        .collapsible(false)
        .resizable(false)
        .default_size((ctx.content_rect().size() - Vec2::splat(60.0)).min(Vec2::splat(780.0)))
        .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
        .show(ctx, |ui| {
            let rows = |menus: &[&[Action]]| {
                let keyed = menus
                    .iter()
                    .flat_map(|menu| menu.iter())
                    .map(|action| (action.label(), action.keys(ctx)))
                    .filter(|row| !row.1.is_empty());
                keyed.collect::<Vec<_>>()
            };
            let [file, edit, node, draw, view, _] = actions::MENUS.map(|menu| menu.1);
            let mouse = MOUSE.map(|(what, how)| (what, how.to_owned()));
            let columns = [
                rows(&[file, edit]),
                rows(&[node, draw, actions::VIEWPOINT_MENU]),
                [rows(&[view]), mouse.into()].concat(),
            ];
            ScrollArea::both().max_height(ctx.content_rect().height() - 100.0).show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    for (index, rows) in columns.iter().enumerate() {
                        Grid::new(index).striped(true).min_row_height(18.0).show(ui, |ui| {
                            for (what, how) in rows {
                                ui.label(*what);
                                ui.colored_label(theme::accent(), how);
                                ui.end_row();
                            }
                        });
                        ui.add_space(12.0);
                    }
                });
            });
        });
}
