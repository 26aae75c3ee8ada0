//! The column on the left, which is about the whole model. Nothing in it moves when the selection changes.

use super::command_buttons::Clicked;
use super::outliner::Outliner;
use super::{checks, parameters};
use crate::editor::theme::space;
use crate::editor::widgets::{self, Landmark};
use crate::editor::workspace::Workspace;
use eframe::egui::*;

/// The most that the checks have of the column, and that the parameters have of what is then left.
const CHECKS_SHARE: f32 = 0.3;
const PARAMETERS_SHARE: f32 = 0.55;

pub fn show(ui: &mut Ui, workspace: &mut Workspace, outliner: &mut Outliner) -> Clicked {
    let whole = ui.max_rect();
    let session = &workspace.session;
    let checks_height = checks::height(ui.ctx(), session).min(CHECKS_SHARE * whole.height());
    let (rest, checks) = whole.split_top_bottom_at_y((whole.bottom() - checks_height).round());
    let parameters_height = parameters::height(ui.ctx(), session).min(PARAMETERS_SHARE * rest.height());
    let (top, parameters) = rest.split_top_bottom_at_y((rest.bottom() - parameters_height).round());

    Landmark::Outliner.mark(ui.ctx());
    let clicked = outliner.show(&mut widgets::zone(ui, "outliner", top), workspace);
    parameters::show(&mut widgets::zone(ui, "parameters", parameters), &mut workspace.session);
    if checks_height >= space::BAR {
        checks::show(&mut widgets::zone(ui, "checks", checks), &mut workspace.session);
    }
    ui.take_available_space();
    clicked
}
