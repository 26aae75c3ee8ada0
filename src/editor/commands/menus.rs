//! Commands as menus.

use super::command::{Command, Menu};
use super::table;
use crate::editor::files::Leaving;
use crate::editor::widgets::{self, Landmark};
use crate::editor::wording::worded;
use crate::editor::workspace::Workspace;
use crate::model::examples::EXAMPLES;
use eframe::egui::*;

/// The files to open follow it.
const OPEN: &Command = table::named("Open…");

const MENU_BAR: [(&str, &[Menu]); 8] = [
    ("File", &[Menu::File]),
    ("Edit", &[Menu::Edit]),
    ("Tools", &[Menu::Tools, Menu::Draw]),
    ("Selection", &[Menu::Items, Menu::Widening]),
    ("Node", &[Menu::Node]),
    ("View", &[Menu::View]),
    ("Window", &[Menu::Window]),
    ("Help", &[Menu::Help]),
];

pub fn menu_bar(ui: &mut Ui, workspace: &mut Workspace) -> Option<&'static Command> {
    let mut chosen = None;
    let mut buttons = Vec::new();
    Landmark::Menus.mark(ui.ctx());
    for (title, menus) in MENU_BAR {
        let entries = |ui: &mut Ui| {
            for command in menus.iter().flat_map(|menu| table::in_menu(*menu)) {
                chosen = grouped_entry(ui, command, workspace).or(chosen);
                if command.name == OPEN.name {
                    files_to_open(ui, workspace);
                }
            }
        };
        let button = ui.add(widgets::PushButton::quiet(title).named(&format!("{title} menu")));
        widgets::menu(&button, entries);
        buttons.push(button);
    }
    follow_pointer(ui.ctx(), &buttons);
    chosen
}

/// While one menu is open, pointing at another's title opens that.
fn follow_pointer(ctx: &Context, titles: &[Response]) {
    let is_open = |title: &Response| Popup::is_id_open(ctx, Popup::default_response_id(title));
    let has_moved = ctx.input(|input| input.pointer.delta() != Vec2::ZERO);
    if has_moved
        && titles.iter().any(is_open)
        && let Some(pointed) = titles.iter().find(|title| title.hovered() && !is_open(title))
    {
        Popup::open_id(ctx, Popup::default_response_id(pointed));
    }
}

fn files_to_open(ui: &mut Ui, Workspace { files, session, preferences, .. }: &mut Workspace) {
    ui.add_enabled_ui(!preferences.recent.is_empty(), |ui| {
        widgets::submenu(ui, "Recent", |ui| {
            for path in &preferences.recent {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if widgets::menu_entry(ui, &name, "", None)
                    .on_hover_text(path.display().to_string())
                    .clicked()
                {
                    files.leave_for(path.clone(), session);
                }
            }
        })
    });
    widgets::submenu(ui, "Examples", |ui| {
        for (index, example) in EXAMPLES.iter().enumerate() {
            if widgets::menu_entry(ui, &worded(example.name), "", None)
                .on_hover_text(example.summary())
                .clicked()
            {
                files.leave(Leaving::Example(index), session);
            }
        }
    });
}

pub fn menu_entries(ui: &mut Ui, menu: Menu, workspace: &Workspace) -> Option<&'static Command> {
    table::in_menu(menu).fold(None, |chosen, command| grouped_entry(ui, command, workspace).or(chosen))
}

fn grouped_entry(ui: &mut Ui, command: &'static Command, workspace: &Workspace) -> Option<&'static Command> {
    if command.starts_group {
        ui.separator();
    }
    entry(ui, command, workspace)
}

/// Gives the command if it is clicked.
pub fn entry(ui: &mut Ui, command: &'static Command, workspace: &Workspace) -> Option<&'static Command> {
    let entry = |ui: &mut Ui| {
        widgets::menu_entry(ui, command.name, &command.keys(ui.ctx()), command.is_on(workspace))
    };
    ui.add_enabled(command.is_possible(&workspace.session), entry).clicked().then_some(command)
}
