//! The sections of a panel: under a heading, or in a fold.

use super::tabbing::followed;
use super::text::fitted;
use crate::editor::theme::{self, Icon, icons, space};
use eframe::egui::*;

/// A part of a panel that keeps to a rectangle, with a line above it unless it is the first.
pub fn zone(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    if rect.top() > ui.max_rect().top() {
        ui.painter().hline(rect.x_range(), rect.top() + 0.5, Stroke::new(1.0, theme::line()));
    }
    let mut zone = ui.new_child(UiBuilder::new().id(Id::new(("zone", name))).max_rect(rect));
    zone.shrink_clip_rect(rect);
    zone
}

/// Takes the bar at the top of a zone, and gives the room within its margins.
pub fn title_bar(ui: &mut Ui) -> Rect {
    let (_, bar) = ui.allocate_space(vec2(ui.available_width(), space::BAR));
    ui.add_space(-ui.spacing().item_spacing.y);
    (bar - Margin { left: space::LARGE as i8, right: space::MEDIUM as i8, top: 0, bottom: 0 })
        .shrink2(Vec2::Y * space::SMALL)
}

/// The rest of a zone, padded, which scrolls if it must.
pub fn scrolling<T>(
    ui: &mut Ui,
    id: impl std::hash::Hash + std::fmt::Debug,
    contents: impl FnOnce(&mut Ui) -> T,
) -> T {
    let area = ScrollArea::vertical().id_salt(id).auto_shrink(false).min_scrolled_height(0.0);
    area.show(ui, |ui| followed(ui, |ui| padded(ui, contents))).inner
}

/// Keeps a panel's contents off its edges.
pub fn padded<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let [left, right] = [space::LARGE, space::MEDIUM].map(|margin| margin as i8);
    let frame = Frame::new().inner_margin(Margin { left, right, top: 0, bottom: right });
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    });
    shown.inner
}

/// Takes a row for a title. Gives what is left of the row.
pub fn heading(ui: &mut Ui, title: &str) -> Rect {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), space::BAR - space::SMALL));
    title_in(ui, id, rect.with_min_y(rect.bottom() - space::ROW), title)
}

/// Writes a title in a rectangle, and gives what is left of that.
pub fn title_in(ui: &Ui, id: Id, rect: Rect, title: &str) -> Rect {
    let taken = fitted(ui.painter(), rect, Align::Min, title, theme::strong(), theme::text());
    ui.interact(taken, id, Sense::hover())
        .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, title));
    rect.with_min_x(taken.right() + space::MEDIUM)
}

/// A section that folds away. Whether it is open goes by its title, and so outlasts the selection.
pub struct Fold<'a> {
    title: &'a str,
    /// What it says of its contents, at its right end.
    summary: (String, Color32),
    starts_open: bool,
}

impl<'a> Fold<'a> {
    pub fn closed(title: &'a str) -> Self {
        Self { title, summary: (String::new(), theme::faint()), starts_open: false }
    }

    pub fn open(title: &'a str) -> Self {
        Self { starts_open: true, ..Self::closed(title) }
    }

    pub fn summed_up(self, summary: impl ToString) -> Self {
        self.summed_up_in(summary, theme::faint())
    }

    pub fn summed_up_in(self, summary: impl ToString, colour: Color32) -> Self {
        Self { summary: (summary.to_string(), colour), ..self }
    }

    fn id(&self) -> Id {
        Id::new(("fold", self.title))
    }

    pub fn is_open(&self, ctx: &Context) -> bool {
        ctx.data(|data| data.get_temp(self.id())).unwrap_or(self.starts_open)
    }

    pub fn show<T>(&self, ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> Option<T> {
        let rect = super::take_row(ui);
        self.header(ui, rect).then(|| contents(ui))
    }

    /// Draws just its title in a rectangle, and gives whether it is open.
    pub fn header(&self, ui: &Ui, rect: Rect) -> bool {
        let response = ui.interact(rect, ui.id().with(self.id()), Sense::click());
        let is_open = self.is_open(ui.ctx()) != response.clicked();
        if response.clicked() {
            ui.data_mut(|data| data.insert_temp(self.id(), is_open));
        }
        response.widget_info(|| WidgetInfo::labeled(WidgetType::CollapsingHeader, true, self.title));
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_expanded(is_open));
        let painter = ui.painter();
        let (caret, rest) = rect.split_left_right_at_x(rect.left() + Icon::SIZE);
        let ink = if response.hovered() { theme::text() } else { theme::faint() };
        let icon = if is_open { icons::DOWN } else { icons::RIGHT };
        icon.paint_scaled(painter, caret.center() - Vec2::X * space::TINY, 0.75, ink);
        let title = fitted(painter, rest, Align::Min, self.title, theme::strong(), theme::text());
        let (summary, colour) = &self.summary;
        let room = rest.with_min_x(title.right()).shrink2(vec2(space::SMALL, 0.0));
        fitted(painter, room, Align::Max, summary, theme::small(), *colour);
        is_open
    }
}
