//! The cards of a graph, worked out once for each edit.

use super::cards::{Card, Outlet, Role, Route, Row};
use super::{layout, routing};
use crate::document::{BUNDLED, Node, Note, Value, Wire};
use crate::editor::edits::wiring::Socket;
use crate::engine::TypedGraph;
use crate::node::{Input, InputType, Job, Mode, Spec};
use eframe::egui::{Pos2, pos2};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};
use std::sync::Arc;

/// The cards of a graph. `automatic` holds the places of nodes that the file gives none, so they stay put.
pub fn cards_of(typed: &TypedGraph, automatic: &mut FxHashMap<SmolStr, Pos2>) -> Vec<Card> {
    let graph = &typed.graph;
    let card = |((name, node), spec): ((&SmolStr, Node), &Option<Arc<Spec>>)| {
        let outlet = |name: &SmolStr, carries| Outlet { name: name.clone(), carries, published: None };
        Card {
            name: name.clone(),
            kind: spec.as_ref().map_or_else(|| node.kind().into(), |spec| spec.kind.clone()),
            spec: spec.clone(),
            bypassed: node.is_bypassed(),
            rows: rows(name, node, spec.as_deref()),
            outlets: match spec {
                Some(spec) => {
                    spec.outputs.iter().map(|output| outlet(&output.name, Some(output.carries))).collect()
                }
                None => vec![outlet(&"output".into(), None)],
            },
            at: Pos2::ZERO,
        }
    };
    let mut cards: Vec<Card> = graph.nodes().zip(&typed.specs).map(card).collect();
    let source = |cards: &[Card], wire: &Wire| {
        graph.node_index(&wire.node).map(|card| (card, cards[card].output_of(wire)))
    };
    for card in 0..cards.len() {
        for row in 0..cards[card].rows.len() {
            cards[card].rows[row].source =
                cards[card].rows[row].wire.as_ref().and_then(|wire| source(&cards, wire));
        }
    }
    for (name, wire) in graph.outputs() {
        if let Some((card, output)) = source(&cards, &wire) {
            cards[card].outlets[output].published = Some(name.clone());
        }
    }

    let given = |card: &Card| {
        graph
            .position(&card.name)
            .map(|place| place.map(|along| along.clamp(-1e6, 1e6) as f32))
            .map(|[x, y]| pos2(x, y))
    };
    let known: Vec<Option<Pos2>> =
        cards.iter().map(|card| given(card).or_else(|| automatic.get(&card.name).copied())).collect();
    let members = |note: Note| note.around.iter().filter_map(|node| graph.node_index(node)).collect();
    let frames: Vec<Vec<usize>> =
        graph.notes().map(members).filter(|frame: &Vec<usize>| !frame.is_empty()).collect();
    let places = layout::complete(&cards, &known, &frames);
    automatic.retain(|name, _| graph.node(name).is_some());
    for ((card, place), known) in cards.iter_mut().zip(places).zip(known) {
        card.at = place;
        if known.is_none() {
            automatic.insert(card.name.clone(), place);
        }
    }
    routing::route(&mut cards);
    cards
}

fn rows(name: &SmolStr, node: Node, spec: Option<&Spec>) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut add = |input: &SmolStr, index, label, role, takes, wire| {
        rows.push(Row {
            label,
            role,
            socket: Socket { node: name.clone(), input: input.clone(), index },
            takes,
            wire,
            source: None,
            route: Route::Over,
        });
    };
    for (spec, input) in spec.iter().flat_map(|spec| spec.listed_inputs().map(move |input| (spec, input))) {
        let value = node.get(&input.name);
        let position = spec.inputs.iter().position(|other| other.name == input.name);
        let port = input.port().map(Some);
        let own = input.name.clone();
        match input.takes {
            InputType::Shapes { .. } => {
                let wires = value.map(Value::wires).unwrap_or_default();
                // Lists that are taken whole are the ones that usually gather several wires.
                let gathers = matches!(spec.mode, Mode::Once | Mode::Field)
                    && spec.family != "Groups"
                    && spec.role.job != Job::Reroutes
                    || spec.mode == Mode::Each && position != spec.first_shapes();
                let count = wires.len();
                for (index, wire) in wires.into_iter().enumerate() {
                    add(&own, index, own.clone(), Role::Wire, port, Some(wire));
                }
                if count == 0 || count > 1 || gathers {
                    add(
                        &own,
                        count,
                        if count == 0 { own.clone() } else { "+".into() },
                        Role::Spare,
                        port,
                        None,
                    );
                }
            }
            _ if value.is_none()
                && (input.rare || spec.is_idle(input, node) || is_minor(spec, input, node)) => {}
            InputType::Vector | InputType::Formulas(_) => {
                add(&own, 0, own.clone(), Role::Value(position.unwrap_or(0)), None, None);
                for (index, wire) in value
                    .into_iter()
                    .flat_map(Value::parts)
                    .map(Wire::of)
                    .enumerate()
                    .filter(|part| part.1.is_some())
                {
                    add(
                        &own,
                        index,
                        format_smolstr!("{own} {}", ["x", "y", "z"][index % 3]),
                        Role::Wire,
                        port,
                        wire,
                    );
                }
            }
            _ => {
                add(&own, 0, own.clone(), Role::Value(position.unwrap_or(0)), port, value.and_then(Wire::of))
            }
        }
    }
    // Wires into inputs that are not known still show, so that the graph can be read and mended.
    for (field, value) in
        node.fields().filter(|(field, _)| spec.is_none_or(|spec| spec.input(field).is_none()))
    {
        for (index, wire) in value.wires().into_iter().enumerate() {
            add(field, index, field.clone(), Role::Wire, Some(None), Some(wire));
        }
    }
    rows
}

/// A bundled group lists its parameters in the order of their use, and the later ones are left to the inspector.
fn is_minor(spec: &Spec, input: &Input, node: Node) -> bool {
    const SHOWN: usize = 3;
    let mut parameters = spec.inputs.iter().filter(|input| !matches!(input.takes, InputType::Shapes { .. }));
    node.get("file") == Some(&BUNDLED.into())
        && parameters.position(|other| other.name == input.name) >= Some(SHOWN)
}
