//! Drawing the notes, wires and cards that are in view.

use super::cards::{self, Card, FOOT, Route, Row};
use super::hit::Hit;
use super::paint;
use super::state::{Canvas, EDITABLE, Gesture};
use super::widget;
use crate::editor::session::Session;
use crate::editor::theme::{self, icons};
use crate::editor::widgets;
use crate::editor::wording::plain;
use crate::engine::Problem;
use eframe::egui::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

/// With more cards than this in view, only the hovered and the selected one have fields.
const MOST_WIDGETS: usize = 48;

impl Canvas {
    /// Gives whether the pointer is over a field.
    pub(super) fn draw(&mut self, ui: &mut Ui, session: &mut Session, pointer: Option<Pos2>) -> bool {
        let view = self.view;
        let painter = ui.painter().clone();
        paint::backdrop(&painter, &view);
        if self.cards.is_empty() {
            let advice =
                "Press Tab or right-click here to add a node. Whatever you draw in the view is added too.";
            widgets::empty_state(
                &mut widgets::zone(ui, "empty graph", view.rect),
                icons::GRAPH,
                "The graph is empty",
                advice,
            );
        }
        let on_note =
            self.draw_notes(ui, session) && pointer.is_some_and(|pointer| self.hit(pointer) == Hit::Nothing);
        self.draw_wires(&painter, session, false);
        let mut problems: FxHashMap<&SmolStr, &Problem> = FxHashMap::default();
        for problem in session.problems() {
            let Some(node) = &problem.node else { continue };
            let worst = problems.entry(node).or_insert(problem);
            if problem.severity > worst.severity {
                *worst = problem;
            }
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
        let mut in_field = on_note;
        let mut edit = None;
        #[cfg(test)]
        let mut drawn_ports = Vec::new();
        for card in &visible {
            let problem = problems.get(&card.name).copied();
            let selected = selection.contains(&card.name);
            let is_hovered = hovered == Some(&card.name);
            let ring = paint::ring(selected, problem);
            if card.is_point() {
                paint::point(&painter, &view, card, ring);
                continue;
            }
            let is_live = visible.len() <= MOST_WIDGETS || is_hovered || (selected && selection.len() == 1);
            match pan_zoom.as_ref().filter(|_| is_live).zip(session.graph().node(&card.name)) {
                Some((pan_zoom, node)) => {
                    let touched = widget::show(ui, pan_zoom, view.to_screen(card.at), card, node);
                    in_field |= touched.in_field && is_hovered;
                    edit = edit.or(touched.edit.map(|(input, value)| (card.name.clone(), input, value)));
                    #[cfg(test)]
                    drawn_ports.extend(touched.ports);
                }
                None => paint::plain_card(&painter, &view, card, session),
            }
            paint::captions(&painter, &view, card, ring, session);
            paint::ports(&painter, &view, card, pointer);
            paint::footer(&painter, &view, card, problem, session, self.shows_timings);
            if let Some(problem) = problem.filter(|_| is_hovered) {
                let rect = view.rect_to_screen(card.rect());
                ui.interact(
                    rect.with_min_y(rect.bottom() - FOOT * view.zoom),
                    Id::new("problem"),
                    Sense::hover(),
                )
                .on_hover_text(plain(&problem.message));
            }
        }
        self.draw_wires(&painter, session, true);
        self.draw_frame_titles(&painter, session);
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

    /// Those that go round the cards are drawn before those, and the others after.
    fn draw_wires(&self, painter: &Painter, session: &Session, are_over: bool) {
        let pulled = if let Gesture::FromOutput(_, pulled) = &self.gesture { pulled.as_ref() } else { None };
        let is_due = |row: &Row| pulled != Some(&row.socket) && matches!(row.route, Route::Over) == are_over;
        for card in &self.cards {
            for (index, row) in card.rows.iter().enumerate().filter(|(_, row)| is_due(row)) {
                self.draw_wire(painter, card, index, row, session);
            }
        }
    }

    fn draw_wire(
        &self,
        painter: &Painter,
        card: &Card,
        index: usize,
        row: &Row,
        session: &Session,
    ) -> Option<()> {
        let (source, output) = row.source.map(|(source, output)| (&self.cards[source], output))?;
        let ends = cards::ends(&self.cards, card, index)?;
        let is_direct = matches!(row.route, Route::Over);
        if is_direct
            && !self
                .view
                .rect_to_screen(Rect::from_points(&cards::curve(ends)))
                .expand(2.0)
                .intersects(self.view.rect)
        {
            return None;
        }
        // From far off, a curve is not worth its points.
        let course = if is_direct && self.view.zoom < 0.15 { ends.to_vec() } else { row.route.line(ends) };
        // The selected node's wires stand out from the rest.
        let is_selected =
            matches!(&session.selection[..], [only] if *only == card.name || *only == source.name);
        let colour =
            if is_selected { theme::selected() } else { theme::port(source.outlets[output].carries) };
        paint::line(painter, &self.view, &course, colour);
        let middle = self.view.to_screen(course[course.len() - 1 - (course.len() / 2).min(8)]);
        let shapes = session.evaluated.focus().nodes.get(&source.name)?.flows.get(output)?.shapes()?;
        paint::count(painter, middle, self.view.zoom, shapes.len());
        Some(())
    }
}
