//! The colours, labels and handles that tools put over the model.

use eframe::egui::*;

/// The colour of whatever is being drawn or measured. The model's backdrop is light in either theme.
pub const INK: Color32 = Color32::from_rgb(0xe8, 0x6a, 0x00);

/// The colours of X, Y and Z.
pub const AXES: [Color32; 3] = [
    Color32::from_rgb(0xe0, 0x45, 0x45),
    Color32::from_rgb(0x3f, 0xa8, 0x3f),
    Color32::from_rgb(0x3d, 0x74, 0xe8),
];

/// White text on a dark label, which reads over any model.
pub fn label(painter: &Painter, at: Pos2, anchor: Align2, text: impl ToString) -> Rect {
    let galley = painter.layout_no_wrap(text.to_string(), FontId::proportional(13.0), Color32::WHITE);
    let rect = anchor.anchor_size(at, galley.size());
    let plate = rect.expand2(vec2(5.0, 3.0));
    painter.rect_filled(plate, 4.0, Color32::from_black_alpha(200));
    painter.galley(rect.min, galley, Color32::WHITE);
    plate
}

/// A label about its middle, with what a screen reader is told.
pub fn reading(ui: &Ui, at: Pos2, told: &str, text: &str) {
    ui.interact(Rect::from_center_size(at, Vec2::splat(2.0)), Id::new(("reading", told)), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, told));
    label(ui.painter(), at, Align2::CENTER_CENTER, text);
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

/// A point that has been placed.
pub fn dot(painter: &Painter, at: Pos2, radius: f32) {
    painter.circle(at, radius, Color32::WHITE, Stroke::new(2.0, INK));
}
