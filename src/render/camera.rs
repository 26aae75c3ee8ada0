//! A camera that orbits a point.

use crate::base::angle::sin_cos;
use crate::geometry::Bounds;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};

/// The tangent of half the vertical field of view: a longish lens, as architects use.
const HALF_VIEW: f64 = 0.27;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub target: DVec3,
    pub distance: f64,
    /// In degrees, from south toward east.
    pub yaw: f64,
    /// In degrees above the horizon.
    pub pitch: f64,
    /// An orthographic view, as large as the perspective one is at the target.
    pub is_parallel: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { target: DVec3::Y, distance: 20.0, yaw: 30.0, pitch: 22.0, is_parallel: false }
    }
}

/// Right, up and backward for a view from this direction.
pub fn view_axes(yaw: f64, pitch: f64) -> DMat3 {
    let ((east, south), (high, level)) = (sin_cos(yaw), sin_cos(pitch));
    let right = DVec3::new(south, 0.0, -east);
    let back = DVec3::new(east * level, high, south * level);
    DMat3::from_cols(right, back.cross(right), back)
}

impl Camera {
    pub fn axes(&self) -> DMat3 {
        view_axes(self.yaw, self.pitch)
    }

    pub fn eye(&self) -> DVec3 {
        self.target + self.axes().z_axis * self.distance
    }

    pub fn orbit(&mut self, degrees: DVec2) {
        self.is_parallel &= degrees == DVec2::ZERO;
        self.yaw = (self.yaw - degrees.x) % 360.0;
        self.pitch = (self.pitch + degrees.y).clamp(-90.0, 90.0);
    }

    /// Drags the model by a share of the view's height.
    pub fn pan(&mut self, by: DVec2) {
        self.target += self.axes() * DVec3::new(-by.x, by.y, 0.0) * (2.0 * HALF_VIEW * self.distance);
    }

    /// Moves closer while a place stays still; that is given from the view's centre, in shares of its height.
    pub fn zoom(&mut self, factor: f64, toward: DVec2) {
        self.pan(-toward);
        self.distance = (self.distance / factor).clamp(1e-3, 1e9);
        self.pan(toward);
    }

    /// Fits some boxes into a view whose width is `aspect` times its height.
    pub fn frame(&mut self, boxes: &[Bounds], aspect: f64) {
        let all = boxes.iter().fold(Bounds::EMPTY, |all, bounds| all.union(*bounds));
        if all.is_empty() {
            return;
        }
        let axes = self.axes();
        let seen: Vec<DVec3> = boxes
            .iter()
            .flat_map(Bounds::corners)
            .map(|corner| axes.transpose() * (corner - all.centre()))
            .collect();
        // Each side of the view is a plane that is pushed in until it touches a corner.
        let slope = DVec2::new(aspect, 1.0) * (HALF_VIEW * 0.88);
        let reach = |sign: f64| {
            seen.iter()
                .map(|point| point.truncate() * sign + slope * if self.is_parallel { 0.0 } else { point.z })
                .fold(DVec2::MIN, DVec2::max)
        };
        let high = reach(1.0);
        let low = reach(-1.0);
        self.target = all.centre() + axes * ((high - low) / 2.0).extend(0.0);
        self.distance = Some(((high + low) / (2.0 * slope)).max_element())
            .filter(|distance| *distance > 1e-4)
            .unwrap_or(5.0);
    }

    /// The view's height in metres, as far away as a point is.
    pub fn span_at(&self, point: DVec3) -> f64 {
        2.0 * HALF_VIEW
            * if self.is_parallel { self.distance } else { (self.eye() - point).dot(self.axes().z_axis) }
    }

    /// Where a point shows, from the view's centre in shares of its height, with y downward.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let seen = self.axes().transpose() * (point - self.target);
        let span = self.span_at(point);
        (span > 1e-3 * self.distance).then(|| DVec2::new(seen.x, -seen.y) / span)
    }

    /// A point and the direction of the line that shows at such a place.
    pub fn ray(&self, place: DVec2) -> (DVec3, DVec3) {
        let through =
            self.target + self.axes() * DVec3::new(place.x, -place.y, 0.0) * self.span_at(self.target);
        if self.is_parallel {
            (through, -self.axes().z_axis)
        } else {
            (self.eye(), (through - self.eye()).normalize())
        }
    }

    /// Half the view's width and height at unit distance.
    pub fn spread(aspect: f64) -> DVec2 {
        DVec2::new(aspect, 1.0) * HALF_VIEW
    }

    /// To clip space from coordinates relative to `origin`, with depth enough for `bounds`.
    pub fn clip_from(&self, origin: DVec3, aspect: f64, bounds: &Bounds) -> DMat4 {
        let axes = self.axes().transpose();
        let eye = self.eye();
        let depths = bounds.corners().map(|corner| -(axes * (corner - eye)).z);
        let far = depths.iter().copied().fold(self.distance, f64::max) * 1.1;
        let near = (depths.iter().copied().fold(self.distance, f64::min) * 0.9).max(self.distance / 200.0);
        let scale = 1.0 / Self::spread(aspect);
        let nearest = depths.iter().copied().fold(self.distance, f64::min) - 0.1 * far;
        let parallel = DMat4::from_translation(DVec3::Z * (far + nearest) / (nearest - far))
            * DMat4::from_scale((scale / self.distance).extend(2.0 / (nearest - far)));
        let perspective = DMat4::from_cols(
            DVec4::X * scale.x,
            DVec4::Y * scale.y,
            DVec4::new(0.0, 0.0, (far + near) / (near - far), -1.0),
            DVec4::Z * (2.0 * far * near / (near - far)),
        );
        (if self.is_parallel { parallel } else { perspective })
            * DMat4::from_mat3(axes)
            * DMat4::from_translation(origin - eye)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_framed_box_fills_the_view_even_at_map_coordinates() {
        let corner = DVec3::new(733_600.0, 0.0, -3_725_000.0);
        let bounds = Bounds::of([corner, corner + DVec3::new(40.0, 9.0, 3.0)]);
        let mut camera = Camera::default();
        camera.frame(&[bounds], 1.6);
        let clip = camera.clip_from(corner, 1.6, &bounds);
        let seen = Bounds::of(bounds.corners().map(|point| clip.project_point3(point - corner)));
        assert!(seen.reach() < 1.0 && (seen.max.x - 0.88).abs() < 1e-6 && (seen.min.x + 0.88).abs() < 1e-6);
    }
}
