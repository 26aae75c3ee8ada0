//! Drawing the notes, wires and cards that are in view.

use super::cards::{self, Card, FOOT, Row};
use super::hit::Hit;
use super::paint::{self, CardColours};
use super::state::{Canvas, EDITABLE, Gesture};
use super::widget;
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets::plain;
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
                self.draw_wire(&painter, card, index, row, session);
            }
        }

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
            let colours = CardColours::of(card, selected, problem);
            if card.is_point() {
                paint::point(&painter, &view, card, &colours);
                continue;
            }
            let is_live = visible.len() <= MOST_WIDGETS || is_hovered || (selected && selection.len() == 1);
            match pan_zoom.as_ref().filter(|_| is_live).zip(session.graph().node(&card.name)) {
                Some((pan_zoom, node)) => {
                    let touched = widget::show(ui, pan_zoom, view.to_screen(card.at), card, node, &colours);
                    in_field |= touched.in_field && is_hovered;
                    edit = edit.or(touched.edit.map(|(input, value)| (card.name.clone(), input, value)));
                    #[cfg(test)]
                    drawn_ports.extend(touched.ports);
                }
                None => paint::plain_card(&painter, &view, card, &colours, session),
            }
            paint::captions(&painter, &view, card, &colours, session);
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

    fn draw_wire(
        &self,
        painter: &Painter,
        card: &Card,
        index: usize,
        row: &Row,
        session: &Session,
    ) -> Option<()> {
        let (source, output) = row.source.map(|(source, output)| (&self.cards[source], output))?;
        let course: Vec<Pos2> =
            cards::course(&self.cards, card, index)?.into_iter().map(|at| self.view.to_screen(at)).collect();
        // The selected node's wires stand out from the rest.
        let is_selected =
            matches!(&session.selection[..], [only] if *only == card.name || *only == source.name);
        let colour =
            theme::port(source.outlets[output].carries).gamma_multiply(if is_selected { 1.0 } else { 0.65 });
        for ends in course.windows(2) {
            paint::wire(painter, [ends[0], ends[1]], self.view.zoom, colour);
        }
        let last = *course.last_chunk().filter(|[from, to]| self.view.rect.contains(from.lerp(*to, 0.5)))?;
        let shapes = session.evaluated.focus().nodes.get(&source.name)?.flows.get(output)?.shapes()?;
        paint::count(painter, last, self.view.zoom, shapes.len());
        Some(())
    }
}
