//! One line of the outliner.

use crate::editor::theme::{self, Icon, icons, space};
use crate::editor::widgets::{self, fitted};
use eframe::egui::*;

const BUTTON_WIDTH: f32 = 20.0;

pub struct Line<'a> {
    pub depth: usize,
    pub icon: Icon,
    pub label: &'a str,
    /// A count or a value, at its end.
    pub detail: &'a str,
    /// `None` if it has nothing under it.
    pub is_open: Option<bool>,
    pub is_selected: bool,
    /// It or a branch above it is hidden.
    pub is_unseen: bool,
}

/// A line that has been drawn, whose buttons go on from its end.
pub struct ShownLine {
    pub response: Response,
    free: Rect,
}

impl Line<'_> {
    /// `buttons` is how many it leaves room for while it is pointed at.
    pub fn show(&self, ui: &mut Ui, id: Id, name: &str, buttons: u8) -> ShownLine {
        let rect = widgets::take_row(ui);
        let response = ui.interact(rect, id, Sense::click());
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, self.is_selected, name));
        if let Some(is_open) = self.is_open {
            ui.ctx().accesskit_node_builder(id, |node| node.set_expanded(is_open));
        }
        let is_hovered = ui.rect_contains_pointer(rect);
        let painter = ui.painter();
        if self.is_selected || is_hovered {
            let fill = if self.is_selected { theme::selected_row() } else { theme::control() };
            painter.rect_filled(rect.shrink2(Vec2::X * space::SMALL), space::CORNER, fill);
        }
        let caret = rect.left_center() + Vec2::X * (space::LARGE * (self.depth + 1) as f32 + space::TINY);
        if let Some(is_open) = self.is_open {
            (if is_open { icons::DOWN } else { icons::RIGHT }).paint_scaled(
                painter,
                caret,
                0.7,
                theme::faint(),
            );
        }
        let icon = caret + Vec2::X * Icon::SIZE;
        self.icon.paint(painter, icon, if self.is_selected { theme::selected() } else { theme::faint() });

        let free =
            rect.with_max_x(rect.right() - space::MEDIUM).with_min_x(icon.x + space::LARGE + space::TINY);
        let shown_buttons = if is_hovered { buttons } else { buttons.min(1) };
        let mut text = free.with_max_x(free.right() - BUTTON_WIDTH * f32::from(shown_buttons));
        let room = text.with_max_x(text.right() - space::SMALL);
        let detail = fitted(painter, room, Align::Max, self.detail, theme::small(), theme::faint());
        text.max.x = detail.left() - space::SMALL;
        let ink = if self.is_unseen { theme::faint() } else { theme::text() };
        let label = fitted(painter, text, Align::Min, self.label, theme::body(), ink);
        let is_cut = label.right() > text.right() - space::LARGE;
        ShownLine { response: if is_cut { response.on_hover_text(self.label) } else { response }, free }
    }
}

impl ShownLine {
    /// It shows while the line is pointed at, or always if `lasts`.
    pub fn button(&mut self, ui: &mut Ui, icon: Icon, name: &str, lasts: bool) -> Response {
        let place;
        (self.free, place) = self.free.split_left_right_at_x(self.free.right() - BUTTON_WIDTH);
        let is_shown = lasts || ui.rect_contains_pointer(self.response.rect);
        let own = ui.new_child(UiBuilder::new().id(self.response.id.with("buttons")).max_rect(place));
        widgets::hover_button(&own, place, is_shown, icon, name)
    }

    /// Gives whether it was clicked.
    pub fn eye(&mut self, ui: &mut Ui, name: &str, is_hidden: bool) -> bool {
        let (icon, verb) = if is_hidden { (icons::HIDDEN, "Show") } else { (icons::SHOWN, "Hide") };
        self.button(ui, icon, &format!("{verb} {name}"), true).clicked()
    }
}
