//! The node graph on screen. It is a view: every change goes through the session.

mod cards;
mod gesture;
mod layout;
pub mod notes;
mod paint;
mod widget;

use super::theme;
use super::{palette::Link, session::Session};
use crate::engine::Problem;
pub use cards::Card;
use eframe::egui::*;
use gesture::{Gesture, Hit};
use paint::Look;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

const ZOOMS: Rangef = Rangef { min: 0.02, max: 2.0 };
/// Cards have fields from this zoom up, unless more than `MOST_WIDGETS` are in view.
const EDITABLE: f32 = 0.55;
const MOST_WIDGETS: usize = 48;

/// What the canvas asks the rest of the window for.
pub enum Request {
    /// At a place on screen.
    Palette(Pos2, Link),
    NodeMenu(Pos2),
    Enter(SmolStr),
}

#[derive(Clone, Copy)]
pub struct View {
    pub rect: Rect,
    pan: Vec2,
    pub zoom: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { rect: Rect::ZERO, pan: Vec2::splat(40.0), zoom: 1.0 }
    }
}

impl View {
    pub fn to_screen(self, place: Pos2) -> Pos2 {
        self.rect.min + self.pan + place.to_vec2() * self.zoom
    }

    pub fn to_canvas(self, point: Pos2) -> Pos2 {
        ((point - self.rect.min - self.pan) / self.zoom).to_pos2()
    }

    fn rect_to_screen(self, rect: Rect) -> Rect {
        Rect::from_min_max(self.to_screen(rect.min), self.to_screen(rect.max))
    }

    /// Zooms come in steps, because text is rasterised anew for each size.
    pub fn zoom_about(&mut self, point: Pos2, zoom: f32) {
        let place = self.to_canvas(point);
        self.zoom = ((zoom.log2() * 16.0).round() / 16.0).exp2();
        self.pan += point - self.to_screen(place);
    }
}

#[derive(Default)]
pub struct Canvas {
    pub view: View,
    /// The zoom before it is rounded to a step.
    wanted_zoom: f32,
    pub cards: Vec<Card>,
    revision: u64,
    /// The document and the trail being shown.
    showing: (u64, Vec<SmolStr>),
    /// For each trail that has been left: its view, and its automatic places.
    left: FxHashMap<Vec<SmolStr>, (View, FxHashMap<SmolStr, Pos2>)>,
    automatic: FxHashMap<SmolStr, Pos2>,
    gesture: Gesture,
    #[cfg(test)]
    pub drawn_ports: Vec<Pos2>,
}

impl Canvas {
    pub fn card(&self, session: &Session, name: &str) -> Option<&Card> {
        self.cards.get(session.graph().node_index(name)?).filter(|card| card.name == name)
    }

    /// Fits the selection into view, or everything if nothing is selected.
    pub fn frame(&mut self, selection: &[SmolStr]) {
        let shown = self.cards.iter().filter(|card| selection.is_empty() || selection.contains(&card.name));
        let Some(all) = shown.map(Card::rect).reduce(Rect::union) else {
            self.wanted_zoom = 0.8;
            return self.view.zoom_about(self.view.rect.min, self.wanted_zoom);
        };
        self.wanted_zoom =
            ZOOMS.clamp(((self.view.rect.size() - Vec2::splat(36.0)) / all.size()).min_elem().min(1.0));
        self.view.zoom_about(Pos2::ZERO, self.wanted_zoom);
        self.view.pan += self.view.rect.center() - self.view.to_screen(all.center());
    }

    /// Frames everything if it can be read that way, and otherwise the top of the graph.
    fn frame_start(&mut self) {
        self.frame(&[]);
        if self.view.zoom < EDITABLE {
            self.wanted_zoom = 0.6;
            self.view.zoom_about(Pos2::ZERO, self.wanted_zoom);
            let top = self.cards.iter().map(|card| card.at.y).fold(f32::INFINITY, f32::min);
            let upper = self
                .cards
                .iter()
                .map(Card::rect)
                .filter(|rect| rect.top() < top + self.view.rect.height() / self.view.zoom / 2.0);
            let upper = self.view.rect_to_screen(upper.fold(Rect::NOTHING, Rect::union));
            let spare = ((self.view.rect.width() - upper.width()) / 2.0).max(16.0);
            self.view.pan += self.view.rect.min + vec2(spare, 14.0) - upper.min;
        }
    }

    /// The nearest place at or below this one where a new card's top covers no other.
    pub fn free_place(&self, mut place: Pos2) -> Pos2 {
        while let Some(card) = self
            .cards
            .iter()
            .find(|card| card.rect().intersects(Rect::from_min_size(place, vec2(cards::WIDTH, 120.0))))
        {
            place.y = card.rect().bottom() + 20.0;
        }
        place
    }

    /// Zooms in until fields can be edited, and pans until a card at this place is in view.
    pub fn reveal(&mut self, place: Pos2) {
        if self.view.zoom < EDITABLE {
            self.wanted_zoom = 0.8;
            self.view.zoom_about(self.view.to_screen(place), self.wanted_zoom);
        }
        let (card, room) = (
            self.view.rect_to_screen(Rect::from_min_size(place, vec2(cards::WIDTH, 220.0))),
            self.view.rect.shrink(12.0),
        );
        self.view.pan += (room.max - card.max).min(Vec2::ZERO).max(room.min - card.min);
    }

    /// Pans to a card that is out of view.
    pub fn bring_into_view(&mut self, session: &Session, name: &str) {
        if let Some(rect) = self
            .card(session, name)
            .map(|card| self.view.rect_to_screen(card.rect()))
            .filter(|rect| !self.view.rect.contains_rect(*rect))
        {
            self.view.pan += self.view.rect.center() - rect.center();
        }
    }

    /// Forgets every place, so that the nodes are laid out afresh.
    pub fn tidy(&mut self, session: &mut Session) {
        session.edit(crate::document::Graph::clear_layout);
        self.automatic.clear();
        self.cards = cards::deal(&session.outline, &mut self.automatic);
        self.frame(&[]);
    }

    fn catch_up(&mut self, session: &Session) {
        if self.revision == session.revision {
            return;
        }
        let mut is_new = false;
        if (self.showing.0, &self.showing.1[..]) != (session.document, session.trail()) {
            let (document, trail) =
                std::mem::replace(&mut self.showing, (session.document, session.trail().to_vec()));
            self.left.insert(trail, (self.view, std::mem::take(&mut self.automatic)));
            self.left.retain(|_, _| document == session.document);
            let known = self.left.remove(session.trail());
            is_new = known.is_none();
            let (view, automatic) = known.unwrap_or_default();
            (self.view, self.automatic, self.wanted_zoom) =
                (View { rect: self.view.rect, ..view }, automatic, view.zoom);
            self.gesture = Gesture::None;
        }
        self.revision = session.revision;
        self.cards = cards::deal(&session.outline, &mut self.automatic);
        if is_new {
            self.frame_start();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) -> Option<Request> {
        let (rect, _) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        ui.shrink_clip_rect(rect);
        self.view.rect = rect;
        self.catch_up(session);
        // The panel's edge is for resizing it.
        let pointer = ui.input(|input| input.pointer.latest_pos());
        let over = pointer.filter(|_| ui.rect_contains_pointer(rect.shrink(4.0)));
        if let Some(pointer) = over {
            self.scroll(ui, pointer);
        }
        let in_field = self.draw(ui, session, over);

        let (mouse, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let mut request = None;
        if let Some(Hit::Card(card)) =
            over.filter(|_| in_field && mouse.primary_pressed()).map(|pointer| self.hit(pointer))
        {
            session.selection = vec![self.cards[card].name.clone()];
        }
        if let Some(pointer) = over.filter(|_| !in_field) {
            if mouse.primary_pressed() && !ui.ctx().any_popup_open() {
                self.begin(mouse.press_origin().unwrap_or(pointer), session, modifiers);
            } else if mouse.secondary_pressed() || mouse.button_pressed(PointerButton::Middle) {
                self.gesture = Gesture::Pan;
            }
            request = match (
                self.hit(pointer),
                mouse.secondary_clicked(),
                mouse.button_double_clicked(PointerButton::Primary),
            ) {
                (Hit::Nothing, true, _) | (Hit::Nothing, _, true) => {
                    Some(Request::Palette(pointer, Link::Nothing))
                }
                (Hit::Card(card), true, _) => {
                    if !session.selection.contains(&self.cards[card].name) {
                        session.selection = vec![self.cards[card].name.clone()];
                    }
                    Some(Request::NodeMenu(pointer))
                }
                (Hit::Card(card), _, true) => Some(Request::Enter(self.cards[card].name.clone())),
                _ => None,
            };
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.gesture = Gesture::None;
        }
        pointer.and_then(|pointer| self.proceed(ui, pointer, session)).or(request)
    }

    /// A wheel zooms; two fingers on a trackpad pan, and a pinch zooms.
    fn scroll(&mut self, ui: &Ui, pointer: Pos2) {
        let (pan, zoom) = super::viewport::scrolled(ui);
        self.view.pan += pan;
        if zoom != 1.0 {
            self.wanted_zoom = ZOOMS.clamp(self.wanted_zoom * zoom);
            self.view.zoom_about(pointer, self.wanted_zoom);
        }
    }

    /// Gives whether the pointer is over a field.
    fn draw(&mut self, ui: &mut Ui, session: &mut Session, pointer: Option<Pos2>) -> bool {
        let (view, painter) = (self.view, ui.painter().clone());
        paint::backdrop(&painter, &view);
        if self.cards.is_empty() {
            painter.text(
                view.rect.center(),
                Align2::CENTER_CENTER,
                "Press Tab or right-click to add a node",
                FontId::proportional(16.0),
                theme::faint(),
            );
        }
        let on_note =
            self.draw_notes(ui, session) && pointer.is_some_and(|pointer| self.hit(pointer) == Hit::Nothing);
        let pulled = if let Gesture::FromOutput(_, pulled) = &self.gesture { pulled.as_ref() } else { None };
        for card in &self.cards {
            for (index, row) in card.rows.iter().enumerate().filter(|(_, row)| pulled != Some(&row.socket)) {
                if let Some((source, output)) =
                    row.source.map(|(source, output)| (&self.cards[source], output))
                {
                    let ends = [source.outlet(output), card.inlet(index)].map(|end| view.to_screen(end));
                    paint::wire(
                        &painter,
                        ends,
                        view.zoom,
                        theme::port(source.outlets[output].carries).gamma_multiply(0.8),
                    );
                    let report = session
                        .baked
                        .focus()
                        .nodes
                        .get(&source.name)
                        .filter(|_| view.rect.contains(ends[0].lerp(ends[1], 0.5)));
                    report
                        .and_then(|report| report.flows.get(output)?.shapes())
                        .into_iter()
                        .for_each(|shapes| paint::count(&painter, ends, view.zoom, shapes.len()));
                }
            }
        }

        let mut problems: FxHashMap<&SmolStr, &Problem> = FxHashMap::default();
        for problem in &session.baked.focus().problems {
            let worst = problem.node.as_ref().map(|node| problems.entry(node).or_insert(problem));
            worst
                .into_iter()
                .filter(|worst| problem.severity > worst.severity)
                .for_each(|worst| *worst = problem);
        }
        let selection: FxHashSet<&SmolStr> = session.selection.iter().collect();
        let visible: Vec<&Card> = self
            .cards
            .iter()
            .filter(|card| view.rect_to_screen(card.rect().expand(8.0)).intersects(view.rect))
            .collect();
        let pan_zoom = (view.zoom >= EDITABLE).then(|| widget::pan_zoom(ui, view.zoom));
        let hovered = pointer.and_then(|pointer| {
            if let Hit::Card(card) = self.hit(pointer) { Some(&self.cards[card].name) } else { None }
        });
        let (mut in_field, mut edit) = (on_note, None);
        #[cfg(test)]
        let mut drawn_ports = Vec::new();
        for card in &visible {
            let (problem, selected, is_hovered) = (
                problems.get(&card.name).copied(),
                selection.contains(&card.name),
                hovered == Some(&card.name),
            );
            let look = Look::of(card, selected, problem);
            let is_live = visible.len() <= MOST_WIDGETS || is_hovered || (selected && selection.len() == 1);
            match pan_zoom.as_ref().filter(|_| is_live).zip(session.graph().node(&card.name)) {
                Some((pan_zoom, node)) => {
                    let touched = widget::show(ui, pan_zoom, view.to_screen(card.at), card, node, &look);
                    in_field |= touched.in_field && is_hovered;
                    edit = edit.or(touched.edit.map(|(input, value)| (card.name.clone(), input, value)));
                    #[cfg(test)]
                    drawn_ports.extend(touched.ports);
                }
                None => paint::plain_card(&painter, &view, card, &look, session),
            }
            paint::captions(&painter, &view, card, &look, problem, session);
            if let Some(problem) = problem.filter(|_| is_hovered) {
                let rect = view.rect_to_screen(card.rect());
                ui.interact(
                    rect.with_min_y(rect.bottom() - cards::FOOT * view.zoom),
                    Id::new("problem"),
                    Sense::hover(),
                )
                .on_hover_text(&problem.message);
            }
        }
        #[cfg(test)]
        {
            self.drawn_ports = drawn_ports;
        }
        if let Some((node, input, value)) = edit {
            session.set_input(&node, &input, Some(value));
            session.selection = vec![node];
        }
        in_field
    }
}
