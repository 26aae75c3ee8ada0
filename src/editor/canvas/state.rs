//! What the canvas keeps between frames, and moving its view to the cards.

use super::cards::{Card, WIDTH};
use super::carried::Carried;
use super::contents::cards_of;
use super::layout;
use super::link::Link;
use super::paint::NAMED;
use super::view::{View, ZOOMS, coordinates};
use crate::base::digest::{Digest, Digester};
use crate::document::Wire;
use crate::editor::edits::wiring::Socket;
use crate::editor::session::{Positions, Session};
use eframe::egui::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// Cards have fields from this zoom up.
pub(super) const EDITABLE: f32 = 0.55;

/// A graph opens at no less than this zoom, at which its text is 11 points high.
const LEGIBLE: f32 = 0.84;

const MOST_STRETCH: f32 = 3.0;

/// So much of a card's height is enough to see, or to keep clear for a new one.
const HEAD: f32 = 180.0;

/// How many seconds the view takes to move to a card.
const GLIDE: f32 = 0.25;

/// What the canvas asks the rest of the window for.
pub enum CanvasRequest {
    /// At a place on screen.
    Palette(Pos2, Link),
    NodeMenu(Pos2),
    Enter(SmolStr),
}

/// What the pointer has been doing since it was pressed.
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

/// Where the nodes stand that the file gives no place.
#[derive(Default)]
struct Automatic {
    places: FxHashMap<SmolStr, Pos2>,
    /// Stands for the graph that was laid out as a whole. While it holds, the file alone gives these same places.
    laid_out: Option<Digest>,
}

#[derive(Default)]
pub struct Canvas {
    pub view: View,
    /// The zoom before it is rounded to a step.
    pub(super) wanted_zoom: f32,
    pub cards: Vec<Card>,
    /// Roughly where the notes are that stand on their own.
    notes: Vec<Rect>,
    /// The pan and the zoom with which everything was last fitted into view.
    fitted: Option<(Vec2, f32)>,
    revision: u64,
    /// The document and the trail being shown.
    showing: (u64, Vec<SmolStr>),
    /// For each trail that has been left: its view, and its automatic places.
    left: FxHashMap<Vec<SmolStr>, (View, Automatic)>,
    automatic: Automatic,
    pub(super) carried: Carried,
    pub(super) gesture: Gesture,
    /// A node to bring into view, and the seconds that are left to do it in.
    sought: Option<(SmolStr, f32)>,
    pub shows_timings: bool,
    #[cfg(test)]
    pub drawn_ports: Vec<Pos2>,
}

impl Canvas {
    pub fn card(&self, session: &Session, name: &str) -> Option<&Card> {
        self.cards.get(session.graph().node_index(name)?).filter(|card| card.name == name)
    }

    pub fn positions(&self) -> Positions {
        self.cards.iter().map(|card| (card.name.clone(), coordinates(card.at))).collect()
    }

    /// Fits the selection into view, or everything if nothing is selected.
    pub fn frame(&mut self, selection: &[SmolStr]) {
        let shown = self.cards.iter().filter(|card| selection.is_empty() || selection.contains(&card.name));
        let notes = if selection.is_empty() { &self.notes[..] } else { &[] };
        self.frame_rect(shown.map(Card::rect).chain(notes.iter().copied()).reduce(Rect::union));
        self.fitted = selection.is_empty().then_some((self.view.pan, self.view.zoom));
    }

    fn frame_rect(&mut self, all: Option<Rect>) {
        self.sought = None;
        let Some(all) = all else {
            self.wanted_zoom = LEGIBLE;
            return self.view.zoom_about(self.view.rect.min, self.wanted_zoom);
        };
        let fitting = (self.view.rect.size() - vec2(36.0, 44.0)) / all.size();
        self.wanted_zoom = ZOOMS.clamp(fitting.min_elem().min(1.0));
        self.view.zoom_about(Pos2::ZERO, self.wanted_zoom);
        self.view.stretch = (fitting.x / self.view.zoom).clamp(1.0, MOST_STRETCH);
        self.view.pan += self.view.rect.center() - self.view.to_screen(all.center());
    }

    /// Frames everything if it can be read that way, and otherwise the start of the graph, with the notes there. A pane that
    /// would cut cards off shows all their names instead.
    fn frame_start(&mut self) {
        self.frame(&[]);
        let is_too_tall = |card: &Card| card.size().y * LEGIBLE > self.view.rect.height();
        if self.view.zoom >= LEGIBLE || (self.view.scale().x >= NAMED && self.cards.iter().any(is_too_tall)) {
            return;
        }
        let rects = self.cards.iter().map(Card::rect).chain(self.notes.iter().copied());
        if let Some(first) =
            rects.min_by(|a, b| a.left().total_cmp(&b.left()).then(a.top().total_cmp(&b.top())))
        {
            (self.wanted_zoom, self.view.stretch) = (LEGIBLE, 1.0);
            self.view.zoom_about(Pos2::ZERO, self.wanted_zoom);
            let above = (self.view.rect.height() / 2.0 - 130.0).max(48.0);
            self.view.pan += self.view.rect.min + vec2(24.0, above) - self.view.to_screen(first.min);
        }
    }

    /// Whether everything was fitted into view, and the view has not been moved since.
    fn is_fitted(&self) -> bool {
        self.fitted == Some((self.view.pan, self.view.zoom))
    }

    /// Moves the top of a card that is out of sight to the top of the pane, in the middle.
    fn start_at(&mut self, card: Option<Rect>) {
        let Some(card) = card.map(|card| self.view.rect_to_screen(card)) else { return };
        if !self.view.rect.contains_rect(card) {
            self.view.pan += self.view.rect.center_top() + Vec2::Y * 16.0 - card.center_top();
        }
    }

    /// Keeps the same cards in the middle of a pane that has been moved or maximised. Dragging its edge moves nothing.
    pub(super) fn follow_pane(&mut self, before: Rect, session: &Session) {
        const LEAP: f32 = 160.0;
        let growth = self.view.rect.size() - before.size();
        if !before.is_positive() || growth.abs().max_elem() < LEAP {
            return;
        }
        if self.is_fitted() {
            return self.frame(&[]);
        }
        self.view.pan += growth / 2.0;
        let is_seen = |card: &Card| self.view.rect.contains(self.view.to_screen(card.rect().center()));
        if !self.cards.iter().any(is_seen) {
            self.frame_start();
        }
        if let Some(node) = session.selected() {
            self.bring_into_view(&node);
        }
    }

    /// The nearest place to this one where a new card's top covers no other.
    pub fn free_place(&self, place: Pos2) -> Pos2 {
        layout::nearest_free(Rect::from_min_size(place, vec2(WIDTH, HEAD)), self.cards.iter().map(Card::rect))
    }

    /// Moves the view, smoothly and no further than it must, until a node is in it.
    pub fn bring_into_view(&mut self, name: &SmolStr) {
        self.sought = Some((name.clone(), GLIDE));
    }

    pub(super) fn glide(&mut self, ui: &Ui, session: &Session) -> Option<()> {
        let (name, left) = self.sought.take().filter(|_| matches!(self.gesture, Gesture::None))?;
        let card = self.card(session, &name)?.rect();
        let card = self.view.rect_to_screen(card.with_max_y(card.bottom().min(card.top() + HEAD)));
        let room = self.view.rect.shrink(12.0);
        let way = (room.max - card.max).min(Vec2::ZERO).max(room.min - card.min);
        let step = ui.input(|input| input.stable_dt).min(GLIDE / 4.0);
        self.view.pan += way * (step / left).min(1.0);
        self.sought = (step < left && way != Vec2::ZERO).then_some((name, left - step));
        ui.ctx().request_repaint();
        Some(())
    }

    /// Forgets every place, so that the nodes are laid out afresh.
    pub fn tidy(&mut self, session: &mut Session) {
        session.edit(crate::document::Graph::clear_layout);
        self.automatic = Automatic::default();
        self.make_cards(session);
        self.frame(&[]);
    }

    fn make_cards(&mut self, session: &mut Session) {
        let graph = session.graph();
        let places = &mut self.automatic.places;
        // A node that is renamed keeps its place in the file, and so on the canvas.
        if graph.nodes().count() == self.cards.len() {
            for (card, (name, _)) in
                self.cards.iter().zip(graph.nodes()).filter(|(card, _)| graph.node(&card.name).is_none())
            {
                let place = places.remove(&card.name);
                places.extend(place.map(|place| (name.clone(), place)));
            }
        }
        self.cards = cards_of(&session.typed, places);
        let rect_at = |[x, y]: [f64; 2]| Rect::from_min_size(pos2(x as f32, y as f32), Vec2::splat(WIDTH));
        self.notes =
            graph.notes().filter(|note| note.around.is_empty()).map(|note| rect_at(note.at)).collect();
        let mut digester = Digester::default();
        for card in &self.cards {
            digester.add(&card.name).add(&graph.position(&card.name)).add(&card.outlets.len());
            card.rows.iter().for_each(|row| _ = digester.add(&row.source));
        }
        graph.notes().for_each(|note| _ = digester.add(&note.around));
        let digest = digester.finish();
        let Some(path) = session.typed.path.clone() else { return };
        if *self.automatic.laid_out.get_or_insert(digest) == digest {
            session.unwritten_places.remove(&path);
        } else {
            session.unwritten_places.insert(path, self.positions());
        }
    }

    pub(super) fn catch_up(&mut self, session: &mut Session) {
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
            self.view = View { rect: self.view.rect, ..view };
            self.automatic = automatic;
            self.wanted_zoom = view.zoom;
            self.gesture = Gesture::None;
            self.cards.clear();
        }
        self.revision = session.revision;
        let count = self.cards.len();
        self.make_cards(session);
        let is_seen = |card: &Card| self.view.rect.contains_rect(self.view.rect_to_screen(card.rect()));
        let is_overview = self.is_fitted() && self.view.zoom < EDITABLE;
        if !is_new && is_overview && self.cards.len() > count && !self.cards.iter().all(is_seen) {
            self.frame(&[]);
        }
        if is_new {
            let sought = self.sought.take();
            self.frame_start();
            self.start_at(sought.and_then(|(name, _)| self.card(session, &name)).map(Card::rect));
        }
    }
}
