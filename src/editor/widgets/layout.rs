//! Rows, headings and cells: the pieces that panels are laid out with.

use crate::document::{Value, Wire};
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::*;

/// Draws text on one line within a rectangle, cut short if it must be.
pub fn fitted(
    painter: &Painter,
    rect: Rect,
    align: Align,
    text: impl ToString,
    font: FontId,
    colour: Color32,
) {
    let mut job = LayoutJob::simple_singleline(text.to_string(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width());
    let galley = painter.layout_job(job);
    painter.galley(
        Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect).min,
        galley,
        colour,
    );
}

/// A value as it is read, not as the file writes it.
pub fn in_words(value: &Value) -> String {
    match (value.as_text(), Wire::of(value)) {
        (Some(text), _) => text.to_string(),
        (_, Some(wire)) => wire.to_string(),
        _ if value.wires().is_empty() => value.to_string(),
        _ => value.parts().map(in_words).collect::<Vec<_>>().join(", "),
    }
}

/// A message or a help text with quotation marks for its backticks, and no word of how a file writes a wire.
pub fn plain(text: &str) -> String {
    let text = text.replace(" such as (from: \"node\")", "");
    let parts = text.split('`').enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { format!("“{part}”") } else { part.to_owned() }).collect()
}

/// Equal cells across a rectangle.
pub fn cells(rect: Rect, count: usize) -> impl Iterator<Item = Rect> {
    let pitch = (rect.width() + 2.0) / count as f32;
    (0..count).map(move |index| {
        Rect::from_min_size(rect.min + vec2(pitch * index as f32, 0.0), vec2(pitch - 2.0, rect.height()))
    })
}

/// Takes a row of a panel, writes its label, and gives the label's response and the rest of the row.
pub fn row(ui: &mut Ui, label: &str, colour: Color32) -> (Response, Rect) {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y));
    let (name, rest) = rect.split_left_right_at_x(rect.left() + 98.0);
    fitted(
        ui.painter(),
        name.with_max_x(name.right() - 4.0),
        Align::Min,
        label,
        TextStyle::Body.resolve(ui.style()),
        colour,
    );
    (ui.interact(name, id, Sense::CLICK), rest)
}

/// Takes a small square button off the right end of a row.
pub fn end_button(ui: &mut Ui, rect: &mut Rect, sign: &str, label: &str) -> Response {
    let (rest, end) = rect.split_left_right_at_x(rect.right() - rect.height());
    *rect = rest.with_max_x(rest.right() - 2.0);
    let response = ui.new_child(UiBuilder::new().max_rect(end)).put(end, Button::new(sign).frame(false));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    response.on_hover_text(label)
}

/// Takes a row for a title, and gives it so that buttons can go at its end.
pub fn heading(ui: &mut Ui, title: &str) -> Rect {
    ui.add_space(4.0);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 22.0));
    fitted(
        ui.painter(),
        rect,
        Align::Min,
        title,
        FontId::proportional(15.0),
        ui.visuals().strong_text_color(),
    );
    rect
}
