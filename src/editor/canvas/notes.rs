//! Notes, and frames around nodes. They lie behind the cards.

use super::cards::WIDTH;
use super::paint::NAMED;
use super::state::{Canvas, Gesture};
use super::view::READABLE;
use crate::document::{Note, Value};
use crate::editor::session::Session;
use crate::editor::theme::{self, icons, space};
use crate::editor::widgets::{EditField, fitted};
use eframe::egui::*;

const PADDING: f32 = 18.0;
const BAR: f32 = 26.0;
/// On screen, the room for a frame's title from far off.
const FAR_BAR: f32 = 16.0;

pub fn note_field(note: &str) -> Id {
    Id::new(("note", note))
}

impl Canvas {
    /// Gives whether the pointer is over something of a note's that takes it.
    pub(super) fn draw_notes(&mut self, ui: &mut Ui, session: &mut Session) -> bool {
        let notes: Vec<Note> = session.graph().notes().collect();
        notes.iter().fold(false, |taken, note| self.draw_note(ui, session, note) | taken)
    }

    fn are_titles_legible(&self) -> bool {
        theme::body().size * self.view.zoom >= 0.9 * theme::small().size
    }

    /// On screen, the frame round some cards' place.
    fn frame_around(&self, cards: Rect) -> Rect {
        let frame = self.view.rect_to_screen(cards.expand(PADDING));
        let above = (BAR + PADDING) * self.view.zoom;
        let above = if self.view.zoom >= NAMED { above.max(FAR_BAR + space::TINY) } else { above };
        frame.with_min_y(self.view.to_screen(cards.min).y - above)
    }

    /// From far off, frames' titles keep their size. One that has no room is left out.
    pub(super) fn draw_frame_titles(&self, painter: &Painter, session: &Session) {
        if self.are_titles_legible() {
            return;
        }
        for note in session.graph().notes() {
            let cards = note.around.iter().filter_map(|name| self.card(session, name));
            let Some(frame) = cards.map(|card| card.rect()).reduce(Rect::union) else { continue };
            let frame = self.frame_around(frame);
            let room = frame.shrink2(Vec2::X * space::SMALL);
            if self.view.zoom >= NAMED {
                let bar = room.with_max_y(room.top() + FAR_BAR);
                // Wires may run behind it.
                let plate = painter.add(Shape::Noop);
                let title = fitted(painter, bar, Align::Min, &note.text, theme::small(), theme::text());
                painter.set(plate, Shape::rect_filled(title, 0.0, theme::panel()));
                continue;
            }
            let mut job =
                text::LayoutJob::simple(note.text.to_string(), theme::small(), theme::text(), room.width());
            job.halign = Align::Center;
            let title = painter.layout_job(job);
            if title.size().y <= room.height() {
                let is_selected = note.around.iter().any(|name| session.selection.contains(name));
                let edge = Stroke::new(1.0, if is_selected { theme::selected() } else { theme::on() });
                painter.rect(frame, space::CORNER, theme::raised(), edge, StrokeKind::Middle);
                painter.galley(room.center() - Vec2::Y * title.size().y / 2.0, title, theme::text());
            }
        }
    }

    fn draw_note(&mut self, ui: &mut Ui, session: &mut Session, note: &Note) -> bool {
        let view = self.view;
        let at = pos2(note.at[0].clamp(-1e6, 1e6) as f32, note.at[1].clamp(-1e6, 1e6) as f32);
        let members: Vec<_> = note
            .around
            .iter()
            .filter_map(|name| self.card(session, name))
            .map(|card| (card.name.clone(), card.rect()))
            .collect();
        let around = members.iter().map(|member| member.1).reduce(Rect::union);
        let font = theme::scaled(theme::body(), view.zoom.max(0.2));
        let body = ui.painter().layout(
            note.text.to_string(),
            font.clone(),
            theme::text(),
            (WIDTH * 1.3 - PADDING) * view.zoom,
        );
        let alone = Rect::from_min_size(at, vec2(WIDTH * 1.3, BAR + PADDING + body.size().y / view.zoom));
        let whole = around.map_or(view.rect_to_screen(alone), |cards| self.frame_around(cards));
        if !whole.intersects(view.rect) {
            return false;
        }
        let (bar, rest) = whole.split_top_bottom_at_y(whole.top() + BAR * view.zoom);
        ui.painter().rect(
            whole,
            space::CARD_CORNER * view.zoom,
            theme::panel(),
            Stroke::new(1.0, theme::line()),
            StrokeKind::Inside,
        );
        let id = note_field(&note.name);
        let close = bar.with_min_x(bar.right() - bar.height());
        let grip = ui.interact(bar, id.with("bar"), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
        grip.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("Drag {}", note.name)));
        let text = match around {
            Some(_) => {
                let title = bar
                    .shrink2(vec2(8.0 * view.zoom, 0.0))
                    .with_max_x((bar.left() + body.size().x + 40.0 * view.zoom).min(close.left()));
                if self.are_titles_legible() {
                    fitted(
                        ui.painter(),
                        title.with_max_x(close.left()),
                        Align::Min,
                        &note.text,
                        font.clone(),
                        theme::text(),
                    );
                }
                title
            }
            None if view.zoom < READABLE => {
                icons::NOTE.paint_scaled(ui.painter(), whole.center(), 0.75, theme::faint());
                rest
            }
            None => {
                ui.painter().galley(whole.center() - body.size() / 2.0, body, theme::text());
                rest
            }
        };
        let room = Rect::from_min_size(text.min, vec2(text.width().max(260.0), 22.0));
        if let Some(typed) =
            EditField::text(id, &format!("text of {}", note.name), &note.text).over(ui, text, room)
        {
            session.edit(|graph| graph.set_note(&note.name, "text", typed.as_str().into()));
        }
        let remove =
            ui.interact(close, id.with("remove"), Sense::CLICK).on_hover_text("Remove it; its nodes stay");
        remove.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Remove {}", note.name)));
        if ui.rect_contains_pointer(whole) {
            let ink = if remove.hovered() { theme::text() } else { theme::faint() };
            icons::CLOSE.paint_scaled(ui.painter(), close.center(), view.zoom.max(0.2), ink);
        }
        if remove.clicked() {
            session.edit(|graph| graph.remove_note(&note.name));
        }
        match (around, ui.input(|input| input.pointer.press_origin())) {
            (Some(_), Some(from)) if grip.drag_started_by(PointerButton::Primary) => {
                self.gesture = Gesture::Move(
                    view.to_canvas(from),
                    members.into_iter().map(|(name, rect)| (name, rect.min)).collect(),
                );
            }
            (None, _) if grip.dragged_by(PointerButton::Primary) && grip.drag_delta() != Vec2::ZERO => {
                let to = (at + grip.drag_delta() / view.scale()).round();
                session.edit(|graph| {
                    graph.set_note(
                        &note.name,
                        "at",
                        Value::tuple([to.x, to.y].map(|along| f64::from(along).into())),
                    )
                });
            }
            _ => {}
        }
        ui.rect_contains_pointer(bar) || ui.rect_contains_pointer(text)
    }
}
