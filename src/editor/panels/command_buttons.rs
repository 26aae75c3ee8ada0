//! Buttons that run commands.

use crate::editor::commands::Command;
use crate::editor::theme::Icon;
use crate::editor::widgets::PushButton;
use crate::editor::workspace::Workspace;
use eframe::egui::*;

/// The command that has been clicked, if any has.
pub type Clicked = Option<&'static Command>;

/// A button that is named after a command, and is greyed out and switched as that is.
pub fn button(ui: &mut Ui, workspace: &Workspace, command: &'static Command, button: PushButton) -> Clicked {
    let button = button.named(command.name);
    let button = command.is_on(workspace).map_or(button, |is_on| button.switched(is_on));
    let response =
        ui.add_enabled(command.is_possible(&workspace.session), button.with_keys(&command.keys(ui.ctx())));
    response.clicked().then_some(command)
}

pub fn plain(ui: &mut Ui, workspace: &Workspace, command: &'static Command) -> Clicked {
    button(ui, workspace, command, PushButton::plain(command.name))
}

pub fn icon(ui: &mut Ui, workspace: &Workspace, command: &'static Command, icon: Icon) -> Clicked {
    button(ui, workspace, command, PushButton::icon(icon, command.name))
}
