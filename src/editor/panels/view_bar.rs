//! The sliders that float at the foot of the view: the section's place, and the time of day.

use super::sun;
use crate::editor::session::Session;
use crate::editor::theme::{self, space};
use crate::editor::viewport::Viewport;
use crate::editor::widgets::{self, Segment};
use crate::geometry::{Bounds, Plane};
use crate::render::Camera;
use crate::shape::Section;
use eframe::egui::*;

const WIDTH: f32 = 340.0;

pub fn show(ctx: &Context, viewport: &mut Viewport, session: &Session) {
    let bounds = session.evaluated.scene.bounds;
    let has_section = viewport.is_cut_by_hand(session) && !bounds.is_empty();
    if !has_section && viewport.moment.is_none() {
        return;
    }
    let foot = viewport.projection().rect.center_bottom() - Vec2::Y * space::LARGE;
    let area = Area::new(Id::new("view bar")).pivot(Align2::CENTER_BOTTOM).fixed_pos(foot).fade_in(false);
    area.show(ctx, |ui| {
        theme::floating(ui.style()).show(ui, |ui| {
            ui.set_width(WIDTH);
            if has_section && let Some(section) = &mut viewport.look.section {
                direction(ui, section, &bounds, &viewport.camera);
                position(ui, section, &bounds);
            }
            sun::hour_slider(ui, viewport, session);
        })
    });
}

fn direction(ui: &mut Ui, section: &mut Section, bounds: &Bounds, camera: &Camera) {
    /// Each with the axis that it is square to.
    const DIRECTIONS: [(&str, Option<usize>); 4] =
        [("Level", Some(1)), ("East–west", Some(2)), ("North–south", Some(0)), ("Facing me", None)];
    let current = if let Section::Across { axis, .. } = section { Some(*axis) } else { None };
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), space::ROW));
    let segments = DIRECTIONS.map(|(label, axis)| Segment::new(label, axis == current));
    match widgets::segments(ui, rect, Id::new("section"), &segments).map(|index| DIRECTIONS[index].1) {
        Some(Some(axis)) if current != Some(axis) => {
            *section = Section::Across { axis, level: bounds.centre()[axis] }
        }
        Some(None) => {
            let [middle, right] =
                [camera.target, camera.axes().x_axis].map(|point| Plane::Plan.project(point));
            *section = Section::Along([-10.0, 10.0].map(|metres| middle + right * metres));
        }
        _ => {}
    }
}

fn position(ui: &mut Ui, section: &mut Section, bounds: &Bounds) {
    match section {
        Section::Across { axis, level } => {
            widgets::slider_row(ui, "Cut at", level, bounds.min[*axis]..=bounds.max[*axis], "m")
        }
        Section::Along(ends) => {
            let across = (ends[1] - ends[0]).normalize().perp();
            let before = across.dot(ends[0] - Plane::Plan.project(bounds.centre()));
            let reach = Plane::Plan.project(bounds.size()).dot(across.abs()) / 2.0;
            let mut after = before;
            widgets::slider_row(ui, "Cut at", &mut after, -reach..=reach, "m");
            *ends = ends.map(|end| end + across * (after - before));
        }
    }
}
