//! A label with its field. The fields of a panel line up, and keep their width whatever is pointed at.

use super::text::{explanation, fitted};
use crate::editor::theme::{self, Icon, icons, space};
use eframe::egui::*;

const LABEL_SHARE: f32 = 0.44;
const WIDEST_LABEL: f32 = 140.0;
/// At a row's end, for its button.
const GUTTER: f32 = 20.0;

pub struct Row {
    pub field: Rect,
    label: Response,
    whole: Rect,
}

impl Row {
    /// It has room for a button at its end.
    pub fn new(ui: &mut Ui, label: &str) -> Self {
        Self::full(ui, label).with_gutter()
    }

    /// Its field reaches its end.
    pub fn full(ui: &mut Ui, label: &str) -> Self {
        Self::divided(ui, label, (ui.available_width() * LABEL_SHARE).min(WIDEST_LABEL))
    }

    /// Its field is only as wide as a number needs, and it has room for a button.
    pub fn short(ui: &mut Ui, label: &str) -> Self {
        const FIELD: f32 = 64.0;
        Self::divided(ui, label, ui.available_width() - FIELD - GUTTER).with_gutter()
    }

    /// It is all field, but for the room for a button.
    pub fn unlabelled(ui: &mut Ui) -> Self {
        Self::divided(ui, "", 0.0).with_gutter()
    }

    fn with_gutter(mut self) -> Self {
        self.field.max.x -= GUTTER;
        self
    }

    pub(super) fn divided(ui: &mut Ui, text: &str, label_width: f32) -> Self {
        let (id, whole) = ui.allocate_space(vec2(ui.available_width(), space::ROW));
        let (label, field) = whole.split_left_right_at_x((whole.left() + label_width).round());
        let room = label.with_max_x(label.right() - space::SMALL);
        fitted(ui.painter(), room, Align::Min, text, theme::body(), theme::faint());
        Self { field, label: ui.interact(label, id, Sense::hover()), whole }
    }

    /// Gives its label a tooltip, which ends with the name that the file has for it.
    pub fn explained(self, name: &str, help: impl FnOnce() -> String) -> Self {
        self.label.clone().on_hover_ui(|ui| explanation(ui, name, &help()));
        self
    }

    /// Fills its field with a value that cannot be changed.
    pub fn reading(&self, ui: &Ui, name: &str, value: &str) {
        let rect = self.field.shrink2(vec2(space::MEDIUM, 0.0));
        fitted(ui.painter(), rect, Align::Min, value, theme::body(), theme::text());
        self.label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{name}: {value}")));
    }

    /// The button at its end, which shows while the row is pointed at.
    pub fn button(&self, ui: &Ui, icon: Icon, name: &str) -> Response {
        hover_button(ui, self.gutter(), ui.rect_contains_pointer(self.whole), icon, name)
    }

    pub fn menu_button(&self, ui: &Ui, name: &str) -> Response {
        self.button(ui, icons::MORE, name)
    }

    /// A button at its end that always shows.
    pub fn lasting_button(&self, ui: &Ui, icon: Icon, name: &str) -> Response {
        hover_button(ui, self.gutter(), true, icon, name)
    }

    fn gutter(&self) -> Rect {
        self.whole.with_min_x(self.whole.right() - GUTTER + space::TINY)
    }
}

/// An icon that is always there for the keyboard. It is seen if `is_shown`, or while it has the focus or an open menu.
pub fn hover_button(ui: &Ui, rect: Rect, is_shown: bool, icon: Icon, name: &str) -> Response {
    let response = ui.interact(rect, ui.id().with(name), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    if is_shown || response.has_focus() || Popup::is_id_open(ui.ctx(), Popup::default_response_id(&response))
    {
        icon.paint(
            ui.painter(),
            rect.center(),
            if response.hovered() { theme::text() } else { theme::faint() },
        );
    }
    response.on_hover_text(name)
}

/// A place for widgets within a rectangle, from left to right.
pub fn within(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)))
}

/// As [`within`], from right to left.
pub fn within_from_right(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::right_to_left(Align::Center)))
}

/// Takes the room for one row, as wide as the panel.
pub fn take_row(ui: &mut Ui) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), space::ROW)).1
}

/// Equal cells across a rectangle.
pub fn cells(rect: Rect, count: usize) -> impl Iterator<Item = Rect> {
    let pitch = (rect.width() + space::TINY) / count as f32;
    let size = vec2(pitch - space::TINY, rect.height());
    (0..count).map(move |index| Rect::from_min_size(rect.min + Vec2::X * pitch * index as f32, size))
}
