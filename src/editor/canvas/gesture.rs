//! What the pointer does on the canvas. It goes by the cards' geometry, so it is the same at every zoom.

use super::{Canvas, Request, paint};
use crate::document::Wire;
use crate::editor::theme;
use crate::editor::wiring::Socket;
use crate::editor::{palette::Link, session::Session};
use eframe::egui::*;
use smol_str::SmolStr;

#[derive(Default)]
pub enum Gesture {
    #[default]
    None,
    Pan,
    /// From a place on the canvas, adding to these nodes.
    Select(Pos2, Vec<SmolStr>),
    /// From a place on the canvas, with where each node stood.
    Move(Pos2, Vec<(SmolStr, Pos2)>),
    /// A wire that looks for a socket; it may have been pulled out of one.
    FromOutput(Wire, Option<Socket>),
    FromInput(Socket),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Hit {
    Inlet(usize, usize),
    Outlet(usize, usize),
    Card(usize),
    Nothing,
}

impl Canvas {
    pub(super) fn hit(&self, pointer: Pos2) -> Hit {
        let (place, reach) = (self.view.to_canvas(pointer), (7.0 / self.view.zoom).clamp(11.0, 22.0));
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
    fn socket_at(&self, pointer: Pos2, wire: &Wire, session: &Session, adding: bool) -> Option<Socket> {
        let (card, row) = match self.hit(pointer) {
            Hit::Inlet(card, row) => (&self.cards[card], row),
            Hit::Card(card) | Hit::Outlet(card, _) if self.cards[card].name != wire.node => {
                let (card, place) = (&self.cards[card], self.view.to_canvas(pointer));
                let under = (0..card.rows.len())
                    .find(|&row| (card.inlet(row).y - place.y).abs() <= super::cards::ROW / 2.0);
                if let Some(row) = under.map(|row| &card.rows[row]).filter(|row| row.takes.is_none()) {
                    let index = (((place.x - card.at.x) / super::cards::WIDTH - 0.35) / 0.19).clamp(0.0, 2.0)
                        as usize;
                    let socket = Socket { index, ..row.socket.clone() };
                    if session.may_connect(wire, &socket).is_ok() {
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
                && card.rows[row].role == super::cards::Role::Wire
                && session.carried_by(wire) == Some(crate::node::PortType::Shapes)
            {
                Socket { index: usize::MAX, ..socket }
            } else {
                socket
            },
        )
    }

    /// A wire that passes under a card and could run through it: its row, the card's socket, and its ends on screen.
    fn wire_under(
        &self,
        name: &SmolStr,
        session: &Session,
    ) -> Option<(&super::cards::Row, Socket, [Pos2; 2])> {
        let rect = self.card(session, name)?.rect();
        let rows = self
            .cards
            .iter()
            .flat_map(|card| card.rows.iter().enumerate().map(move |(index, row)| (card, index, row)));
        let wires = rows.filter_map(|(card, index, row)| {
            row.source.map(|(source, output)| (row, [self.cards[source].outlet(output), card.inlet(index)]))
        });
        let is_used = wires.clone().any(|(row, _)| row.wire.as_ref().is_some_and(|wire| wire.node == *name));
        let gap = |ends: [Pos2; 2]| {
            let curve = epaint::CubicBezierShape::from_points_stroke(
                paint::curve(ends, 1.0),
                false,
                Color32::TRANSPARENT,
                Stroke::NONE,
            );
            (0..=32u8)
                .map(|step| curve.sample(f32::from(step) / 32.0))
                .filter(|point| rect.contains(*point))
                .map(|point| point.distance(rect.center()) as u32)
                .min()
        };
        let crossing =
            wires.filter(|(_, ends)| !is_used && Rect::from_points(ends).expand(80.0).intersects(rect));
        let fitting = crossing.filter_map(|(row, ends)| {
            Some((gap(ends)?, row, session.inlet_for_splice(name, row.wire.as_ref()?)?, ends))
        });
        fitting
            .min_by_key(|found| found.0)
            .map(|(_, row, inlet, ends)| (row, inlet, ends.map(|end| self.view.to_screen(end))))
    }

    pub(super) fn begin(&mut self, pointer: Pos2, session: &mut Session, modifiers: Modifiers) {
        let (place, adding) = (self.view.to_canvas(pointer), modifiers.shift || modifiers.command);
        self.gesture = match self.hit(pointer) {
            Hit::Outlet(card, output) => Gesture::FromOutput(self.cards[card].wire(output), None),
            Hit::Inlet(card, row) => match &self.cards[card].rows[row] {
                super::cards::Row { wire: Some(wire), socket, .. } => {
                    Gesture::FromOutput(wire.clone(), Some(socket.clone()))
                }
                row => Gesture::FromInput(row.socket.clone()),
            },
            Hit::Card(card) => {
                let name = self.cards[card].name.clone();
                match (session.selection.contains(&name), adding) {
                    (true, true) => session.selection.retain(|selected| *selected != name),
                    (false, true) => session.selection.push(name),
                    (false, false) => session.selection = vec![name],
                    (true, false) => {}
                }
                let selected = self.cards.iter().filter(|card| session.selection.contains(&card.name));
                Gesture::Move(place, selected.map(|card| (card.name.clone(), card.at)).collect())
            }
            Hit::Nothing if modifiers.alt => Gesture::Pan,
            Hit::Nothing => {
                Gesture::Select(place, if adding { session.selection.clone() } else { Vec::new() })
            }
        };
    }

    /// Carries the gesture on, and ends it when the button is up.
    pub(super) fn proceed(&mut self, ui: &Ui, pointer: Pos2, session: &mut Session) -> Option<Request> {
        let (is_down, is_click, modifiers) = ui.input(|input| {
            (
                input.pointer.any_down(),
                input.pointer.any_click() || input.pointer.could_any_button_be_click(),
                input.modifiers,
            )
        });
        let (place, painter, mut request) = (self.view.to_canvas(pointer), ui.painter(), None);
        match &self.gesture {
            Gesture::None => {}
            Gesture::Pan => self.view.pan += ui.input(|input| input.pointer.delta()),
            Gesture::Select(start, kept) => {
                let area = Rect::from_two_pos(*start, place);
                let caught = self
                    .cards
                    .iter()
                    .filter(|card| card.rect().intersects(area) && !kept.contains(&card.name));
                session.selection =
                    kept.iter().cloned().chain(caught.map(|card| card.name.clone())).collect();
                painter.rect(
                    self.view.rect_to_screen(area),
                    0.0,
                    theme::accent().gamma_multiply(0.08),
                    Stroke::new(1.0, theme::accent()),
                    StrokeKind::Inside,
                );
            }
            Gesture::Move(..) if is_click => {
                if let (Hit::Card(card), false) =
                    (self.hit(pointer), is_down || modifiers.shift || modifiers.command)
                {
                    session.selection = vec![self.cards[card].name.clone()];
                }
            }
            Gesture::Move(start, nodes) => {
                let moved = nodes.iter().map(|(name, from)| (name, (*from + (place - *start)).round()));
                let is_there =
                    |(name, to): (&SmolStr, Pos2)| self.card(session, name).is_none_or(|card| card.at == to);
                if !moved.clone().all(is_there) {
                    session.edit(|graph| {
                        moved.for_each(|(name, to)| graph.set_position(name, [to.x.into(), to.y.into()]))
                    });
                }
                if let [(name, _)] = &nodes[..]
                    && let Some((row, inlet, ends)) = self.wire_under(name, session)
                {
                    paint::wire(painter, ends, 1.6 * self.view.zoom, theme::accent());
                    if let (Some(wire), false) = (&row.wire, is_down) {
                        session.connect(wire, &inlet);
                        session.feed(name, &row.socket);
                    }
                }
            }
            Gesture::FromOutput(wire, pulled) => {
                let socket = self.socket_at(pointer, wire, session, modifiers.shift);
                let refusal = socket.as_ref().and_then(|socket| session.may_connect(wire, socket).err());
                let from =
                    self.card(session, &wire.node).map_or(place, |card| card.outlet(card.output_of(wire)));
                let colour =
                    if refusal.is_some() { theme::bad() } else { theme::port(session.carried_by(wire)) };
                paint::wire(painter, [self.view.to_screen(from), pointer], self.view.zoom, colour);
                match (is_down, refusal) {
                    (true, Some(refusal)) => explain(painter, pointer, refusal),
                    (false, Some(refusal)) => session.refuse(refusal),
                    (false, None) if !is_click && socket != *pulled => {
                        // Plugging in first leaves the index of the socket that was pulled from as it was.
                        socket.iter().for_each(|socket| session.connect(wire, socket));
                        pulled.iter().for_each(|socket| session.disconnect(socket));
                    }
                    (false, None) if !is_click && socket.is_none() && self.view.rect.contains(pointer) => {
                        request = Some(Request::Palette(pointer, Link::From(wire.clone())))
                    }
                    _ => {}
                }
            }
            Gesture::FromInput(socket) => {
                let to = self.card(session, &socket.node).and_then(|card| {
                    Some(card.inlet(card.rows.iter().position(|row| row.socket == *socket)?))
                });
                paint::wire(
                    painter,
                    [pointer, self.view.to_screen(to.unwrap_or(place))],
                    self.view.zoom,
                    theme::faint(),
                );
                let wire = match self.hit(pointer) {
                    Hit::Outlet(card, output) => Some(self.cards[card].wire(output)),
                    Hit::Card(card) if self.cards[card].name != socket.node => Some(self.cards[card].wire(0)),
                    _ => None,
                };
                match wire.map(|wire| (session.may_connect(&wire, socket), wire)) {
                    Some((Err(refusal), _)) if is_down => explain(painter, pointer, refusal),
                    Some((_, wire)) if !is_down => session.connect(&wire, socket),
                    None if !is_down
                        && !is_click
                        && self.view.rect.contains(pointer)
                        && self.hit(pointer) == Hit::Nothing =>
                    {
                        request = Some(Request::Palette(pointer, Link::Into(socket.clone())))
                    }
                    _ => {}
                }
            }
        }
        if !is_down {
            self.gesture = Gesture::None;
        }
        request
    }
}

fn explain(painter: &Painter, pointer: Pos2, reason: impl ToString) {
    let galley = painter.layout_no_wrap(reason.to_string(), FontId::proportional(13.0), theme::bad());
    let mut rect = Rect::from_min_size(pointer + vec2(14.0, -28.0), galley.size());
    rect = rect.translate(vec2((painter.clip_rect().right() - 8.0 - rect.right()).min(0.0), 0.0));
    painter.rect_filled(rect.expand(5.0), 4.0, theme::canvas());
    painter.galley(rect.min, galley, theme::bad());
}
