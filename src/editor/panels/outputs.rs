//! The graph's outputs.

use crate::base::words::rounded;
use crate::editor::edits::{checks, nodes};
use crate::editor::theme;
use crate::editor::widgets::{self, EditField, fitted, heading};
use crate::editor::workspace::Workspace;
use crate::node::PortType;
use eframe::egui::*;
use smol_str::SmolStr;

/// Gives the node that was clicked, to be shown.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Option<SmolStr> {
    let graph = workspace.session.graph().clone();
    let mut clicked = None;
    heading(ui, "Outputs");
    if graph.outputs().next().is_none() {
        ui.weak("Select a node and press O to show and export it.");
    }
    for (name, wire) in graph.outputs() {
        let session = &mut workspace.session;
        let (id, mut rect) = ui.allocate_space(vec2(ui.available_width(), 20.0));
        if widgets::end_button(ui, &mut rect, "🗙", &format!("Remove the output {name}")).clicked() {
            session.edit(|graph| graph.remove_output(name));
        }
        if session.trail().is_empty()
            && widgets::end_button(ui, &mut rect, "📌", &format!("Pin the result of {name} as a check"))
                .clicked()
        {
            checks::pin(session, name);
        }
        let is_context = graph.is_context(name);
        let (icon, action) = if is_context {
            ("○", format!("{name} is context: seen, but not counted or in IFC. Make it part of the project"))
        } else {
            ("⏺", format!("Make {name} context: seen, but not counted or in IFC"))
        };
        if session.trail().is_empty() && widgets::end_button(ui, &mut rect, icon, &action).clicked() {
            session.edit(|graph| graph.put_output(name, &wire, !is_context));
        }
        let (own, source) = rect.split_left_right_at_fraction(0.5);
        match EditField::text(Id::new(("output", name)), &format!("output {name}"), name)
            .typed(ui, own)
            .as_deref()
            .map(str::trim)
        {
            Some(new) if graph.outputs().any(|(other, _)| other == new) => {
                session.refuse(format!("There is an output called `{new}` already."))
            }
            Some(new) if !new.is_empty() => nodes::rename_output(session, name, new),
            _ => {}
        }
        let outputs = session.evaluated.report.outputs.iter().filter(|_| session.trail().is_empty());
        let number =
            outputs.filter(|output| output.0 == *name).find_map(|output| output.1.as_ref()?.number());
        let (text, colour) = match number {
            Some(number) => (format!("= {}", rounded(number, 3)), theme::text()),
            None => (format!("from {wire}"), theme::faint()),
        };
        fitted(
            ui.painter(),
            source.shrink2(vec2(6.0, 0.0)),
            Align::Min,
            text,
            FontId::proportional(12.5),
            colour,
        );
        if ui.interact(source, id, Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand).clicked() {
            clicked = Some(wire.node.clone());
        }
        if session.carried_by(&wire) == Some(PortType::Field) {
            ui.weak("A field is only previewed, and is in no export.");
            if ui.button("Make it a solid with voxel_mesh").clicked() {
                workspace.mesh_field(wire, ui.ctx());
            }
        }
    }
    clicked
}
