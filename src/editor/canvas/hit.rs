//! What lies under the pointer. It goes by the cards' geometry, so it is the same at every zoom.

use super::cards::{self, ROW, Role, Route, Row, WIDTH};
use super::state::Canvas;
use crate::document::Wire;
use crate::editor::edits::wiring;
use crate::editor::edits::wiring::Socket;
use crate::editor::session::Session;
use eframe::egui::*;
use smol_str::SmolStr;

#[derive(Clone, Copy, PartialEq)]
pub enum Hit {
    Inlet(usize, usize),
    Outlet(usize, usize),
    Card(usize),
    Nothing,
}

impl Canvas {
    pub(super) fn hit(&self, pointer: Pos2) -> Hit {
        let place = self.view.to_canvas(pointer);
        let reach = (7.0 / self.view.zoom).clamp(11.0, 22.0);
        for (index, card) in
            self.cards.iter().enumerate().rev().filter(|(_, card)| card.rect().expand(reach).contains(place))
        {
            let inlets = (0..card.rows.len())
                .filter(|&row| card.rows[row].takes.is_some())
                .map(|row| (card.inlet(row), Hit::Inlet(index, row)));
            let ports = inlets.chain(
                (0..card.outlets.len()).map(|output| (card.outlet(output), Hit::Outlet(index, output))),
            );
            let nearest =
                ports.map(|(port, hit)| (port.distance(place), hit)).min_by(|a, b| a.0.total_cmp(&b.0));
            match nearest {
                Some((distance, hit)) if distance < reach && self.view.zoom >= 0.25 => return hit,
                _ if card.rect().contains(place) => return Hit::Card(index),
                _ => {}
            }
        }
        Hit::Nothing
    }

    /// The socket for a wire that is dropped here. On a card's body, that is the row under the pointer if it
    /// has a port or is a vector, and else the first free one that fits.
    pub(super) fn socket_at(
        &self,
        pointer: Pos2,
        wire: &Wire,
        session: &Session,
        adding: bool,
    ) -> Option<Socket> {
        let (card, row) = match self.hit(pointer) {
            Hit::Inlet(card, row) => (&self.cards[card], row),
            Hit::Card(card) | Hit::Outlet(card, _) if self.cards[card].name != wire.node => {
                let card = &self.cards[card];
                let place = self.view.to_canvas(pointer);
                let under =
                    (0..card.rows.len()).find(|&row| (card.inlet(row).y - place.y).abs() <= ROW / 2.0);
                if let Some(row) = under.map(|row| &card.rows[row]).filter(|row| row.takes.is_none()) {
                    let index = (((place.x - card.at.x) / WIDTH - 0.35) / 0.19).clamp(0.0, 2.0) as usize;
                    let socket = Socket { index, ..row.socket.clone() };
                    if wiring::may_connect(session, wire, &socket).is_ok() {
                        return Some(socket);
                    }
                }
                let fits = |row: &usize| card.rows[*row].takes == Some(session.carried_by(wire));
                let free = (0..card.rows.len()).filter(fits).min_by_key(|&row| card.rows[row].wire.is_some());
                (card, under.filter(fits).or(free).or((!card.rows.is_empty()).then_some(0))?)
            }
            _ => return None,
        };
        let socket = card.rows[row].socket.clone();
        Some(
            if adding
                && card.rows[row].role == Role::Wire
                && session.carried_by(wire) == Some(crate::node::PortType::Shapes)
            {
                Socket { index: usize::MAX, ..socket }
            } else {
                socket
            },
        )
    }

    /// A wire that passes under a card and could run through it: its row, the card's socket, and its course.
    pub(super) fn wire_under(&self, name: &SmolStr, session: &Session) -> Option<(&Row, Socket, Vec<Pos2>)> {
        let rect = self.card(session, name)?.rect();
        let is_used = self
            .cards
            .iter()
            .flat_map(|card| &card.rows)
            .any(|row| row.wire.as_ref().is_some_and(|wire| wire.node == *name));
        let crossing = self.wires_across(rect).filter(|_| !is_used);
        let fitting = crossing.filter_map(|(gap, row, ends)| {
            Some((gap, row, wiring::inlet_for_splice(session, name, row.wire.as_ref()?)?, ends))
        });
        let (_, row, inlet, course) = fitting.min_by_key(|found| found.0)?;
        Some((row, inlet, course))
    }

    /// The row that the wire under the pointer leads to.
    pub(super) fn wire_at(&self, pointer: Pos2) -> Option<&Row> {
        let around =
            Rect::from_center_size(self.view.to_canvas(pointer), Vec2::splat(14.0) / self.view.scale());
        self.wires_across(around).min_by_key(|found| found.0).map(|(_, row, _)| row)
    }

    /// The wires that cross a rectangle: how far each is from its centre, its row, and its course.
    fn wires_across(&self, rect: Rect) -> impl Iterator<Item = (u32, &Row, Vec<Pos2>)> {
        let rows = self.cards.iter().flat_map(|card| (0..card.rows.len()).map(move |index| (card, index)));
        rows.filter_map(move |(card, index)| {
            let course = cards::course(&self.cards, card, index)?;
            // A wire goes round a card that is dragged onto it, so where it would run otherwise counts too.
            let direct = cards::ends(&self.cards, card, index)
                .filter(|_| rect.width() >= WIDTH)
                .map(|ends| Route::Over.line(ends));
            let gap = direct.iter().chain([&course]).filter_map(|line| gap(line, rect)).min()?;
            Some((gap, &card.rows[index], course))
        })
    }
}

/// How near a line comes to the centre of a rectangle, if it enters that.
fn gap(line: &[Pos2], rect: Rect) -> Option<u32> {
    let nearest = |&[from, to]: &[Pos2; 2]| {
        from.lerp(to, ((rect.center() - from).dot(to - from) / (to - from).length_sq()).clamp(0.0, 1.0))
    };
    line.array_windows()
        .map(nearest)
        .filter(|point| rect.contains(*point))
        .map(|point| point.distance(rect.center()) as u32)
        .min()
}
