//! The sheet of keys and gestures.

use crate::editor::commands::{self, Menu};
use crate::editor::theme::{self, space};
use crate::editor::widgets::{self, PushButton, fitted};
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

const COLUMNS: [&[(&str, &[Menu])]; 3] = [
    &[
        ("Tools", &[Menu::Tools, Menu::Draw]),
        ("Selection", &[Menu::Items, Menu::Widening]),
        ("Nodes", &[Menu::Node]),
    ],
    &[("Files", &[Menu::File]), ("Editing", &[Menu::Edit]), ("Window", &[Menu::Window])],
    &[("View", &[Menu::View, Menu::Viewpoint, Menu::Camera])],
];

pub fn show(ctx: &Context, is_open: &mut bool) {
    if !*is_open {
        return;
    }
    let shown = widgets::modal(ctx, "Shortcuts", 1000.0, |ui| {
        let height = ctx.content_rect().height() - 220.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, columns);
        widgets::answers(ui, [PushButton::primary("Close")])[0]
    });
    *is_open = !(shown.inner || shown.should_close() || widgets::is_pressed(ctx, Key::F1));
}

fn columns(ui: &mut Ui) {
    ui.spacing_mut().item_spacing = vec2(space::HUGE, 0.0);
    ui.columns_const(|columns: &mut [Ui; 3]| {
        for (ui, sections) in columns.iter_mut().zip(COLUMNS) {
            for (title, menus) in sections {
                widgets::heading(ui, title);
                for command in menus.iter().flat_map(|menu| commands::in_menu(*menu)) {
                    row(ui, command.name, &command.keys(ui.ctx()));
                }
            }
        }
        let [.., last] = columns;
        widgets::heading(last, "Pointer");
        MOUSE.into_iter().for_each(|(what, how)| row(last, what, how));
    });
}

fn row(ui: &mut Ui, what: &str, how: &str) {
    if how.is_empty() {
        return;
    }
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), space::ROW - space::SMALL), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{what}: {how}")));
    let rect = rect.with_max_x(rect.right() - space::MEDIUM);
    let keys = fitted(ui.painter(), rect, Align::Max, how, theme::body(), theme::faint());
    fitted(
        ui.painter(),
        rect.with_max_x(keys.left() - space::SMALL),
        Align::Min,
        what,
        theme::body(),
        theme::text(),
    );
}
