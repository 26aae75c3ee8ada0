//! The upper pane: the viewport under its toolbar, or the welcome page.

use super::{next_steps, toolbar, welcome};
use crate::editor::canvas::{Addition, Link};
use crate::editor::commands::Command;
use crate::editor::viewport::ViewportRequest;
use crate::editor::workspace::Workspace;
use eframe::egui::*;

pub fn show(ui: &mut Ui, workspace: &mut Workspace, frame: &mut eframe::Frame) -> Option<&'static Command> {
    if workspace.shows_welcome {
        return welcome::show(ui, workspace);
    }
    let bar = Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(6, 3));
    let command = bar.show(ui, |ui| toolbar::show(ui, &mut workspace.viewport, &mut workspace.session)).inner;
    ui.add_space(-ui.spacing().item_spacing.y);
    match workspace.viewport.show(ui, &mut workspace.session, frame) {
        Some(ViewportRequest::Add(name, fields)) => {
            let corner = workspace.canvas.view.rect.min + vec2(30.0, 20.0);
            workspace.add(Addition::Node(name.into(), fields), corner, &Link::Nothing);
        }
        Some(ViewportRequest::Reveal) => workspace.show_selected_node(),
        None => {}
    }
    next_steps::show(ui, workspace).or(command)
}
