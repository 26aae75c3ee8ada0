//! The upper pane: the viewport under its toolbar, or the welcome page.

use super::{next_steps, toolbar, welcome};
use crate::editor::building::rooms::Room;
use crate::editor::commands::Command;
use crate::editor::viewport::{Graphics, ViewportRequest};
use crate::editor::widgets;
use crate::editor::workspace::Workspace;
use eframe::egui::*;

pub fn show(ui: &mut Ui, workspace: &mut Workspace, graphics: &mut dyn Graphics) -> Option<&'static Command> {
    if workspace.shows_welcome {
        return welcome::show(ui, workspace);
    }
    let bar = Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(6, 3));
    let command = bar.show(ui, |ui| toolbar::show(ui, &mut workspace.viewport, &mut workspace.session)).inner;
    ui.add_space(-ui.spacing().item_spacing.y);
    match workspace.viewport.show(ui, &mut workspace.session, graphics) {
        Some(ViewportRequest::Drawn(outline)) => workspace.add_outline(outline),
        Some(ViewportRequest::Place(addition)) => workspace.place(addition, workspace.drop_point(ui.ctx())),
        Some(ViewportRequest::Menu(at)) => workspace.model_menu = Some(at),
        Some(ViewportRequest::Reveal) => {
            workspace.show_selected_node();
            if Room::picked(&workspace.session).is_some() {
                widgets::open_field(ui.ctx(), widgets::room_name_field());
            }
        }
        None => {}
    }
    next_steps::menu(ui.ctx(), workspace).or(next_steps::strip(ui, workspace)).or(command)
}
