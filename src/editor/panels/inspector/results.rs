//! What the selected node gives.

use super::picked::tag_rows;
use crate::base::words::counted;
use crate::document::Wire;
use crate::editor::commands::{Command, named};
use crate::editor::edits::nodes;
use crate::editor::panels::command_buttons::{self, Clicked};
use crate::editor::session::Session;
use crate::editor::theme::space;
use crate::editor::widgets::{self, Fold, PushButton, Row, Segment};
use crate::editor::wording::{figure, worded};
use crate::editor::workspace::Workspace;
use crate::node::{Output, PortType};
use eframe::egui::*;
use smol_str::SmolStr;

const ITEMS: &Command = named("Table of items");

pub fn show(ui: &mut Ui, workspace: &mut Workspace, name: &SmolStr) -> Clicked {
    let totals = workspace.session.evaluated.node_totals.get(name).copied();
    let fold = Fold::closed("Results")
        .summed_up(totals.map(|totals| counted(totals.items, "item")).unwrap_or_default());
    let clicked = fold.show(ui, |ui| {
        let session = &mut workspace.session;
        let outputs: Vec<(Wire, Output)> =
            session.outputs_of(name).map(|(wire, output)| (wire, output.clone())).collect();
        for (wire, output) in outputs {
            output_row(ui, session, wire, &output);
        }
        let totals = totals?;
        widgets::caption(
            ui,
            format!("{}, {} m³", counted(totals.triangles, "triangle"), figure(totals.volume)),
        );
        if workspace.canvas.shows_timings
            && let Some(report) = session.evaluated.focus().nodes.get(name)
        {
            let work =
                format!("{} in {:.2} ms; {}", report.state, report.time.as_secs_f64() * 1e3, report.routes);
            widgets::caption(ui, work.trim_end_matches([' ', ';']));
        }
        command_buttons::plain(ui, workspace, ITEMS)
    });
    let session = &workspace.session;
    if session.picked().is_none()
        && let Some(first) = session.evaluated.shapes_of(name).and_then(|shapes| shapes.first())
    {
        Fold::closed("Tags").summed_up("of the first item").show(ui, |ui| tag_rows(ui, first.tags.iter()));
    }
    clicked.flatten()
}

fn output_row(ui: &mut Ui, session: &mut Session, wire: Wire, output: &Output) {
    let row = Row::full(ui, &worded(&output.name)).explained(&output.name, || output.help.to_string());
    let is_previewed = session.preview() == Some(&wire);
    let mut switches = vec![
        Segment::new("Output", session.output_of(&wire).is_some())
            .named(format!("Make {} an output", output.name)),
    ];
    if output.carries != PortType::Number {
        switches.push(Segment::new("Preview", is_previewed).named(format!("Preview {}", output.name)));
    }
    match widgets::segments(ui, row.field, Id::new(("result", &output.name)), &switches) {
        Some(0) => nodes::toggle_output(session, &wire),
        Some(_) => session.set_preview((!is_previewed).then_some(wire)),
        None => {}
    }
}

/// A study's map is what it is added for, so its switch is in no fold.
pub fn study(ui: &mut Ui, session: &mut Session) {
    let Some(map) = session.selected_map() else { return };
    ui.add_space(space::SMALL);
    let label = if session.output_of(&map).is_some() { "Hide the map" } else { "Show the map" };
    if ui.add(PushButton::plain(label)).clicked() {
        nodes::toggle_output(session, &map);
    }
    let context = session.graph().node(&map.node).and_then(|node| node.get("context"));
    if context.is_none_or(|context| context.wires().is_empty()) {
        widgets::caption(ui, "The shapes shade each other. Wire what else casts shade to “Context”.");
    }
}
