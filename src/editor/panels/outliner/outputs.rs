//! The graph's outputs, at the foot of the outliner.

use super::line::Line;
use crate::document::Wire;
use crate::editor::edits::{checks, nodes};
use crate::editor::evaluation::model_tree::BranchKey;
use crate::editor::session::Session;
use crate::editor::theme::icons;
use crate::editor::widgets::{self, EditField, PushButton, Row};
use crate::editor::wording::{figure, wire_name, worded};
use crate::editor::workspace::Workspace;
use crate::node::PortType;
use eframe::egui::*;
use smol_str::SmolStr;

pub fn heading(ui: &mut Ui, session: &Session, is_open: bool) -> Response {
    let line = Line {
        depth: 0,
        icon: icons::OUTPUT,
        label: "Outputs",
        detail: &session.graph().outputs().count().to_string(),
        is_open: Some(is_open),
        is_selected: false,
        is_unseen: false,
    };
    line.show(ui, Id::new("outputs"), "Outputs in the outliner", 1).response
}

pub fn line(ui: &mut Ui, workspace: &mut Workspace, name: &SmolStr, wire: &Wire) -> Response {
    let session = &mut workspace.session;
    let key = BranchKey::of_output(name);
    let carries = session.carried_by(wire);
    let (icon, detail) = match carries {
        Some(PortType::Number) => {
            (icons::NUMBER, session.flow(wire).and_then(|flow| flow.number()).map(figure))
        }
        Some(PortType::Field) => (icons::FIELD, Some("Preview only".to_owned())),
        _ => (icons::SHAPE, session.graph().is_context(name).then(|| "Context".to_owned())),
    };
    let can_hide = session.trail().is_empty() && carries != Some(PortType::Number);
    let is_hidden = can_hide && session.hidden().contains(&key);
    let line = Line {
        depth: 1,
        icon,
        label: &worded(name),
        detail: &detail.unwrap_or_default(),
        is_open: None,
        is_selected: session.picked().is_none() && session.selection.contains(&wire.node),
        is_unseen: is_hidden,
    };
    let spoken = format!("output {name}");
    let mut shown = line.show(ui, Id::new(key), &format!("Output {name}"), 1 + u8::from(can_hide));
    if can_hide && shown.eye(ui, &spoken, is_hidden) {
        session.toggle_hidden(key);
    }
    let more = shown.button(ui, icons::MORE, &format!("Settings of {spoken}"), false);
    if shown.response.secondary_clicked() {
        Popup::open_id(ui.ctx(), Popup::default_response_id(&more));
    }
    widgets::form(&more, |ui| settings(ui, workspace, name, wire));
    shown.response.on_hover_ui(|ui| widgets::explanation(ui, name, ""))
}

fn settings(ui: &mut Ui, workspace: &mut Workspace, name: &SmolStr, wire: &Wire) {
    let session = &mut workspace.session;
    let rect = Row::full(ui, "Name").field;
    let typed = EditField::text(Id::new(("output", name)), "Name of the output", name).typed(ui, rect);
    match typed.as_deref().map(str::trim) {
        Some(new) if session.graph().outputs().any(|(other, _)| other == new) => {
            session.refuse(format!("There is an output called `{new}` already."))
        }
        Some(new) if !new.is_empty() => {
            nodes::rename_output(session, name, new);
            if reveal(session, name) {
                session.toggle_hidden(BranchKey::of_output(new));
            }
        }
        _ => {}
    }
    Row::full(ui, "Comes from").reading(ui, "Comes from", &wire_name(wire));
    if session.trail().is_empty() {
        let mut is_context = session.graph().is_context(name);
        if ui.checkbox(&mut is_context, "Only context").changed() {
            session.edit(|graph| graph.put_output(name, wire, is_context));
        }
        widgets::caption(ui, "Context is seen and casts shade, but is not counted and is not in IFC.");
        if ui.add(PushButton::plain("Check that it stays as it is").with_icon(icons::GOOD)).clicked() {
            checks::pin(session, name);
            ui.close();
        }
    }
    if session.carried_by(wire) == Some(PortType::Field) {
        widgets::caption(ui, "A field is only previewed, and is in no export.");
        if ui.add(PushButton::plain("Make it a solid")).clicked() {
            workspace.mesh_field(wire.clone(), ui.ctx());
            ui.close();
        }
    }
    if ui.add(PushButton::dangerous("Remove the output")).clicked() {
        workspace.session.edit(|graph| graph.remove_output(name));
        reveal(&mut workspace.session, name);
        ui.close();
    }
}

/// Forgets that an output is hidden, and gives whether it was.
fn reveal(session: &mut Session, name: &str) -> bool {
    let key = BranchKey::of_output(name);
    let is_hidden = session.hidden().contains(&key);
    if is_hidden {
        session.toggle_hidden(key);
    }
    is_hidden
}
