//! The strip along the foot of the view: what fits the selection, and ways to widen it.

use crate::document::Wire;
use crate::editor::canvas::{Link, suggestions};
use crate::editor::commands::{self, Command, Menu};
use crate::editor::session::Session;
use crate::editor::workspace::Workspace;
use eframe::egui::*;

pub fn show(ui: &Ui, workspace: &mut Workspace) -> Option<&'static Command> {
    let session = &workspace.session;
    let wire =
        session.selected_wire().filter(|_| session.typed.path.is_some() && !workspace.viewport.has_tool())?;
    let map = session.selected_map();
    let fitting = if map.is_some() { Vec::new() } else { suggestions(session, &wire) };
    let possible: Vec<_> =
        commands::in_menu(Menu::Items).filter(|command| command.is_possible(session)).collect();
    if fitting.is_empty() && possible.is_empty() && map.is_none() {
        return None;
    }
    // Steps are taken from the left, so the next one stays where it is.
    let foot = workspace.viewport.projection().rect.right_bottom() - vec2(8.0, 8.0);
    let area = Area::new(Id::new("next steps")).pivot(Align2::RIGHT_BOTTOM).fixed_pos(foot).fade_in(false);
    let mut added = None;
    let mut chosen = None;
    area.show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.horizontal(|ui| {
                if let Some(map) = &map {
                    study(ui, &mut workspace.session, map);
                }
                for (name, addition) in fitting {
                    if ui.button(RichText::new(format!("+ {name}")).strong()).clicked() {
                        added = Some(addition);
                    }
                }
                for command in possible {
                    if ui.button(command.name).on_hover_text(command.tooltip(ui.ctx())).clicked() {
                        chosen = Some(command);
                    }
                }
            })
        })
    });
    if let Some(addition) = added {
        workspace.add(addition, foot, &Link::After(wire));
    }
    chosen
}

fn study(ui: &mut Ui, session: &mut Session, map: &Wire) {
    let context = session.graph().node(&map.node).and_then(|node| node.get("context"));
    if context.is_none_or(|context| context.wires().is_empty()) {
        ui.label("The shapes shade each other. Wire what else casts shade to “context”.");
    }
    let label = match session.output_of(map) {
        Some(name) => format!("Remove the output “{name}”"),
        None => "Show the map".to_owned(),
    };
    if ui.button(label).clicked() {
        session.toggle_output(map);
    }
}
