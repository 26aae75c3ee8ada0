//! One frame of the canvas: scrolling, drawing, and then the pointer.

use super::cards::POINT;
use super::hit::Hit;
use super::link::Link;
use super::state::{Canvas, CanvasRequest, EDITABLE, Gesture};
use super::view::{ZOOMS, coordinates};
use crate::editor::edits::adding;
use crate::editor::session::Session;
use crate::editor::widgets::{self, scrolled};
use crate::editor::wording::wire_name;
use crate::node::PortType;
use eframe::egui::*;

impl Canvas {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) -> Option<CanvasRequest> {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Canvas of the graph"));
        ui.shrink_clip_rect(rect);
        let before = std::mem::replace(&mut self.view.rect, rect);
        self.follow_pane(before, session);
        self.catch_up(session);
        self.glide(ui, session);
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
                (Hit::Nothing, _, true) if self.reroute_at(pointer, session) => None,
                (Hit::Nothing, true, _) | (Hit::Nothing, _, true) => {
                    Some(CanvasRequest::Palette(pointer, Link::Nothing))
                }
                (Hit::Card(card), true, _) => {
                    session.set_picked(None);
                    if !session.selection.contains(&self.cards[card].name) {
                        session.selection = vec![self.cards[card].name.clone()];
                    }
                    Some(CanvasRequest::NodeMenu(pointer))
                }
                (Hit::Card(card), _, true) => Some(CanvasRequest::Enter(self.cards[card].name.clone())),
                _ => None,
            };
        }
        if let Some(pointer) = over.filter(|_| !in_field && !mouse.any_down()) {
            self.tell_what_is_at(ui, pointer, session);
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.gesture = Gesture::None;
        }
        pointer.and_then(|pointer| self.proceed(ui, pointer, session)).or(request)
    }

    /// Once the pointer rests on a wire or a port, says what that carries. On a card that is too small to read, names it.
    fn tell_what_is_at(&mut self, ui: &Ui, pointer: Pos2, session: &Session) -> Option<()> {
        const REST: f32 = 0.3;
        let wait = REST - ui.input(|input| input.pointer.time_since_last_movement());
        if wait > 0.0 {
            ui.ctx().request_repaint_after_secs(wait);
            return None;
        }
        let hit = self.hit(pointer);
        let wire = match hit {
            Hit::Outlet(card, output) => self.cards[card].wire(output),
            Hit::Inlet(card, row) => self.cards[card].rows[row].wire.clone()?,
            Hit::Card(card) => Some(self.cards[card].wire(0)).filter(|_| self.view.zoom < EDITABLE)?,
            Hit::Nothing => self.wire_at(pointer)?.wire.clone()?,
        };
        let can_preview = session.carried_by(&wire) != Some(PortType::Number) && !matches!(hit, Hit::Card(_));
        let survey = self.carried.survey(session.flow(&wire));
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), Id::new("carried"), PopupAnchor::Pointer)
            .gap(14.0)
            .show(|ui| {
                widgets::strong(ui, wire_name(&wire));
                survey.show(ui, !matches!(hit, Hit::Card(_)));
                if can_preview {
                    ui.weak("Click to preview it.");
                }
            });
        Some(())
    }

    /// Puts a reroute point on the wire under the pointer. Gives whether there is a wire.
    fn reroute_at(&self, pointer: Pos2, session: &mut Session) -> bool {
        let Some((row, wire)) = self.wire_at(pointer).and_then(|row| Some((row, row.wire.as_ref()?))) else {
            return false;
        };
        adding::reroute(session, wire, &row.socket, coordinates(self.view.to_canvas(pointer) - POINT / 2.0));
        true
    }

    /// A wheel zooms; two fingers on a trackpad pan, and a pinch zooms.
    fn scroll(&mut self, ui: &Ui, pointer: Pos2) {
        let (pan, zoom) = scrolled(ui);
        self.view.pan += pan;
        if zoom != 1.0 {
            self.wanted_zoom = ZOOMS.clamp(self.wanted_zoom * zoom);
            self.view.zoom_about(pointer, self.wanted_zoom);
        }
    }
}
