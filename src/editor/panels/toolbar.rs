//! How the model is looked at. These stand at the right end of its tab bar, and so are added from the right.

use super::command_buttons::{self, Clicked};
use super::{sun, views};
use crate::editor::commands::{self, Command, Menu, named};
use crate::editor::theme::icons;
use crate::editor::widgets::{self, PushButton};
use crate::editor::wording::worded;
use crate::editor::workspace::Workspace;
use crate::render::{Style, Viewpoint};
use eframe::egui::*;

const FIGURE: &Command = named("Figure for scale");

pub fn show(ui: &mut Ui, workspace: &mut Workspace, is_narrow: bool) -> Clicked {
    let list = |ui: &mut Ui, name, icon, current: &str| {
        let worded = PushButton::quiet(current).named(name).opening_a_menu();
        ui.add(if is_narrow { PushButton::icon(icon, name) } else { worded })
    };
    if ui.add(PushButton::icon(icons::FRAME, "Fit the model in the view")).clicked() {
        workspace.viewport.frame(&workspace.session, false);
    }
    let clicked = command_buttons::icon(ui, workspace, FIGURE, icons::FIGURE);
    let Workspace { viewport, session, .. } = workspace;
    widgets::form(&ui.add(PushButton::icon(icons::VIEWS, "Saved views")), |ui| {
        views::views_menu(ui, viewport, session)
    });
    widgets::form(&ui.add(PushButton::icon(icons::CAMERA, "Camera")), |ui| views::camera_menu(ui, viewport));
    widgets::form(&ui.add(PushButton::icon(icons::SUN, "Sun")), |ui| sun::menu(ui, viewport, session));

    let style = viewport.look.style;
    let shading = list(ui, "Shading", icons::SHADING, &worded(Style::ALL[style as usize].1));
    if let Some(style) =
        widgets::choose(&shading, &style, Style::ALL.map(|(style, name)| (style, worded(name))))
    {
        viewport.look.style = style;
    }
    let current = Viewpoint::ALL.into_iter().find(|(viewpoint, _)| viewport.viewpoint() == Some(*viewpoint));
    let name = worded(current.map_or("parallel", |(_, name)| name));
    let viewpoint = list(ui, "Viewpoint", icons::VIEWPOINT, &name);
    widgets::menu(&viewpoint, |ui| commands::menu_entries(ui, Menu::Viewpoint, workspace))
        .flatten()
        .or(clicked)
}
