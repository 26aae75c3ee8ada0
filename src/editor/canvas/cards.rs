//! A card is a node as the canvas shows it: its rows, its ports and where they lie.

use crate::document::Wire;
use crate::editor::edits::wiring::Socket;
use crate::node::{Job, PortType, Spec};
use eframe::egui::epaint::CubicBezierShape;
use eframe::egui::{Color32, Pos2, Rect, Stroke, Vec2, vec2};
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
    pub route: Route,
}

/// How a wire gets past the cards in its way.
#[derive(Clone, Default)]
pub enum Route {
    /// By these level stretches, each given by its two ends, with curves between them.
    Lanes(Vec<[Pos2; 2]>),
    /// By straight lines through these corners.
    Detour(Vec<Pos2>),
    /// No way round has been found, so it is drawn over them.
    #[default]
    Over,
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
        self.spec.as_ref().is_some_and(|spec| spec.role.job == Job::Reroutes) && self.rows.len() == 1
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

/// The control points of a curved stretch of wire.
pub fn curve([from, to]: [Pos2; 2]) -> [Pos2; 4] {
    let reach = vec2(((to.x - from.x).abs() / 2.0).clamp(30.0, 150.0), 0.0);
    [from, from + reach, to - reach, to]
}

impl Route {
    /// Points along a wire between two ends, near enough together to be joined by straight lines.
    pub fn line(&self, [from, to]: [Pos2; 2]) -> Vec<Pos2> {
        const PIECES: u8 = 16;
        const CORNER: f32 = 8.0;
        let curved = |ends: &[Pos2; 2]| {
            let curve =
                CubicBezierShape::from_points_stroke(curve(*ends), false, Color32::TRANSPARENT, Stroke::NONE);
            (0..=PIECES).map(move |step| curve.sample(f32::from(step) / f32::from(PIECES)))
        };
        let through = |between: &[Pos2]| [&[from], between, &[to]].concat();
        match self {
            Self::Over => curved(&[from, to]).collect(),
            Self::Lanes(lanes) => {
                through(lanes.as_flattened()).as_chunks().0.iter().flat_map(curved).collect()
            }
            Self::Detour(corners) => {
                let toward = |corner: Pos2, other: Pos2| {
                    corner + (other - corner).normalized() * CORNER.min(corner.distance(other) / 2.0)
                };
                let cut =
                    |&[before, corner, after]: &[Pos2; 3]| [toward(corner, before), toward(corner, after)];
                through(&Vec::from_iter(through(corners).array_windows().flat_map(cut)))
            }
        }
    }
}

/// The ends of the wire into a row.
pub fn ends(cards: &[Card], card: &Card, row: usize) -> Option<[Pos2; 2]> {
    let (source, output) = card.rows[row].source?;
    Some([cards[source].outlet(output), card.inlet(row)])
}

/// The line of that wire.
pub fn course(cards: &[Card], card: &Card, row: usize) -> Option<Vec<Pos2>> {
    Some(card.rows[row].route.line(ends(cards, card, row)?))
}
