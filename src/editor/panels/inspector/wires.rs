//! What is wired to the selected node. Each wire can be chosen from a list, with no dragging.

use crate::document::{Node, Value, Wire};
use crate::editor::edits::wiring::{self, Socket};
use crate::editor::session::Session;
use crate::editor::widgets::{self, Fold, Row};
use crate::editor::wording::{wire_name, worded};
use crate::node::{Input, InputType, Spec};
use eframe::egui::*;
use smol_str::SmolStr;

pub fn show(ui: &mut Ui, session: &mut Session, name: &SmolStr, node: Node, spec: &Spec) {
    let is_wired = |input: &&Input| matches!(input.takes, InputType::Shapes { .. } | InputType::Field);
    let inputs: Vec<&Input> = spec.inputs.iter().filter(is_wired).collect();
    let wires = |input: &Input| node.get(&input.name).map(Value::wires).unwrap_or_default();
    if inputs.is_empty() {
        return;
    }
    let used = inputs.iter().filter(|input| !wires(input).is_empty()).count();
    Fold::closed("Wires").summed_up(format!("{used} of {}", inputs.len())).show(ui, |ui| {
        for input in inputs {
            let mut wires: Vec<Option<Wire>> = wires(input).into_iter().map(Some).collect();
            // A list of shapes can always take one more.
            if wires.is_empty() || input.takes != InputType::Field {
                wires.push(None);
            }
            for (index, wire) in wires.into_iter().enumerate() {
                row(
                    ui,
                    session,
                    input,
                    &Socket { node: name.clone(), input: input.name.clone(), index },
                    wire,
                );
            }
        }
    });
}

fn label(wire: &Option<Wire>) -> String {
    wire.as_ref().map_or("Not wired".to_owned(), wire_name)
}

fn row(ui: &mut Ui, session: &mut Session, input: &Input, socket: &Socket, wire: Option<Wire>) {
    let title = worded(&input.name);
    let row = Row::new(ui, if socket.index == 0 { &title } else { "" })
        .explained(&input.name, || input.explained());
    let shown = if wire.is_none() && socket.index > 0 { "Add another".to_owned() } else { label(&wire) };
    let others = session.graph().nodes().map(|(name, _)| name).filter(|name| **name != socket.node);
    let sources = others.flat_map(|node| {
        session
            .outputs_of(node)
            .filter(|(_, output)| input.port() == Some(output.carries))
            .map(|(wire, _)| wire)
    });
    let choices = [None].into_iter().chain(sources.map(Some)).map(|wire| (wire.clone(), label(&wire)));
    let id = Id::new(("wire", &socket.node, &socket.input, socket.index));
    let name = format!("Wire {} of {title}", socket.index + 1);
    match widgets::choice(ui, row.field, id, &name, (&wire, &shown), choices) {
        Some(Some(source)) => wiring::connect(session, &source, socket),
        Some(None) if wire.is_some() => wiring::disconnect(session, socket),
        _ => {}
    }
}
