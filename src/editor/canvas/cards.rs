//! A card is a node as the canvas shows it: its rows, its ports and where they lie.

use crate::document::Wire;
use crate::editor::session::Socket;
use crate::node::{PortType, Spec};
use eframe::egui::{Pos2, Rect, Vec2, vec2};
use smol_str::SmolStr;
use std::sync::Arc;

// These follow from how egui-graph-edit lays a node out; a test holds them against it.
pub const WIDTH: f32 = 200.0;
pub const MARGIN: f32 = 15.0;
pub const TITLE: f32 = 32.0;
pub const ROW: f32 = 22.0;
pub const GAP: f32 = 2.0;
pub const FOOT: f32 = 28.0;

pub const POINT: Vec2 = vec2(56.0, 20.0);

/// The size of the text in a row.
pub const TEXT: f32 = 13.5;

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
    /// The level stretches by which the wire passes the cards on its way, each by its two ends.
    pub lanes: Vec<[Pos2; 2]>,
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
    /// A `reroute` is drawn as a point on its wire.
    pub fn is_point(&self) -> bool {
        self.kind == "reroute" && self.rows.len() == 1
    }

    pub fn size(&self) -> Vec2 {
        if self.is_point() {
            return POINT;
        }
        vec2(WIDTH, TITLE + ROW * (self.rows.len() + self.outlets.len()) as f32 + FOOT)
    }

    pub fn rect(&self) -> Rect {
        Rect::from_min_size(self.at, self.size())
    }

    pub fn inlet(&self, row: usize) -> Pos2 {
        if self.is_point() {
            return self.rect().left_center();
        }
        self.at + vec2(0.0, TITLE + ROW * (row as f32 + 0.5) - GAP)
    }

    pub fn outlet(&self, output: usize) -> Pos2 {
        self.inlet(self.rows.len() + output) + vec2(self.size().x, 0.0)
    }

    pub fn wire(&self, output: usize) -> Wire {
        Wire { node: self.name.clone(), output: (output > 0).then(|| self.outlets[output].name.clone()) }
    }

    pub fn output_of(&self, wire: &Wire) -> usize {
        self.outlets.iter().position(|outlet| Some(&outlet.name) == wire.output.as_ref()).unwrap_or(0)
    }
}

/// The points that the wire into a row runs through: its start, the ends of each lane, and its end.
pub fn course(cards: &[Card], card: &Card, row: usize) -> Option<Vec<Pos2>> {
    let (source, output) = card.rows[row].source?;
    let lanes = card.rows[row].lanes.iter().flatten().copied();
    Some([cards[source].outlet(output)].into_iter().chain(lanes).chain([card.inlet(row)]).collect())
}
