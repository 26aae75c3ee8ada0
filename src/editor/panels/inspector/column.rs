//! The order of the inspector's sections.

use super::{briefs, node, picked, problems, sizes, title};
use crate::editor::commands::{self, Command, Menu, named};
use crate::editor::panels::command_buttons::{self, Clicked};
use crate::editor::panels::next_steps::NextSteps;
use crate::editor::panels::swatches;
use crate::editor::theme::space;
use crate::editor::widgets::{self, Fold, Landmark};
use crate::editor::wording::worded;
use crate::editor::workspace::Workspace;
use eframe::egui::*;

/// These stand in the title, or only in the menus.
const NO_BUTTONS: [&Command; 3] = [named("Remove"), named("Make a filter"), named("Name the room")];
const FOR_SEVERAL_NODES: [&Command; 4] =
    [named("Make a group"), named("Run this for each…"), named("Duplicate"), named("Delete")];

pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Clicked {
    let whole = ui.max_rect();
    let next_steps = NextSteps::of(workspace);
    let (top, foot) = whole.split_top_bottom_at_y(whole.bottom() - next_steps.height());

    Landmark::Inspector.mark(ui.ctx());
    let mut zone = widgets::zone(ui, "inspector", top);
    let removal = title::show(&mut zone, workspace);
    // Each selection is read from its top.
    let subject = (workspace.session.selection.clone(), workspace.session.picked().is_some());
    let clicked = widgets::scrolling(&mut zone, subject, |ui| sections(ui, workspace));
    if foot.height() > 0.0 {
        next_steps.show(&mut widgets::zone(ui, "next steps", foot), workspace);
    }
    ui.take_available_space();
    clicked.or(removal)
}

fn sections(ui: &mut Ui, workspace: &mut Workspace) -> Clicked {
    if let Some(brush) = workspace.viewport.brush() {
        widgets::heading(ui, "Material");
        if let Some(swatch) = swatches::show(ui, |swatch| swatch.name == brush.name) {
            workspace.viewport.take_brush(swatch);
        }
        return None;
    }
    match (workspace.session.picked().cloned(), workspace.session.selected()) {
        (Some(picked), maker) => {
            briefs::of_picked(ui, &mut workspace.session);
            sizes::of_picked(ui, &mut workspace.session, &picked);
            let widening = picked::widenings(ui, &workspace.session);
            picked::materials(ui, &mut workspace.session);
            let action = actions(ui, workspace);
            problems::show(ui, workspace);
            ui.separator();
            picked::tags(ui, &picked);
            let in_node = maker.and_then(|maker| {
                Fold::closed("Node").summed_up(worded(&maker)).show(ui, |ui| {
                    node::inputs(ui, &mut workspace.session, &maker).or(node::folds(ui, workspace, &maker))
                })?
            });
            widening.or(action).or(in_node)
        }
        (None, Some(name)) => {
            widgets::heading(ui, "Inputs");
            let picture = node::inputs(ui, &mut workspace.session, &name);
            let action = actions(ui, workspace);
            problems::show(ui, workspace);
            ui.separator();
            picture.or(action).or(node::folds(ui, workspace, &name))
        }
        (None, None) if workspace.session.selection.is_empty() => {
            problems::show(ui, workspace);
            sizes::of_model(ui, &workspace.session);
            None
        }
        (None, None) => {
            let clicked = buttons(ui, workspace, FOR_SEVERAL_NODES.to_vec());
            problems::show(ui, workspace);
            clicked
        }
    }
}

fn actions(ui: &mut Ui, workspace: &Workspace) -> Clicked {
    let has_button = |command: &&Command| NO_BUTTONS.iter().all(|other| other.name != command.name);
    let possible = commands::in_menu(Menu::Items).filter(|command| command.is_possible(&workspace.session));
    buttons(ui, workspace, possible.filter(has_button).collect())
}

fn buttons(ui: &mut Ui, workspace: &Workspace, commands: Vec<&'static Command>) -> Clicked {
    if commands.is_empty() {
        return None;
    }
    ui.add_space(space::MEDIUM);
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = space::SMALL;
        commands
            .into_iter()
            .fold(None, |clicked, command| command_buttons::plain(ui, workspace, command).or(clicked))
    });
    row.inner
}
