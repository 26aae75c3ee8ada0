//! Buttons, by how much they should draw the eye.

use super::text::fitted;
use crate::editor::theme::{self, Icon, icons, space};
use eframe::egui::*;

#[derive(Clone, Copy, PartialEq)]
enum Weight {
    Primary,
    Plain,
    Quiet,
    Dangerous,
}

#[derive(Clone, Copy)]
pub struct PushButton<'a> {
    weight: Weight,
    label: &'a str,
    /// For screen readers, and the tooltip of a bare icon.
    name: &'a str,
    /// Its shortcut, for the tooltip.
    keys: &'a str,
    icon: Option<Icon>,
    /// `None` unless it is a switch.
    is_on: Option<bool>,
    opens_menu: bool,
    min_size: Vec2,
}

impl<'a> PushButton<'a> {
    fn new(weight: Weight, label: &'a str) -> Self {
        let min_size = Vec2::splat(space::ROW);
        Self { weight, label, name: label, keys: "", icon: None, is_on: None, opens_menu: false, min_size }
    }

    /// The step to take next. A dialog or a page has only one.
    pub fn primary(label: &'a str) -> Self {
        Self::new(Weight::Primary, label)
    }

    pub fn plain(label: &'a str) -> Self {
        Self::new(Weight::Plain, label)
    }

    /// It has no fill until it is pointed at, as suits a bar.
    pub fn quiet(label: &'a str) -> Self {
        Self::new(Weight::Quiet, label)
    }

    /// It throws work away.
    pub fn dangerous(label: &'a str) -> Self {
        Self::new(Weight::Dangerous, label).with_icon(icons::REMOVE)
    }

    /// A quiet one with no label.
    pub fn icon(icon: Icon, name: &'a str) -> Self {
        Self::quiet("").with_icon(icon).named(name)
    }

    pub fn with_icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    pub fn named(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    pub fn with_keys(self, keys: &'a str) -> Self {
        Self { keys, ..self }
    }

    pub fn switched(self, is_on: bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }

    pub fn opening_a_menu(self) -> Self {
        Self { opens_menu: true, ..self }
    }

    pub fn at_least(self, min_size: Vec2) -> Self {
        Self { min_size, ..self }
    }

    pub(super) fn is_dangerous(self) -> bool {
        self.weight == Weight::Dangerous
    }

    fn fill(self, is_hovered: bool) -> Color32 {
        match self.weight {
            Weight::Primary if is_hovered => theme::primary_hovered(),
            Weight::Primary => theme::primary(),
            _ if self.is_on == Some(true) => theme::on(),
            _ if is_hovered => theme::hovered(),
            Weight::Plain => theme::control(),
            Weight::Quiet | Weight::Dangerous => Color32::TRANSPARENT,
        }
    }

    fn ink(self) -> Color32 {
        match self.weight {
            Weight::Primary => theme::BRIGHT,
            Weight::Dangerous => theme::bad(),
            Weight::Plain | Weight::Quiet => theme::text(),
        }
    }
}

impl Widget for PushButton<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let font = if self.weight == Weight::Primary { theme::strong() } else { theme::body() };
        let galley = ui.painter().layout_no_wrap(self.label.to_owned(), font, self.ink());
        let has_label = !self.label.is_empty();
        let gap = if has_label { space::SMALL + space::TINY } else { 0.0 };
        let icon_width = if self.icon.is_some() { Icon::SIZE + gap } else { 0.0 };
        let caret_width = if self.opens_menu { Icon::SIZE } else { 0.0 };
        let width = icon_width + galley.size().x + caret_width;
        let padding = if has_label { ui.spacing().button_padding.x } else { 0.0 };
        let size = vec2(width + 2.0 * padding, 0.0).max(self.min_size).round();
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo {
            selected: self.is_on,
            ..WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), self.name)
        });

        let painter = ui.painter();
        painter.rect_filled(rect, space::CORNER, self.fill(response.hovered()));
        let contents = Rect::from_center_size(rect.center(), vec2(width, galley.size().y));
        let half_an_icon = Vec2::X * Icon::SIZE / 2.0;
        if let Some(icon) = self.icon {
            icon.paint(painter, contents.left_center() + half_an_icon, self.ink());
        }
        if self.opens_menu {
            let middle = contents.right_center() - 0.7 * half_an_icon;
            icons::DOWN.paint_scaled(painter, middle, 0.7, theme::faint());
        }
        painter.galley(contents.min + Vec2::X * icon_width, galley, self.ink());
        if has_label && self.keys.is_empty() {
            response
        } else {
            named_on_hover(response, self.name, self.keys)
        }
    }
}

/// Gives a control a tooltip with its name and its shortcut.
pub fn named_on_hover(response: Response, name: &str, keys: &str) -> Response {
    let tip = |ui: &mut Ui| {
        ui.horizontal(|ui| {
            ui.label(name);
            if !keys.is_empty() {
                ui.weak(keys);
            }
        });
    };
    response.on_hover_ui(tip).on_disabled_hover_ui(tip)
}

/// One line of a list, as wide as there is room. `detail` stands at its end.
pub fn list_entry(ui: &mut Ui, icon: Option<Icon>, label: &str, detail: &str, is_on: bool) -> Response {
    let size = vec2(ui.available_width(), space::ROW + space::TINY);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), is_on, label));
    let painter = ui.painter();
    if is_on || response.hovered() {
        painter.rect_filled(rect, space::CORNER, if is_on { theme::on() } else { theme::control() });
    }
    let faint = if is_on { theme::text() } else { theme::faint() };
    let mut text = rect.shrink2(Vec2::X * space::MEDIUM);
    if let Some(icon) = icon {
        icon.paint(painter, text.left_center() + Vec2::X * Icon::SIZE / 2.0, faint);
        text.min.x += Icon::SIZE + space::MEDIUM;
    }
    let taken = fitted(painter, text, Align::Min, label, theme::body(), theme::text());
    if text.right() - taken.right() > space::BAR {
        fitted(
            painter,
            text.with_min_x(taken.right() + space::MEDIUM),
            Align::Max,
            detail,
            theme::small(),
            faint,
        );
    }
    let is_cut = taken.right() > text.right() - space::LARGE;
    if is_cut { response.on_hover_text(label) } else { response }
}

/// One of some choices that stand side by side.
pub struct Segment {
    pub label: String,
    /// For screen readers and the tooltip.
    pub name: String,
    pub is_on: bool,
}

impl Segment {
    pub fn new(label: &str, is_on: bool) -> Self {
        Self { label: label.to_owned(), name: label.to_owned(), is_on }
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }
}

/// Fills a rectangle with some choices, each as wide as its label needs. Gives the index of the one that was clicked.
pub fn segments(ui: &Ui, rect: Rect, id: Id, segments: &[Segment]) -> Option<usize> {
    let painter = ui.painter();
    let width = |segment: &Segment| {
        painter.layout_no_wrap(segment.label.clone(), theme::body(), theme::text()).size().x
    };
    let spare = (rect.width() - segments.iter().map(width).sum::<f32>()) / segments.len() as f32;
    painter.rect_filled(rect, space::CORNER, theme::control());
    let mut rest = rect;
    let mut clicked = None;
    for (index, segment) in segments.iter().enumerate() {
        let cell;
        (cell, rest) = rest.split_left_right_at_x(rest.left() + width(segment) + spare);
        let response = ui.interact(cell, id.with(index), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), segment.is_on, &segment.name)
        });
        if segment.is_on || response.hovered() {
            painter.rect_filled(
                cell,
                space::CORNER,
                if segment.is_on { theme::on() } else { theme::hovered() },
            );
        }
        let ink = if segment.is_on { theme::text() } else { theme::faint() };
        fitted(painter, cell, Align::Center, &segment.label, theme::body(), ink);
        if response.clicked() {
            clicked = Some(index);
        }
        if segment.name != segment.label {
            response.on_hover_text(&segment.name);
        }
    }
    clicked
}
