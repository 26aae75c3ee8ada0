//! The row of tools above the view.

use super::{sun, views};
use crate::base::words::capitalised;
use crate::editor::building::floors;
use crate::editor::building::sketching::SketchKind;
use crate::editor::commands::{self, Command, Menu, named};
use crate::editor::session::Session;
use crate::editor::viewport::Viewport;
use crate::geometry::{Bounds, Plane};
use crate::render::Camera;
use crate::render::{Style, Viewpoint};
use crate::shape::Section;
use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::*;

/// The width of the first two menus, at its greatest.
const FIRST_MENUS: f32 = 176.0;
const WALK: &Command = named("Walk");
const WALLS: &Command = named("Draw walls");
const TAPE: &Command = named("Tape measure");
const FIGURE: &Command = named("Figure for scale");
const SECTION: &Command = named("Section plane");

pub fn show(ui: &mut Ui, viewport: &mut Viewport, session: &mut Session) -> Option<&'static Command> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.set_min_width(ui.available_width());
        let current = Viewpoint::ALL.into_iter().find(|(viewpoint, _)| {
            viewport.camera.is_parallel && viewpoint.turn(viewport.camera) == viewport.camera
        });
        let menus =
            [("✏ Draw", Menu::Draw), (current.map_or("perspective", |current| current.1), Menu::Viewpoint)];
        for (title, menu) in menus {
            chosen = commands::menu_button(ui, &format!("{title} ⏷"), menu, session).or(chosen);
        }
        // The viewpoints' names differ in length, and what follows must stay under the pointer.
        ui.add_space((ui.max_rect().left() + FIRST_MENUS - ui.cursor().left()).max(0.0));
        ui.menu_button(format!("{} ⏷", Style::ALL[viewport.look.style as usize].1), |ui| {
            for (style, name) in Style::ALL {
                ui.selectable_value(&mut viewport.look.style, style, name);
            }
        });
        lasting_menu(ui, "☀ Sun ⏷", |ui| sun::menu(ui, viewport, session));
        sun::hour_slider(ui, viewport, session);
        lasting_menu(ui, "Camera ⏷", |ui| views::camera_menu(ui, viewport));
        lasting_menu(ui, "Views ⏷", |ui| views::views_menu(ui, viewport, session));
        storeys(ui, viewport, session);
        let is_by_hand = !viewport.is_open_at_a_floor(session);
        let toggles = [
            ("Wall", WALLS, viewport.is_drawing(SketchKind::Wall)),
            ("Walk", WALK, viewport.is_walking()),
            ("Tape", TAPE, viewport.is_measuring()),
            ("Figure", FIGURE, viewport.shows_figure),
            ("Section", SECTION, viewport.look.section.is_some() && is_by_hand),
        ];
        for (title, command, is_on) in toggles {
            if ui.selectable_label(is_on, title).on_hover_text(command.tooltip(ui.ctx())).clicked() {
                chosen = Some(command);
            }
        }
        let bounds = session.evaluated.scene.bounds;
        if let Some(section) = viewport.look.section.as_mut().filter(|_| is_by_hand && !bounds.is_empty()) {
            place_section(ui, section, &bounds, &viewport.camera);
        }
    });
    chosen
}

/// A low building has a button for each floor, and a taller one a menu.
fn storeys(ui: &mut Ui, viewport: &mut Viewport, session: &Session) {
    const MOST_BUTTONS: usize = 5;
    let floors = floors::to_choose_from(session);
    let chosen = viewport.chosen_floor(session).map(|floor| floor.number());
    let is_short = floors.len() <= MOST_BUTTONS;
    let mut entries = |ui: &mut Ui| {
        for floor in floors.iter().map(Some).chain([None]) {
            let name = floor.map_or("All storeys".to_owned(), |floor| capitalised(&floor.name()));
            let number = floor.map(|floor| floor.number());
            let short = match number {
                Some(0) => "Ground".to_owned(),
                Some(number) => format!(" {number} "),
                None => "All".to_owned(),
            };
            let response = ui.selectable_label(chosen == number, if is_short { &short } else { &name });
            response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, chosen == number, &name));
            if response
                .on_hover_text(if floor.is_some() {
                    format!("{name}: hide what is above, and draw on it")
                } else {
                    name
                })
                .clicked()
            {
                viewport.choose_floor(floor, session);
            }
        }
    };
    if floors.is_empty() {
        return;
    }
    ui.separator();
    if is_short {
        ui.weak("Storey");
        entries(ui);
    } else {
        let title = chosen.map_or("All storeys".to_owned(), |number| capitalised(&floors::name_of(number)));
        ui.menu_button(format!("{title} ⏷"), |ui| ScrollArea::vertical().show(ui, entries));
    }
    ui.separator();
}

/// One that stays open while its controls are used.
fn lasting_menu(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(title).config(config).ui(ui, contents);
}

fn place_section(ui: &mut Ui, section: &mut Section, bounds: &Bounds, camera: &Camera) {
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let is_chosen = matches!(section, Section::Across { axis: own, .. } if *own == axis);
        if ui.selectable_label(is_chosen, name).clicked() && !is_chosen {
            *section = Section::Across { axis, level: bounds.centre()[axis] };
        }
    }
    let facing = ui.selectable_label(matches!(section, Section::Along(_)), "facing");
    if facing.on_hover_text("Upright, and square to the way that you look.").clicked() {
        let [middle, right] = [camera.target, camera.axes().x_axis].map(|point| Plane::Plan.project(point));
        *section = Section::Along([-10.0, 10.0].map(|metres| middle + right * metres));
    }
    ui.spacing_mut().slider_width = 150.0;
    let mut slide = |level: &mut f64, range| {
        ui.add(Slider::new(level, range).clamping(SliderClamping::Never).max_decimals(2).suffix(" m"))
            .changed()
    };
    match section {
        Section::Across { axis, level } => _ = slide(level, bounds.min[*axis]..=bounds.max[*axis]),
        Section::Along(ends) => {
            let across = (ends[1] - ends[0]).normalize().perp();
            let before = across.dot(ends[0] - Plane::Plan.project(bounds.centre()));
            let (mut after, reach) = (before, Plane::Plan.project(bounds.size()).dot(across.abs()) / 2.0);
            if slide(&mut after, -reach..=reach) {
                *ends = ends.map(|end| end + across * (after - before));
            }
        }
    }
}
