//! The toolbar's menus for the camera, and for the views that the graph has saved.

use crate::document::{View, free_name};
use crate::editor::session::{Notice, Session};
use crate::editor::theme::{icons, space};
use crate::editor::viewport::Viewport;
use crate::editor::widgets::{self, PushButton};
use crate::render::{Camera, Look};
use eframe::egui::*;

pub fn camera_menu(ui: &mut Ui, viewport: &mut Viewport) {
    let camera = &mut viewport.camera;
    let mut lens = camera.lens.round();
    widgets::slider_row(ui, "Lens", &mut lens, 14.0..=200.0, "mm");
    if lens != camera.lens.round() {
        camera.lens = lens;
    }
    ui.checkbox(&mut camera.is_upright, "Keep verticals upright");
    ui.checkbox(&mut viewport.look.shows_grid, "Grid on the ground");
}

pub fn views_menu(ui: &mut Ui, viewport: &mut Viewport, session: &mut Session) {
    let views: Vec<_> = session.file().views().map(|(name, view)| (name.clone(), view)).collect();
    let present = View { moment: viewport.moment, ..viewport.look.with(&viewport.camera) };
    for (name, view) in &views {
        let rect = widgets::take_row(ui);
        let mut row = widgets::within_from_right(ui, rect);
        row.spacing_mut().item_spacing.x = space::TINY;
        if row.add(PushButton::icon(icons::REMOVE, &format!("Remove the view {name}"))).clicked() {
            session.edit_file(|file| file.remove_view(name));
        }
        if row.add(PushButton::icon(icons::RESET, &format!("Replace {name} with the present view"))).clicked()
        {
            save(session, name, &present);
        }
        let room = row.available_rect_before_wrap();
        if widgets::within(ui, room)
            .add(Button::new(name.as_str()).truncate().min_size(room.size()))
            .clicked()
        {
            viewport.go_to(Camera::of(view), Look::of(view), view.moment);
            ui.close();
        }
    }
    if views.is_empty() {
        ui.weak("A view keeps the camera, the section and the sun in the graph.");
    }
    ui.separator();
    let id = Id::new("name of the view");
    let mut typed = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
    let field = widgets::name_field(ui, id, "Name of the view", &mut typed, "Name");
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.add(PushButton::plain("Save this view")).clicked() || is_entered {
        let wanted = Some(typed.trim()).filter(|name| !name.is_empty()).unwrap_or("view");
        save(session, &free_name(wanted, |name| views.iter().any(|(own, _)| own == name)), &present);
        typed.clear();
    }
    ui.data_mut(|data| data.insert_temp(id, typed));
}

fn save(session: &mut Session, name: &str, view: &View) {
    session.edit_file(|file| file.set_view(name, view));
    session.notice = Some(Notice::Done(format!("Saved the view “{name}” in the graph")));
}
