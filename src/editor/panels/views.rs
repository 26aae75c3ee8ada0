//! The toolbar's menus for the camera, and for the views that the graph has saved.

use crate::document::{View, free_name};
use crate::editor::session::{Notice, Session};
use crate::editor::viewport::Viewport;
use crate::render::{Camera, Look};
use eframe::egui::*;

pub fn camera_menu(ui: &mut Ui, viewport: &mut Viewport) {
    let camera = &mut viewport.camera;
    let lens = Slider::new(&mut camera.lens, 14.0..=200.0).logarithmic(true).clamping(SliderClamping::Edits);
    ui.add(lens.max_decimals(0).suffix(" mm").text("lens"));
    ui.checkbox(&mut camera.is_upright, "Keep verticals upright");
    ui.checkbox(&mut viewport.look.shows_grid, "Grid on the ground");
}

pub fn views_menu(ui: &mut Ui, viewport: &mut Viewport, session: &mut Session) {
    let views: Vec<_> = session.file().views().map(|(name, view)| (name.clone(), view)).collect();
    let present = View { moment: viewport.moment, ..viewport.look.with(&viewport.camera) };
    for (name, view) in &views {
        ui.horizontal(|ui| {
            if ui.add(Button::new(name.as_str()).truncate().min_size(vec2(150.0, 0.0))).clicked() {
                viewport.go_to(Camera::of(view), Look::of(view), view.moment);
                ui.close();
            }
            if small_button(ui, "⟲", &format!("Replace {name} with the present view")) {
                save(session, name, &present);
            }
            if small_button(ui, "🗙", &format!("Remove the view {name}")) {
                session.edit_file(|file| file.remove_view(name));
            }
        });
    }
    if views.is_empty() {
        ui.weak("A view keeps the camera, the section and the sun in the graph.");
    }
    ui.separator();
    let id = Id::new("name of the view");
    let mut typed = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
    ui.horizontal(|ui| {
        let field = ui.add(TextEdit::singleline(&mut typed).id(id).hint_text("name").desired_width(110.0));
        field.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Name of the view"));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.button("Save this view").clicked() || is_entered {
            let wanted = Some(typed.trim()).filter(|name| !name.is_empty()).unwrap_or("view");
            save(session, &free_name(wanted, |name| views.iter().any(|(own, _)| own == name)), &present);
            typed.clear();
        }
    });
    ui.data_mut(|data| data.insert_temp(id, typed));
}

fn save(session: &mut Session, name: &str, view: &View) {
    session.edit_file(|file| file.set_view(name, view));
    session.notice = Some(Notice::Done(format!("Saved the view “{name}” in the graph")));
}

fn small_button(ui: &mut Ui, sign: &str, label: &str) -> bool {
    let response = ui.button(sign).on_hover_text(label);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    response.clicked()
}
