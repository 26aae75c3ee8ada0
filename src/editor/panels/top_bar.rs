//! The line along the top: the menus, the file's name, and what is always at hand.

use super::command_buttons::{self, Clicked};
use crate::editor::commands::{self, Command, named};
use crate::editor::theme::{self, Icon, icons, space};
use crate::editor::widgets::{self, PushButton, fitted};
use crate::editor::workspace::Workspace;
use eframe::egui::*;

const EXPORT: &Command = named("Export…");
const THEME: &Command = named("Light or dark");
/// From the right.
const HISTORY: [(&Command, Icon); 2] = [(named("Redo"), icons::REDO), (named("Undo"), icons::UNDO)];

pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Clicked {
    let bar = ui.max_rect();
    ui.spacing_mut().item_spacing.x = 0.0;
    let mut left = widgets::within(ui, bar);
    let mut clicked = commands::menu_bar(&mut left, workspace);

    let mut right = widgets::within_from_right(ui, bar);
    right.spacing_mut().item_spacing.x = space::SMALL;
    if workspace.shows_welcome {
        return command_buttons::icon(&mut right, workspace, THEME, icons::THEME).or(clicked);
    }
    let has_model = workspace.session.file().outputs().next().is_some();
    let export = if has_model { PushButton::primary("Export") } else { PushButton::plain("Export") }
        .with_icon(icons::EXPORT);
    clicked = command_buttons::button(&mut right, workspace, EXPORT, export).or(clicked);
    for (command, icon) in [(THEME, icons::THEME)].into_iter().chain(HISTORY) {
        clicked = command_buttons::icon(&mut right, workspace, command, icon).or(clicked);
    }

    let session = &workspace.session;
    let name = session.storage.name() + if session.is_dirty { " (edited)" } else { "" };
    let free = Rangef::new(left.min_rect().right(), right.min_rect().left()).shrink(space::LARGE);
    // It stands in the middle of the window if it can.
    let reach = (bar.center().x - free.min).min(free.max - bar.center().x);
    let span = if reach > 100.0 { Rangef::point(bar.center().x).expand(reach) } else { free };
    fitted(
        ui.painter(),
        Rect::from_x_y_ranges(span, bar.y_range()),
        Align::Center,
        name,
        theme::body(),
        theme::faint(),
    );
    clicked
}
