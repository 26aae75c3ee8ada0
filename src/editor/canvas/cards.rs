//! What each node shows and where, worked out once for each edit.

use super::layout;
use crate::document::{Node, Value, Wire};
use crate::editor::wiring::Socket;
use crate::engine::Outline;
use crate::node::{InputType, Mode, PortType, Spec};
use eframe::egui::{Pos2, Rect, Vec2, pos2, vec2};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};
use std::sync::Arc;

// These follow from how egui-graph-edit lays a node out; a test holds them against it.
pub const WIDTH: f32 = 200.0;
pub const MARGIN: f32 = 15.0;
pub const TITLE: f32 = 32.0;
pub const ROW: f32 = 22.0;
pub const GAP: f32 = 2.0;
pub const FOOT: f32 = 28.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Edits the spec's input with this index.
    Value(usize),
    /// Only holds a wire.
    Wire,
    /// Holds none yet, and adds to a list.
    Spare,
}

pub struct Row {
    pub label: SmolStr,
    pub role: Role,
    pub socket: Socket,
    /// `None` if it has no port.
    pub takes: Option<Option<PortType>>,
    pub wire: Option<Wire>,
    /// The card and the output that the wire comes from.
    pub source: Option<(usize, usize)>,
}

pub struct Outlet {
    pub name: SmolStr,
    pub carries: Option<PortType>,
    /// The graph's output that it is.
    pub published: Option<SmolStr>,
}

pub struct Card {
    pub name: SmolStr,
    pub kind: SmolStr,
    pub spec: Option<Arc<Spec>>,
    pub bypassed: bool,
    pub rows: Vec<Row>,
    pub outlets: Vec<Outlet>,
    pub at: Pos2,
}

impl Card {
    pub fn size(&self) -> Vec2 {
        vec2(WIDTH, TITLE + ROW * (self.rows.len() + self.outlets.len()) as f32 + FOOT)
    }

    pub fn rect(&self) -> Rect {
        Rect::from_min_size(self.at, self.size())
    }

    pub fn inlet(&self, row: usize) -> Pos2 {
        self.at + vec2(0.0, TITLE + ROW * (row as f32 + 0.5) - GAP)
    }

    pub fn outlet(&self, output: usize) -> Pos2 {
        self.inlet(self.rows.len() + output) + vec2(WIDTH, 0.0)
    }

    pub fn wire(&self, output: usize) -> Wire {
        Wire { node: self.name.clone(), output: (output > 0).then(|| self.outlets[output].name.clone()) }
    }

    pub fn output_of(&self, wire: &Wire) -> usize {
        self.outlets.iter().position(|outlet| Some(&outlet.name) == wire.output.as_ref()).unwrap_or(0)
    }
}

/// The cards of a graph. `automatic` holds the places of nodes that the file gives none, so they stay put.
pub fn deal(outline: &Outline, automatic: &mut FxHashMap<SmolStr, Pos2>) -> Vec<Card> {
    let graph = &outline.graph;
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
    let mut cards: Vec<Card> = graph.nodes().zip(&outline.specs).map(card).collect();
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
    let places = layout::complete(&cards, &known);
    for ((card, place), known) in cards.iter_mut().zip(places).zip(known) {
        card.at = place;
        if known.is_none() {
            automatic.insert(card.name.clone(), place);
        }
    }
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
        });
    };
    for (spec, input) in spec.iter().flat_map(|spec| spec.listed_inputs().map(move |input| (spec, input))) {
        let (value, position) =
            (node.get(&input.name), spec.inputs.iter().position(|other| other.name == input.name));
        let (port, own) = (input.port().map(Some), input.name.clone());
        match input.takes {
            InputType::Shapes { .. } => {
                let wires = value.map(Value::wires).unwrap_or_default();
                // Lists that are taken whole are the ones that usually gather several wires.
                let gathers = matches!(spec.mode, Mode::Once | Mode::Field) && spec.family != "Groups"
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
            _ if input.rare && value.is_none() => {}
            InputType::Vector => {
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
