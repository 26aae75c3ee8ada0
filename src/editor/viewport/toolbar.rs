//! The row of tools above the view.

use super::{Tool, Viewport};
use crate::editor::actions::{self, Action};
use crate::editor::session::Session;
use crate::render::{Style, Viewpoint};
use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::*;

pub fn show(ui: &mut Ui, viewport: &mut Viewport, session: &Session) -> Option<Action> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.set_min_width(ui.available_width());
        let current = Viewpoint::ALL.into_iter().find(|(viewpoint, _)| {
            viewport.camera.is_parallel && viewpoint.turn(viewport.camera) == viewport.camera
        });
        let menus = [
            ("✏ Draw", actions::DRAW_MENU),
            (current.map_or("perspective", |current| current.1), actions::VIEWPOINT_MENU),
        ];
        for (title, menu) in menus {
            chosen = ui
                .menu_button(format!("{title} ⏷"), |ui| actions::menu(ui, menu, session))
                .inner
                .flatten()
                .or(chosen);
        }
        ui.menu_button(format!("{} ⏷", Style::ALL[viewport.look.style as usize].1), |ui| {
            Style::ALL
                .into_iter()
                .for_each(|(style, name)| drop(ui.selectable_value(&mut viewport.look.style, style, name)));
        });
        MenuButton::new("☀ Sun ⏷")
            .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside))
            .ui(ui, |ui| {
                let [bearing, height] = &mut viewport.look.sun;
                ui.add(Slider::new(bearing, 0.0..=360.0).integer().suffix("°").text("from north"));
                ui.add(Slider::new(height, 2.0..=90.0).integer().suffix("°").text("high"));
            });
        let toggles = [
            ("Tape", Action::Tape, matches!(viewport.tool, Tool::Tape(_))),
            ("Figure", Action::Figure, viewport.shows_figure),
            ("Section", Action::Section, viewport.look.section.is_some()),
        ];
        for (title, action, is_on) in toggles {
            chosen = ui
                .selectable_label(is_on, title)
                .on_hover_text(action.tooltip(ui.ctx()))
                .clicked()
                .then_some(action)
                .or(chosen);
        }
        let bounds = session.baked.drawing.bounds;
        if let Some(section) = viewport.look.section.as_mut().filter(|_| !bounds.is_empty()) {
            for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
                if ui.selectable_value(&mut section.axis, axis, name).changed() {
                    section.level = bounds.centre()[axis];
                }
            }
            ui.spacing_mut().slider_width = 150.0;
            let range = bounds.min[section.axis]..=bounds.max[section.axis];
            ui.add(
                Slider::new(&mut section.level, range)
                    .clamping(SliderClamping::Never)
                    .max_decimals(2)
                    .suffix(" m"),
            );
        }
    });
    chosen
}
