//! What an empty window offers.

use crate::editor::commands::{Command, named};
use crate::editor::files::Leaving;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::model::examples::EXAMPLES;
use eframe::egui::*;

const STARTERS: [&Command; 4] =
    [named("Draw a footprint"), named("Add a node…"), named("Open…"), named("Shortcuts")];

pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Option<&'static Command> {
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
                chosen = starters(ui);
                ui.add_space(6.0);
                recent_files(ui, workspace);
            });
            ui.vertical(|ui| examples(ui, workspace));
        });
    });
    chosen
}

fn starters(ui: &mut Ui) -> Option<&'static Command> {
    let mut chosen = None;
    ui.strong("Start");
    for command in STARTERS {
        let button =
            Button::new(command.name).shortcut_text(command.keys(ui.ctx())).min_size(vec2(220.0, 24.0));
        if ui.add(button).clicked() {
            chosen = Some(command);
        }
    }
    chosen
}

fn recent_files(ui: &mut Ui, workspace: &mut Workspace) {
    let recent = &workspace.preferences.recent;
    ui.strong(if recent.is_empty() { "" } else { "Recent files" });
    for path in recent {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if ui.link(name).on_hover_text(path.display().to_string()).clicked() {
            workspace.files.leave_for(path.clone(), &mut workspace.session);
        }
    }
}

fn examples(ui: &mut Ui, workspace: &mut Workspace) {
    ui.strong("Examples");
    Grid::new("examples").spacing(vec2(14.0, 3.0)).show(ui, |ui| {
        for (index, example) in EXAMPLES.iter().enumerate() {
            if ui.link(example.name).clicked() {
                workspace.files.leave(Leaving::Example(index), &mut workspace.session);
            }
            ui.add(Label::new(RichText::new(example.summary()).color(theme::faint())).extend());
            ui.end_row();
        }
    });
}
