//! The axes in the corner of the view. Clicking one looks along it.

use super::marks::{self, AXES};
use super::projection::Projection;
use crate::render::Viewpoint;
use eframe::egui::*;

pub fn show(ui: &Ui, projection: &Projection) -> Option<Viewpoint> {
    let centre = projection.rect.left_bottom() + vec2(46.0, -46.0);
    let axes = projection.camera.axes().transpose();
    let ends = [
        (0, 1.0, "X", Viewpoint::East),
        (1, 1.0, "Y", Viewpoint::Plan),
        (2, 1.0, "Z", Viewpoint::South),
        (0, -1.0, "W", Viewpoint::West),
        (2, -1.0, "N", Viewpoint::North),
    ];
    let mut ends = ends
        .map(|(axis, sign, letter, viewpoint)| (axes.col(axis) * sign, axis, sign > 0.0, letter, viewpoint));
    ends.sort_by(|a, b| a.0.z.total_cmp(&b.0.z));
    let mut clicked = None;
    for (direction, axis, is_positive, letter, viewpoint) in ends {
        let at = centre + vec2(direction.x as f32, -direction.y as f32) * 30.0;
        if is_positive {
            ui.painter().line_segment([centre, at], Stroke::new(2.0, AXES[axis]));
        }
        ui.painter().circle(
            at,
            8.5,
            if is_positive { AXES[axis] } else { Color32::from_gray(0xf0) },
            Stroke::new(1.0, AXES[axis]),
        );
        ui.painter().text(
            at,
            Align2::CENTER_CENTER,
            letter,
            FontId::proportional(11.0),
            if is_positive { Color32::WHITE } else { AXES[axis] },
        );
        let label = format!(
            "Look from {}",
            if viewpoint == Viewpoint::Plan {
                "above".to_owned()
            } else {
                format!("the {}", Viewpoint::ALL[viewpoint as usize].1)
            }
        );
        if marks::handle(ui, at, &label)
            .on_hover_cursor(CursorIcon::PointingHand)
            .on_hover_text(label)
            .clicked()
        {
            clicked = Some(viewpoint);
        }
    }
    clicked
}
