//! The needle in the corner of the view, which points north.

use super::projection::Projection;
use crate::editor::theme::{self, space};
use eframe::egui::*;
use glam::DVec3;

const RADIUS: f32 = 22.0;

/// `true_north` is in degrees clockwise from −Z. Gives whether it was clicked.
pub fn show(ui: &Ui, projection: &Projection, true_north: f64) -> bool {
    const NAME: &str = "North. Click to look from above";
    let centre = projection.rect.left_bottom() + vec2(1.0, -1.0) * (RADIUS + space::LARGE);
    let response = ui.interact(
        Rect::from_center_size(centre, Vec2::splat(2.0 * RADIUS)),
        Id::new("compass"),
        Sense::click(),
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, NAME));

    // It lies as on a map that is held with the way ahead at its top, so it can be read in an elevation too.
    let (sin, cos) = true_north.to_radians().sin_cos();
    let north = DVec3::new(sin, 0.0, -cos);
    let right = projection.camera.axes().x_axis;
    let way = vec2(north.dot(right) as f32, -north.dot(DVec3::Y.cross(right)) as f32);
    let painter = ui.painter();
    let fill = if response.hovered() { theme::hovered() } else { theme::raised() };
    painter.circle(centre, RADIUS, fill, Stroke::new(1.0, theme::on()));
    let base = centre + way * 0.5 * RADIUS;
    let tip = centre + way * (RADIUS - space::TINY);
    let side = way.rot90() * (space::SMALL + 1.0);
    painter.add(Shape::convex_polygon(vec![tip, base - side, base + side], theme::text(), Stroke::NONE));
    painter.text(centre, Align2::CENTER_CENTER, "N", theme::strong(), theme::text());
    response.on_hover_text(NAME).clicked()
}
