//! The column on the right, and the order of its sections.

use super::{checks, inspector, outputs, parameters, picked, problems};
use crate::editor::commands::Command;
use crate::editor::workspace::Workspace;
use eframe::egui::*;

pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Option<&'static Command> {
    let panel =
        Panel::right("inspector").default_size(workspace.preferences.side_width).size_range(250.0..=600.0);
    let shown = panel.show(ui, |ui| {
        pinned_checks(ui, workspace);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| sections(ui, workspace)).inner
    });
    workspace.preferences.side_width = shown.response.rect.width();
    shown.inner
}

/// At the foot of the column, where no node's inputs can push them out of view.
fn pinned_checks(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.session.file().checks().next().is_none() {
        return;
    }
    let id = Id::new("checks");
    let wanted = ui.data(|data| data.get_temp(id)).unwrap_or(0.0_f32);
    let height = (wanted + 4.0).min(0.3 * ui.available_height());
    let panel = Panel::bottom(id).resizable(false).frame(Frame::NONE).size_range(height..=height);
    let shown = panel.show(ui, |ui| {
        ScrollArea::vertical().id_salt(id).show(ui, |ui| checks::show(ui, &mut workspace.session))
    });
    let needed = shown.inner.content_size.y;
    if needed != wanted {
        ui.data_mut(|data| data.insert_temp(id, needed));
        ui.ctx().request_repaint();
    }
}

fn sections(ui: &mut Ui, workspace: &mut Workspace) -> Option<&'static Command> {
    let session = &mut workspace.session;
    parameters::show(ui, session);
    ui.separator();
    picked::show(ui, session);
    let command = inspector::show(ui, session, workspace.canvas.shows_timings);
    let clicked_problem = problems::show(ui, session);
    ui.separator();
    let clicked_output = outputs::show(ui, workspace);
    if let Some(node) = clicked_output.or(clicked_problem) {
        workspace.go_to_node(node);
    }
    command
}
