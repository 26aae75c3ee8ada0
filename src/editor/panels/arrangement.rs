//! Where each panel goes. egui gives room to panels in the order in which they are shown, and Tab follows that too.

use super::outliner::Outliner;
use super::tabs::Tabs;
use super::{graph_pane, inspector, model_column, rail, shortcuts, status, top_bar, welcome};
use crate::editor::commands::Command;
use crate::editor::files::Preferences;
use crate::editor::theme::{self, space};
use crate::editor::viewport::Graphics;
use crate::editor::widgets;
use crate::editor::workspace::Workspace;
use eframe::egui::*;

/// In a narrow window, neither column has more than this share of it.
const MOST_SHARE: f32 = 0.3;

/// What panels keep for themselves between frames. What a command can change is in the [`Workspace`].
#[derive(Default)]
pub struct Panels {
    outliner: Outliner,
    tabs: Tabs,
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

        let frame = Frame::new().fill(theme::panel());
        let bar = frame.inner_margin(vec2(space::SMALL, 0.0));
        let top = Panel::top("top bar").frame(bar).exact_size(space::BAR);
        clicked.extend(top.show(ui, |ui| top_bar::show(ui, workspace)).inner);
        if !workspace.shows_welcome || workspace.session.notice.is_some() {
            let bottom = Panel::bottom("status").frame(bar).exact_size(space::ROW + space::SMALL);
            clicked.extend(bottom.show(ui, |ui| status::show(ui, workspace)).inner);
        }
        if workspace.shows_welcome {
            clicked.extend(
                CentralPanel::no_frame().frame(frame).show(ui, |ui| welcome::show(ui, workspace)).inner,
            );
        } else {
            if workspace.preferences.dock.maximised.is_none() {
                clicked.extend(self.columns(ui, workspace, frame));
                self.outliner.select(workspace);
            }
            clicked.extend(
                CentralPanel::no_frame().show(ui, |ui| self.tabs.show(ui, workspace, graphics)).inner,
            );
        }
        shortcuts::show(ctx, &mut workspace.shows_shortcuts);
        clicked
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.outliner.is_busy()
    }

    fn columns(&mut self, ui: &mut Ui, workspace: &mut Workspace, frame: Frame) -> Option<&'static Command> {
        let widths = Preferences::SIDE_WIDTHS;
        let widths = widths.min..=widths.clamp(MOST_SHARE * ui.available_width());
        let Preferences { outliner_width, side_width, .. } = workspace.preferences;

        let left = Panel::left("model").frame(frame).default_size(outliner_width).size_range(widths.clone());
        let left = left.show(ui, |ui| model_column::show(ui, workspace, &mut self.outliner));
        let rail = Panel::left("rail").frame(frame).resizable(false).exact_size(rail::WIDTH);
        let tool = rail.show(ui, |ui| rail::show(ui, workspace)).inner;
        workspace.preferences.outliner_width = left.response.rect.width();

        // Drawings and options have no selection, and need the room.
        if workspace.preferences.dock.hides_model_and_graph() {
            return left.inner.or(tool);
        }
        let right = Panel::right("inspector").frame(frame).default_size(side_width).size_range(widths);
        let right = right.show(ui, |ui| inspector::show(ui, workspace));
        workspace.preferences.side_width = right.response.rect.width();
        left.inner.or(tool).or(right.inner)
    }
}
