//! The graph's tab: the canvas, its toolbar, and the popups that it opens.

use super::command_buttons::{self, Clicked};
use crate::editor::building::offers::Addition;
use crate::editor::canvas::{CanvasRequest, PaletteOutcome};
use crate::editor::commands::{self, Command, Menu, named};
use crate::editor::dock::Pane;
use crate::editor::edits::adopting;
use crate::editor::session::Session;
use crate::editor::theme::{Icon, icons};
use crate::editor::widgets::{self, PushButton};
use crate::editor::workspace::Workspace;
use eframe::egui::*;

const ENTER: &Command = named("Enter the group");
const ADD: &Command = named("Add a node…");
const PLACES: [(&Command, Icon); 2] =
    [(named("Graph beside the model"), icons::BESIDE), (named("Graph below the model"), icons::BELOW)];

/// At the right end of the tab bar, from the right.
pub fn toolbar(ui: &mut Ui, workspace: &mut Workspace, is_narrow: bool) -> Clicked {
    let maximise = PushButton::icon(icons::MAXIMISE, "Fill the window with the graph");
    if ui.add(maximise.switched(workspace.preferences.dock.maximised.is_some())).clicked() {
        workspace.dock().toggle_maximised(Pane::Graph);
    }
    if ui.add(PushButton::icon(icons::FRAME, "Fit the graph in its pane")).clicked() {
        workspace.canvas.frame(&[]);
    }
    let clicked = PLACES.into_iter().fold(None, |clicked, (command, icon)| {
        command_buttons::icon(ui, workspace, command, icon).or(clicked)
    });
    let add = PushButton::quiet(if is_narrow { "" } else { "Node" }).with_icon(icons::ADD);
    command_buttons::button(ui, workspace, ADD, add).or(clicked)
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Clicked {
    if !workspace.session.trail().is_empty() {
        let bar = widgets::title_bar(ui);
        breadcrumb(&mut widgets::within(ui, bar), &mut workspace.session);
    }
    match workspace.canvas.show(ui, &mut workspace.session)? {
        CanvasRequest::Palette(at, link) => workspace.open_palette(at, link),
        CanvasRequest::NodeMenu(at) => workspace.node_menu = Some(at),
        CanvasRequest::Enter(node) => {
            workspace.session.selection = vec![node];
            return Some(ENTER);
        }
    }
    None
}

fn breadcrumb(ui: &mut Ui, session: &mut Session) {
    let trail = session.trail().to_vec();
    for (depth, name) in [&session.storage.name().into()].into_iter().chain(&trail).enumerate() {
        if depth > 0 {
            ui.weak("›");
        }
        if depth == trail.len() {
            widgets::strong(ui, name.as_str());
        } else if ui.add(PushButton::quiet(name)).clicked() {
            session.follow(trail[..depth].to_vec());
        }
    }
    if session.typed.path.is_none() {
        ui.weak("This group belongs to a library.");
        if ui.add(PushButton::plain("Copy it into this graph to edit it")).clicked() {
            adopting::adopt_group(session);
        }
    }
}

pub fn palette(ctx: &Context, workspace: &mut Workspace) {
    let Some(mut palette) = workspace.palette.take() else { return };
    match palette.show(ctx) {
        PaletteOutcome::Open => workspace.palette = Some(palette),
        PaletteOutcome::Closed => {}
        PaletteOutcome::Add(addition, at, link) => {
            // Whoever asks for a node by its name wants to see it.
            if matches!(addition, Addition::Node(..)) {
                workspace.dock().show(Pane::Graph);
            }
            workspace.add(addition, at, &link);
        }
        PaletteOutcome::Found(node) => workspace.go_to_node(node),
    }
}

pub fn node_menu(ctx: &Context, workspace: &mut Workspace) -> Clicked {
    let mut at = workspace.node_menu;
    let clicked = widgets::menu_at(ctx, Id::new("node menu"), &mut at, |ui| {
        commands::menu_entries(ui, Menu::Node, workspace)
    });
    workspace.node_menu = at;
    clicked?
}
