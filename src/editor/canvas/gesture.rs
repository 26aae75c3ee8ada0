//! Selecting, moving and wiring with the pointer.

use super::cards::Row;
use super::hit::Hit;
use super::link::Link;
use super::paint;
use super::state::{Canvas, CanvasRequest, Gesture};
use crate::document::Wire;
use crate::editor::edits::{adding, wiring};
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::wording::plain;
use crate::node::PortType;
use eframe::egui::*;
use smol_str::SmolStr;

impl Canvas {
    pub(super) fn begin(&mut self, pointer: Pos2, session: &mut Session, modifiers: Modifiers) {
        let place = self.view.to_canvas(pointer);
        let adding = modifiers.shift || modifiers.command;
        self.gesture = match self.hit(pointer) {
            Hit::Outlet(card, output) => Gesture::FromOutput(self.cards[card].wire(output), None),
            Hit::Inlet(card, row) => match &self.cards[card].rows[row] {
                Row { wire: Some(wire), socket, .. } => {
                    Gesture::FromOutput(wire.clone(), Some(socket.clone()))
                }
                row => Gesture::FromInput(row.socket.clone()),
            },
            Hit::Card(card) => {
                let name = self.cards[card].name.clone();
                session.set_picked(None);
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
    pub(super) fn proceed(&mut self, ui: &Ui, pointer: Pos2, session: &mut Session) -> Option<CanvasRequest> {
        let (is_down, is_click, modifiers) = ui.input(|input| {
            (
                input.pointer.any_down(),
                input.pointer.any_click() || input.pointer.could_any_button_be_click(),
                input.modifiers,
            )
        });
        let place = self.view.to_canvas(pointer);
        let painter = ui.painter();
        let mut request = None;
        // A key may have deleted a node, or undone it, while it was held.
        if self.gesture.nodes().into_iter().any(|node| session.graph().node(node).is_none()) {
            self.gesture = Gesture::None;
        }
        match &self.gesture {
            Gesture::None => {}
            Gesture::Pan => self.view.pan += ui.input(|input| input.pointer.delta()),
            Gesture::Select(..)
                if is_click && let Some(wire) = self.wire_at(pointer).and_then(|row| row.wire.as_ref()) =>
            {
                if !is_down {
                    toggle_preview(session, wire);
                }
            }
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
                    theme::selected().gamma_multiply(0.08),
                    Stroke::new(1.0, theme::selected()),
                    StrokeKind::Inside,
                );
            }
            Gesture::Move(..) if is_click => {
                if let Hit::Card(card) = self.hit(pointer)
                    && !(is_down || modifiers.shift || modifiers.command)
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
                        for (name, to) in moved {
                            graph.set_position(name, [to.x.into(), to.y.into()]);
                        }
                    });
                }
                if let [(name, _)] = &nodes[..]
                    && let Some((row, inlet, course)) = self.wire_under(name, session)
                {
                    paint::line(painter, &self.view, &course, theme::selected());
                    if let Some(wire) = &row.wire
                        && !is_down
                    {
                        wiring::connect(session, wire, &inlet);
                        wiring::feed(session, name, &row.socket);
                    }
                }
            }
            Gesture::FromOutput(wire, pulled) => {
                let socket = self.socket_at(pointer, wire, session, modifiers.shift);
                let refusal =
                    socket.as_ref().and_then(|socket| wiring::may_connect(session, wire, socket).err());
                let from =
                    self.card(session, &wire.node).map_or(place, |card| card.outlet(card.output_of(wire)));
                let colour =
                    if refusal.is_some() { theme::bad() } else { theme::port(session.carried_by(wire)) };
                paint::wire(painter, &self.view, [self.view.to_screen(from), pointer], colour);
                match (is_down, refusal) {
                    (false, _) if is_click => toggle_preview(session, wire),
                    (true, Some(refusal)) => explain(painter, pointer, refusal),
                    (false, Some(refusal)) => session.refuse(refusal),
                    (false, None) if !is_click && socket != *pulled => {
                        // Plugging in first leaves the index of the socket that was pulled from as it was.
                        if let Some(socket) = &socket {
                            adding::connect_by_hand(session, wire, socket);
                        }
                        if let Some(pulled) = pulled {
                            wiring::disconnect(session, pulled);
                        }
                    }
                    (false, None) if !is_click && socket.is_none() && self.view.rect.contains(pointer) => {
                        request = Some(CanvasRequest::Palette(pointer, Link::From(wire.clone())))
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
                    &self.view,
                    [pointer, self.view.to_screen(to.unwrap_or(place))],
                    theme::faint(),
                );
                let wire = match self.hit(pointer) {
                    Hit::Outlet(card, output) => Some(self.cards[card].wire(output)),
                    Hit::Card(card) if self.cards[card].name != socket.node => Some(self.cards[card].wire(0)),
                    _ => None,
                };
                match wire.map(|wire| (wiring::may_connect(session, &wire, socket), wire)) {
                    Some((Err(refusal), _)) if is_down => explain(painter, pointer, refusal),
                    Some((_, wire)) if !is_down => adding::connect_by_hand(session, &wire, socket),
                    None if !is_down
                        && !is_click
                        && self.view.rect.contains(pointer)
                        && self.hit(pointer) == Hit::Nothing =>
                    {
                        request = Some(CanvasRequest::Palette(pointer, Link::Into(socket.clone())))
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

impl Gesture {
    /// Those that it has hold of.
    fn nodes(&self) -> Vec<&SmolStr> {
        match self {
            Self::None | Self::Pan | Self::Select(..) => Vec::new(),
            Self::Move(_, nodes) => nodes.iter().map(|(name, _)| name).collect(),
            Self::FromOutput(wire, pulled) => {
                pulled.iter().map(|socket| &socket.node).chain([&wire.node]).collect()
            }
            Self::FromInput(socket) => vec![&socket.node],
        }
    }
}

fn toggle_preview(session: &mut Session, wire: &Wire) {
    if session.carried_by(wire) != Some(PortType::Number) {
        session.set_preview((session.preview() != Some(wire)).then(|| wire.clone()));
    }
}

fn explain(painter: &Painter, pointer: Pos2, reason: impl ToString) {
    let galley = painter.layout_no_wrap(plain(&reason.to_string()), theme::body(), theme::bad());
    let mut rect = Rect::from_min_size(pointer + vec2(14.0, -28.0), galley.size());
    rect = rect.translate(vec2((painter.clip_rect().right() - 8.0 - rect.right()).min(0.0), 0.0));
    painter.rect_filled(rect.expand(theme::space::SMALL), theme::space::CORNER, theme::ground());
    painter.galley(rect.min, galley, theme::bad());
}
