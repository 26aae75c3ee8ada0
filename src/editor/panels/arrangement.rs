//! Where each panel goes. egui gives room to panels in the order in which they are shown.

use super::changes::ChangesWindow;
use super::drawings::DrawingsWindow;
use super::options::OptionsWindow;
use super::schedule::ScheduleWindow;
use super::{graph_pane, items, shortcuts, side, status, view_pane};
use crate::editor::commands::{self, Command};
use crate::editor::viewport::Graphics;
use crate::editor::widgets;
use crate::editor::workspace::{Pane, Workspace};
use eframe::egui::*;

/// What panels keep for themselves between frames. What a command can change is in the [`Workspace`].
#[derive(Default)]
pub struct Panels {
    changes: ChangesWindow,
    drawings: DrawingsWindow,
    options: OptionsWindow,
    schedule: ScheduleWindow,
    /// What the view and the graph had between them in the last frame.
    height: f32,
}

impl Panels {
    /// Gives the commands that were clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        graphics: &mut dyn Graphics,
    ) -> Vec<&'static Command> {
        let ctx = &ui.ctx().clone();
        let mut clicked = Vec::new();
        // The palette comes first, to take its keys before any field does.
        graph_pane::palette(ctx, workspace);
        clicked.extend(graph_pane::node_menu(ctx, workspace));
        let session = &workspace.session;
        widgets::offer_names(ctx, session.names_for(&session.selected().unwrap_or_default()));

        clicked.extend(Panel::top("menus").show(ui, |ui| commands::menu_bar(ui, workspace)).inner);
        Panel::bottom("status").show(ui, |ui| status::show(ui, &workspace.session));
        clicked.extend(side::show(ui, workspace));
        let is_resized = std::mem::replace(&mut self.height, ui.available_height()) != ui.available_height();
        clicked.extend(panes(ui, workspace, graphics, is_resized));

        self.changes.show(ctx, workspace);
        self.drawings.show(ctx, workspace);
        self.options.show(ctx, workspace);
        self.schedule.show(ctx, workspace);
        items::show(ctx, &mut workspace.shows_items, &workspace.session);
        shortcuts::show(ctx, &mut workspace.shows_shortcuts);
        clicked
    }
}

fn panes(
    ui: &mut Ui,
    workspace: &mut Workspace,
    graphics: &mut dyn Graphics,
    is_resized: bool,
) -> Option<&'static Command> {
    let background = Frame::new().fill(ui.visuals().panel_fill);
    let mut clicked = None;
    match workspace.maximised {
        Some(Pane::Graph) => {
            return CentralPanel::no_frame()
                .frame(background)
                .show(ui, |ui| graph_pane::show(ui, workspace))
                .inner;
        }
        Some(Pane::View) => {}
        None => {
            let height = ui.available_height();
            let limits = Rangef::new(120.0, (height - 100.0).max(120.0));
            let share = limits.clamp(height * workspace.preferences.graph_share);
            // A panel keeps its height by itself, which would leave the view to bear all of a change.
            let shown = Panel::bottom("graph")
                .resizable(true)
                .default_size(share)
                .size_range(if is_resized { Rangef::point(share) } else { limits })
                .frame(background)
                .show(ui, |ui| graph_pane::show(ui, workspace));
            workspace.preferences.graph_share = shown.response.rect.height() / height;
            clicked = shown.inner;
        }
    }
    CentralPanel::no_frame().show(ui, |ui| view_pane::show(ui, workspace, graphics)).inner.or(clicked)
}
