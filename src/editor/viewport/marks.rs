//! The labels and handles that tools put over the model.

use crate::editor::{theme, widgets};
use eframe::egui::*;

/// A label about its middle, with what a screen reader is told.
pub fn reading(ui: &Ui, at: Pos2, told: &str, text: &str) {
    ui.interact(Rect::from_center_size(at, Vec2::splat(2.0)), Id::new(("reading", told)), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, told));
    widgets::plate(ui.painter(), at, Align2::CENTER_CENTER, text);
}

/// A place on screen that can be dragged or clicked, with a name for screen readers.
pub fn handle(ui: &Ui, at: Pos2, label: &str) -> Response {
    let response = ui.interact(
        Rect::from_center_size(at, Vec2::splat(15.0)),
        Id::new(("handle", label)),
        Sense::CLICK | Sense::DRAG,
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    response.on_hover_cursor(CursorIcon::Grab)
}

/// Whether a drag goes on. In a slow frame the pointer may both move and let go, and that move counts.
pub fn is_held(ui: &Ui) -> bool {
    ui.input(|input| {
        let pointer = &input.pointer;
        let is_last_move = pointer.primary_released() && pointer.delta() != Vec2::ZERO;
        (pointer.primary_down() || is_last_move) && !pointer.primary_pressed()
    })
}

/// A point that has been placed.
pub fn dot(painter: &Painter, at: Pos2, radius: f32) {
    painter.circle(at, radius, theme::BRIGHT, Stroke::new(2.0, theme::HANDLE));
}
