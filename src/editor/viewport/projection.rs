//! Between the world and the screen.

use crate::render::Camera;
use eframe::egui::*;
use glam::{DVec2, DVec3};

#[derive(Clone, Copy)]
pub struct Projection {
    pub camera: Camera,
    pub rect: Rect,
}

impl Projection {
    pub fn in_heights(&self, by: Vec2) -> DVec2 {
        DVec2::new(by.x.into(), by.y.into()) / f64::from(self.rect.height())
    }

    /// `None` behind the camera, or absurdly far to a side.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let place = self.camera.project(point).filter(|place| place.length() < 1e3)?;
        Some(self.rect.center() + vec2(place.x as f32, place.y as f32) * self.rect.height())
    }

    /// The rectangle on screen round those of some points that can be seen.
    pub fn rect_around(&self, points: impl IntoIterator<Item = DVec3>) -> Rect {
        Rect::from_points(&Vec::from_iter(points.into_iter().filter_map(|point| self.project(point))))
    }

    pub fn ray(&self, pointer: Pos2) -> (DVec3, DVec3) {
        self.camera.ray(self.in_heights(pointer - self.rect.center()))
    }

    /// The length that shows as one point of the screen at a place.
    pub fn metres_at(&self, point: DVec3) -> f64 {
        self.camera.span_at(point).abs() / f64::from(self.rect.height())
    }

    /// The finest round step that is still easy to hit at a place.
    pub fn step_at(&self, point: DVec3) -> f64 {
        let least = 6.0 * self.metres_at(point).max(1e-6);
        let power = 10f64.powf(least.log10().floor());
        if 5.0 * power >= least { 5.0 * power } else { 10.0 * power }
    }

    /// Where the pointer is on a plane, unless that is seen edge on or lies behind.
    pub fn on_plane(&self, pointer: Pos2, origin: DVec3, normal: DVec3) -> Option<DVec3> {
        let (from, direction) = self.ray(pointer);
        let reach = normal.dot(origin - from) / normal.dot(direction);
        (normal.dot(direction).abs() > 0.02 && (reach > 0.0 || self.camera.is_parallel))
            .then(|| from + direction * reach)
    }

    /// How far along a line the pointer is, unless that is seen end on.
    pub fn along(&self, pointer: Pos2, origin: DVec3, axis: DVec3) -> Option<f64> {
        let facing = self.ray(pointer).1.reject_from_normalized(axis).try_normalize()?;
        Some(axis.dot(self.on_plane(pointer, origin, facing)? - origin))
    }

    pub fn line(&self, painter: &Painter, ends: [DVec3; 2], stroke: Stroke) {
        if let [Some(from), Some(to)] = ends.map(|end| self.project(end)) {
            painter.line_segment([from, to], stroke);
        }
    }
}
