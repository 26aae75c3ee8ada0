//! Commands as menus.

use super::command::{Command, Menu};
use super::table;
use crate::editor::files::Leaving;
use crate::editor::session::Session;
use crate::editor::workspace::Workspace;
use crate::model::examples::EXAMPLES;
use eframe::egui::*;

/// After File.
const MENU_BAR: [(&str, Menu); 6] = [
    ("Edit", Menu::Edit),
    ("Node", Menu::Node),
    ("Items", Menu::Items),
    ("Draw", Menu::Draw),
    ("View", Menu::View),
    ("Help", Menu::Help),
];

pub fn menu_bar(ui: &mut Ui, workspace: &mut Workspace) -> Option<&'static Command> {
    let mut chosen = None;
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            chosen = menu_entries(ui, Menu::File, &workspace.session);
            ui.separator();
            files_to_open(ui, workspace);
        });
        for (title, menu) in MENU_BAR {
            chosen = menu_button(ui, title, menu, &workspace.session).or(chosen);
        }
    });
    chosen
}

fn files_to_open(ui: &mut Ui, Workspace { files, session, preferences, .. }: &mut Workspace) {
    ui.add_enabled_ui(!preferences.recent.is_empty(), |ui| {
        ui.menu_button("Recent", |ui| {
            for path in &preferences.recent {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
                    files.leave_for(path.clone(), session);
                }
            }
        })
    });
    ui.menu_button("Examples", |ui| {
        for (index, example) in EXAMPLES.iter().enumerate() {
            if ui.button(example.name).on_hover_text(example.summary()).clicked() {
                files.leave(Leaving::Example(index), session);
            }
        }
    });
}

pub fn menu_button(ui: &mut Ui, title: &str, menu: Menu, session: &Session) -> Option<&'static Command> {
    let entries = |ui: &mut Ui| {
        let chosen = menu_entries(ui, menu, session);
        if menu != Menu::Items {
            return chosen;
        }
        ui.separator();
        menu_entries(ui, Menu::Widening, session).or(chosen)
    };
    ui.menu_button(title, entries).inner?
}

pub fn menu_entries(ui: &mut Ui, menu: Menu, session: &Session) -> Option<&'static Command> {
    let mut chosen = None;
    for command in table::in_menu(menu) {
        let button = Button::new(command.name).shortcut_text(command.keys(ui.ctx()));
        if ui.add_enabled(command.is_possible(session), button).clicked() {
            chosen = Some(command);
        }
    }
    chosen
}
