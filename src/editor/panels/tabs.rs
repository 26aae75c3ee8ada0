//! The panes of the dock, under their tabs.

use super::changes::ChangesPane;
use super::command_buttons::Clicked;
use super::drawings::DrawingsPane;
use super::options::OptionsPane;
use super::schedule::SchedulePane;
use super::{graph_pane, items, toolbar, view_pane};
use crate::editor::dock::Pane;
use crate::editor::theme::{self, Icon, icons, space};
use crate::editor::viewport::Graphics;
use crate::editor::widgets;
use crate::editor::workspace::Workspace;
use eframe::egui::*;
use egui_tiles::{Behavior, ResizeState, SimplificationOptions, TabState, TileId, Tiles, UiResponse};

/// In a tab bar of less than this width, a tab that is behind another shows only its icon.
const WIDE_BAR: f32 = 640.0;
/// In one of less than this, so do the buttons.
const NARROW_BAR: f32 = 500.0;

/// What the panes keep between frames.
#[derive(Default)]
pub struct Tabs {
    changes: ChangesPane,
    drawings: DrawingsPane,
    options: OptionsPane,
    schedule: SchedulePane,
}

impl Tabs {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, graphics: &mut dyn Graphics) -> Clicked {
        let mut tree = workspace.dock().lend();
        let dragged = tree.dragged_id(ui.ctx());
        let mut showing = Showing { tabs: self, workspace, graphics, clicked: None, bar_width: 0.0 };
        tree.ui(&mut showing, ui);
        let clicked = showing.clicked;
        workspace.dock().take_back(tree, dragged);

        // A pane that is out of sight does no work, and leaves no mark on the model.
        if !workspace.is_in_front(Pane::Model) {
            workspace.model_menu = None;
        }
        if !workspace.is_in_front(Pane::Changes) {
            self.changes.rest(workspace);
        }
        if !workspace.is_in_front(Pane::Schedule) {
            self.schedule.rest(workspace);
        }
        if !workspace.preferences.dock.is_open(Pane::Drawings) {
            self.drawings.rest();
        }
        if !workspace.preferences.dock.is_open(Pane::Options) {
            self.options.rest();
        }
        clicked
    }
}

/// One frame of the dock.
struct Showing<'a> {
    tabs: &'a mut Tabs,
    workspace: &'a mut Workspace,
    graphics: &'a mut dyn Graphics,
    clicked: Clicked,
    /// Of the tab bar that is being shown.
    bar_width: f32,
}

impl Behavior<Pane> for Showing<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        let Self { tabs, workspace, graphics, clicked, .. } = self;
        ui.shrink_clip_rect(ui.max_rect());
        ui.painter().rect_filled(ui.max_rect(), 0.0, theme::panel());
        match pane {
            Pane::Model => *clicked = view_pane::show(ui, workspace, *graphics).or(*clicked),
            Pane::Graph => *clicked = graph_pane::show(ui, workspace).or(*clicked),
            Pane::Schedule => tabs.schedule.show(ui, workspace),
            Pane::Drawings => tabs.drawings.show(ui, workspace),
            Pane::Options => tabs.options.show(ui, workspace),
            Pane::Changes => tabs.changes.show(ui, workspace),
            Pane::Items => items::show(ui, &workspace.session),
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        pane.title().into()
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<Pane>,
        ui: &mut Ui,
        id: Id,
        tile: TileId,
        state: &TabState,
    ) -> Response {
        let pane = tiles.get_pane(&tile).copied();
        let title = pane.map_or("Panes", Pane::title);
        let has_title = state.active || self.bar_width >= WIDE_BAR;
        let closable = pane.filter(|pane| has_title && *pane != Pane::Model);
        let ink = if state.active { theme::text() } else { theme::faint() };
        let galley = ui.painter().layout_no_wrap(title.to_owned(), theme::strong(), ink);
        let start = space::LARGE + Icon::SIZE + space::SMALL;
        let end = if closable.is_some() { space::ROW + space::SMALL } else { space::LARGE };
        let width = if has_title { start + galley.size().x + end } else { start + space::SMALL };
        let (_, rect) = ui.allocate_space(vec2(width, ui.available_height()));
        let response = ui.interact(rect, id, Sense::click_and_drag());
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::Button, true, state.active, format!("{title} tab"))
        });
        if state.is_being_dragged {
            return response;
        }
        let painter = ui.painter();
        let icon = pane.map_or(icons::BESIDE, Pane::icon);
        icon.paint(painter, rect.left_center() + Vec2::X * (space::LARGE + Icon::SIZE / 2.0), ink);
        if !has_title {
            return response.on_hover_text(title);
        }
        painter.galley(rect.left_center() + vec2(start, -galley.size().y / 2.0), galley, ink);
        if state.active {
            let underline = rect.with_min_y(rect.bottom() - space::TINY).shrink2(Vec2::X * space::MEDIUM);
            painter.rect_filled(underline, 1.0, theme::text());
        }
        if let Some(pane) = closable {
            let place = rect.with_min_x(rect.right() - end).shrink(space::SMALL);
            let is_shown = state.active || ui.rect_contains_pointer(rect);
            if widgets::hover_button(ui, place, is_shown, icons::CLOSE, &format!("Close {title}")).clicked() {
                self.workspace.dock().close(pane);
            }
        }
        response
    }

    fn top_bar_right_ui(
        &mut self,
        tiles: &Tiles<Pane>,
        ui: &mut Ui,
        _: TileId,
        tabs: &egui_tiles::Tabs,
        _: &mut f32,
    ) {
        let bar = ui.max_rect();
        self.bar_width = bar.width();
        let is_narrow = bar.width() < NARROW_BAR;
        ui.painter().hline(bar.x_range(), bar.bottom() - 0.5, Stroke::new(1.0, theme::line()));
        ui.spacing_mut().item_spacing.x = space::TINY;
        ui.add_space(space::SMALL);
        let clicked = match tabs.active.and_then(|tile| tiles.get_pane(&tile)) {
            Some(Pane::Model) => toolbar::show(ui, self.workspace, is_narrow),
            Some(Pane::Graph) => graph_pane::toolbar(ui, self.workspace, is_narrow),
            _ => None,
        };
        self.clicked = clicked.or(self.clicked);
    }

    /// A whole bar that was dropped on another would make tabs within a tab.
    fn is_tile_draggable(&self, tiles: &Tiles<Pane>, tile: TileId) -> bool {
        tiles.get_pane(&tile).is_some()
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..SimplificationOptions::default() }
    }

    fn tab_bar_height(&self, _: &Style) -> f32 {
        space::BAR
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        theme::panel()
    }

    fn min_size(&self) -> f32 {
        4.0 * space::BAR
    }

    fn resize_stroke(&self, _: &Style, state: ResizeState) -> Stroke {
        Stroke::new(1.0, if state == ResizeState::Idle { theme::line() } else { theme::text() })
    }

    fn drag_preview_color(&self, _: &Visuals) -> Color32 {
        theme::text().gamma_multiply(0.15)
    }
}
