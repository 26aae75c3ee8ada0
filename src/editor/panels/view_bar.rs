//! The controls under the view: the section's place, the time of day, and the level at which assets are shown.

use super::sun;
use crate::base::words::counted;
use crate::editor::session::Session;
use crate::editor::theme::{self, space};
use crate::editor::viewport::Viewport;
use crate::editor::widgets::{self, Segment};
use crate::exchange::assets::AssetView;
use crate::geometry::{Bounds, Plane};
use crate::render::Camera;
use crate::shape::Section;
use eframe::egui::*;

/// A control is at least this wide. Those that do not fit side by side go one under the other.
const CONTROL: f32 = 280.0;

pub fn show(ui: &mut Ui, viewport: &mut Viewport, session: &mut Session) {
    let bounds = session.evaluated.scene.bounds;
    let has_section = viewport.is_cut_by_hand(session) && !bounds.is_empty();
    let has_levels = !session.evaluated.asset_views.is_empty();
    let before_levels = 2 * usize::from(has_section) + usize::from(viewport.moment.is_some());
    let count = before_levels + 2 * usize::from(has_levels);
    if count == 0 {
        return;
    }
    let columns = ((ui.available_width() / (CONTROL + space::LARGE)) as usize).clamp(1, count);
    let pitch = space::ROW + space::SMALL;
    let height = count.div_ceil(columns) as f32 * pitch + space::MEDIUM;
    let panel = Panel::bottom("view bar")
        .resizable(false)
        .exact_size(height)
        .frame(Frame::new().fill(theme::panel()));
    panel.show(ui, |ui| {
        let room = ui.max_rect().shrink(space::SMALL + space::TINY);
        let size = vec2(room.width() / columns as f32, space::ROW);
        let mut cell = |index: usize| {
            let corner = room.min + vec2((index % columns) as f32 * size.x, (index / columns) as f32 * pitch);
            let rect = Rect::from_min_size(corner, size).shrink2(Vec2::X * space::MEDIUM);
            ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect))
        };
        if has_section && let Some(section) = &mut viewport.look.section {
            direction(&mut cell(0), section, &bounds, &viewport.camera);
            position(&mut cell(1), section, &bounds);
        }
        if viewport.moment.is_some() {
            sun::hour_slider(&mut cell(before_levels - 1), viewport, session);
        }
        if has_levels {
            levels(&mut cell(before_levels), session);
            let mut ui = cell(before_levels + 1);
            let row = widgets::take_row(&mut ui);
            widgets::within(&mut ui, row).weak(counted(session.evaluated.shown_triangles, "triangle"));
        }
    });
}

fn levels(ui: &mut Ui, session: &mut Session) {
    let segment = |&view: &AssetView| {
        let label = match view {
            AssetView::Full => "Full".to_owned(),
            AssetView::Level(number) => format!("LOD {number}"),
            AssetView::Colliders => "Collider".to_owned(),
        };
        Segment::new(&label, view == session.asset_view()).named(format!("Show assets: {label}"))
    };
    let views = &session.evaluated.asset_views;
    let rect = widgets::take_row(ui);
    if let Some(index) =
        widgets::segments(ui, rect, Id::new("levels"), &Vec::from_iter(views.iter().map(segment)))
    {
        session.set_asset_view(views[index]);
    }
}

fn direction(ui: &mut Ui, section: &mut Section, bounds: &Bounds, camera: &Camera) {
    /// Each with the axis that it is square to.
    const DIRECTIONS: [(&str, Option<usize>); 4] =
        [("Level", Some(1)), ("East–west", Some(2)), ("North–south", Some(0)), ("Facing me", None)];
    let current = if let Section::Across { axis, .. } = section { Some(*axis) } else { None };
    let rect = widgets::take_row(ui);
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
