//! The lower pane: the canvas under its breadcrumb, and the popups that it opens.

use crate::editor::canvas::{CanvasRequest, PaletteOutcome};
use crate::editor::commands::{self, Command, Menu, named};
use crate::editor::edits::adopting;
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use eframe::egui::*;
use smol_str::SmolStr;

const ENTER: &Command = named("Enter the group");

pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Option<&'static Command> {
    let bar = Frame::new().inner_margin(Margin::symmetric(6, 3));
    bar.show(ui, |ui| ui.horizontal(|ui| breadcrumb(ui, &mut workspace.session)));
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
        if ui.add(Button::selectable(depth > 0 && depth == trail.len(), SmolStr::as_str(name))).clicked()
            && depth < trail.len()
        {
            session.follow(trail[..depth].to_vec());
        }
    }
    if session.typed.path.is_none() {
        ui.colored_label(theme::accent(), "This group belongs to a library.");
        if ui.button("Copy it into this graph to edit it").clicked() {
            adopting::adopt_group(session);
        }
    }
}

pub fn palette(ctx: &Context, workspace: &mut Workspace) {
    let Some(mut palette) = workspace.palette.take() else { return };
    match palette.show(ctx) {
        PaletteOutcome::Open => workspace.palette = Some(palette),
        PaletteOutcome::Closed => {}
        PaletteOutcome::Add(addition, at, link) => workspace.add(addition, at, &link),
        PaletteOutcome::Found(node) => workspace.go_to_node(node),
    }
}

pub fn node_menu(ctx: &Context, workspace: &mut Workspace) -> Option<&'static Command> {
    let at = workspace.node_menu?;
    let mut is_open = true;
    let shown = Popup::new(Id::new("node menu"), ctx.clone(), at, LayerId::background())
        .kind(PopupKind::Menu)
        .open_bool(&mut is_open)
        .style(containers::menu::menu_style)
        .layout(Layout::top_down_justified(Align::Min))
        .show(|ui| commands::menu_entries(ui, Menu::Node, &workspace.session));
    workspace.node_menu = is_open.then_some(at);
    shown?.inner
}
