//! The sheet of keys and gestures.

use crate::editor::commands::{self, Menu};
use crate::editor::theme;
use eframe::egui::*;

const MOUSE: [(&str, &str); 16] = [
    ("Orbit", "Drag in the view"),
    ("Pan", "Right or middle drag"),
    ("Zoom", "Wheel or pinch"),
    ("Pick an item or a bay", "Click the model"),
    ("Pick more", "Shift-click"),
    ("What can be done there", "Right-click the model"),
    ("Preview a wire", "Click it"),
    ("Reroute a wire", "Double-click it"),
    ("No snapping", if cfg!(target_os = "macos") { "Hold Cmd" } else { "Hold Ctrl" }),
    ("Add a wired node", "Drop a wire on nothing"),
    ("Add a wire to a list", "Drop it with Shift"),
    ("Insert a node", "Drop it on a wire"),
    ("Scrub a number", "Drag across it"),
    ("Complete a name", "Tab, while typing"),
    ("Edit a note", "Click its text"),
    ("Stop building", "Esc"),
];

pub fn show(ctx: &Context, is_open: &mut bool) {
    Window::new("Shortcuts")
        .open(is_open)
        .collapsible(false)
        .resizable(false)
        .default_size((ctx.content_rect().size() - Vec2::splat(60.0)).min(Vec2::splat(780.0)))
        .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
        .show(ctx, |ui| {
            ScrollArea::both()
                .max_height(ctx.content_rect().height() - 100.0)
                .show(ui, |ui| ui.horizontal_top(columns))
        });
}

fn columns(ui: &mut Ui) {
    let keys = |menus: &[Menu]| -> Vec<(&str, String)> {
        let commands = menus.iter().flat_map(|menu| commands::in_menu(*menu));
        commands
            .map(|command| (command.name, command.keys(ui.ctx())))
            .filter(|(_, keys)| !keys.is_empty())
            .collect()
    };
    let mouse = MOUSE.map(|(what, how)| (what, how.to_owned()));
    let columns = [
        keys(&[Menu::File, Menu::Edit, Menu::Viewpoint]),
        keys(&[Menu::Node, Menu::Items, Menu::Widening, Menu::Draw]),
        [keys(&[Menu::View, Menu::Help]), mouse.into()].concat(),
    ];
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
}
