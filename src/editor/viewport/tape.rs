//! Measuring between two points.

use super::marks;
use super::projection::Projection;
use super::rays;
use crate::base::words::rounded;
use crate::editor::theme;
use crate::render::Scene;
use crate::shape::CuttingPlane;
use eframe::egui::*;
use glam::DVec3;

#[derive(Default)]
pub struct Tape {
    ends: Vec<DVec3>,
    /// The point for where the pointer last was, as picking is too slow to repeat on every frame.
    hovered: Option<(Pos2, Option<DVec3>)>,
}

impl Tape {
    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        projection: &Projection,
        scene: &Scene,
        cut: Option<CuttingPlane>,
    ) {
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let known = self.hovered.filter(|hovered| Some(hovered.0) == pointer && !response.clicked());
        self.hovered =
            known.or_else(|| pointer.map(|pointer| (pointer, point_at(scene, projection, pointer, cut))));
        let hovered = self.hovered.and_then(|hovered| hovered.1);
        if let Some(point) = hovered.filter(|_| response.clicked()) {
            self.ends.truncate(self.ends.len() % 2);
            self.ends.push(point);
        }
        let shown: Vec<DVec3> = self.ends.iter().copied().chain(hovered).collect();
        for at in shown.iter().filter_map(|&point| projection.project(point)) {
            marks::dot(ui.painter(), at, 4.0);
        }
        if let [from, to, ..] = shown[..]
            && let Some(middle) = projection.project(from.midpoint(to))
        {
            projection.line(ui.painter(), [from, to], Stroke::new(2.0, theme::HANDLE));
            let [x, y, z] = (to - from).abs().to_array().map(|span| rounded(span, 3));
            let text = format!("{} m   (X {x}, Y {y}, Z {z})", rounded(from.distance(to), 3));
            marks::reading(ui, middle - vec2(0.0, 16.0), &text, &text);
        }
    }
}

/// A corner near the pointer, or else the surface under it, or else the ground.
fn point_at(
    scene: &Scene,
    projection: &Projection,
    pointer: Pos2,
    cut: Option<CuttingPlane>,
) -> Option<DVec3> {
    // A corner on the outline is best found from just inside it.
    let around = [Vec2::ZERO, vec2(4.0, 4.0), vec2(-4.0, 4.0), vec2(4.0, -4.0), vec2(-4.0, -4.0)];
    let hits = around.map(|offset| rays::item_at(scene, projection, pointer + offset, cut));
    let corners = hits
        .iter()
        .flatten()
        .flat_map(|hit| hit.corners)
        .filter_map(|corner| Some((projection.project(corner)?.distance(pointer), corner)));
    let corner = corners
        .filter(|(gap, _)| *gap < rays::REACH)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, corner)| corner);
    let work_plane = || {
        projection.on_plane(pointer, DVec3::ZERO, DVec3::Y).or_else(|| {
            projection.on_plane(pointer, projection.camera.target, projection.camera.axes().z_axis)
        })
    };
    corner.or(hits[0].as_ref().map(|hit| hit.point)).or_else(work_plane)
}
