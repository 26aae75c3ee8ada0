//! Text by its purpose.

use crate::base::words::capitalised;
use crate::editor::theme::{self, Icon, icons, space};
use crate::editor::wording::{plain, worded};
use crate::engine::Severity;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::*;

/// Draws text on one line within a rectangle, cut short if it must be. Gives the room that it takes.
pub fn fitted(
    painter: &Painter,
    rect: Rect,
    align: Align,
    text: impl ToString,
    font: FontId,
    colour: Color32,
) -> Rect {
    let mut job = LayoutJob::simple_singleline(text.to_string(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width());
    let galley = painter.layout_job(job);
    let taken = Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect);
    painter.galley(taken.min, galley, colour);
    taken
}

pub fn strong(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).font(theme::strong()))
}

/// A remark on what stands above it.
pub fn caption(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).font(theme::small()).color(theme::faint())).wrap())
}

/// The tooltip of something that a file names.
pub fn explanation(ui: &mut Ui, name: &str, help: &str) {
    strong(ui, worded(name));
    if !help.is_empty() {
        ui.label(plain(help));
    }
    caption(ui, format!("In the file: {name}"));
}

/// A warning or an error, which its icon tells apart as well as its colour.
pub fn message(ui: &mut Ui, severity: Severity, text: &str) -> Response {
    let colour = theme::severity(severity);
    let row = ui.horizontal_top(|ui| {
        let (_, rect) = ui.allocate_space(Vec2::splat(Icon::SIZE));
        icons::of_severity(severity).paint(ui.painter(), rect.center(), colour);
        ui.add(Label::new(RichText::new(capitalised(&plain(text))).color(colour)).wrap())
    });
    row.inner
}

/// Text on a dark plate, which reads over any model. Gives the plate.
pub fn plate(painter: &Painter, at: Pos2, anchor: Align2, text: impl ToString) -> Rect {
    plate_clear_of(painter, at, anchor, text, &[]).unwrap_or(Rect::NOTHING)
}

/// A plate, unless it would overlap one of some others.
pub fn plate_clear_of(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: impl ToString,
    others: &[Rect],
) -> Option<Rect> {
    let room = painter.clip_rect().width() - 2.0 * space::HUGE;
    let galley = painter.layout(text.to_string(), theme::body(), theme::BRIGHT, room);
    let rect = anchor.anchor_size(at, galley.size());
    let plate = rect.expand2(vec2(space::SMALL + space::TINY, space::TINY + 1.0));
    if others.iter().any(|other| other.intersects(plate)) {
        return None;
    }
    painter.rect_filled(plate, space::CORNER, theme::PLATE);
    painter.galley(rect.min, galley, theme::BRIGHT);
    Some(plate)
}

/// What a pane says in place of contents that it does not have yet.
pub fn empty_state(ui: &mut Ui, icon: Icon, title: &str, advice: &str) {
    const SIZE: Vec2 = vec2(340.0, 110.0);
    let room = ui.available_rect_before_wrap();
    let rect = Rect::from_center_size(room.center(), SIZE.min(room.size()));
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Center)));
    let (_, rect) = ui.allocate_space(Vec2::splat(space::BAR));
    icon.paint_scaled(ui.painter(), rect.center(), 2.0, theme::faint());
    strong(&mut ui, title);
    ui.weak(advice);
}

/// A box to type in, as wide as there is room, which shows what is typed at once.
pub fn name_field(ui: &mut Ui, id: Id, name: &str, text: &mut String, hint: &str) -> Response {
    let field = TextEdit::singleline(text).id(id).hint_text(hint).vertical_align(Align::Center);
    let response =
        ui.add_sized(vec2(ui.available_width(), space::ROW), field.margin(vec2(space::MEDIUM, 0.0)));
    ui.ctx().accesskit_node_builder(id, |node| node.set_label(name));
    response
}
