//! A camera that orbits a point, or stands and looks round.

use crate::base::angle::sin_cos;
use crate::geometry::Bounds;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};

/// Half the height of the film that a lens's focal length is given for, in millimetres.
const HALF_FILM_HEIGHT: f64 = 12.0;

/// The most degrees that a camera can look up or down with its verticals upright.
const MOST_SHIFT: f64 = 55.0;

/// The share of the view that a framed model fills.
const FILLED: f64 = 0.88;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub target: DVec3,
    pub distance: f64,
    /// The direction of the eye from the target, in degrees from south toward east.
    pub yaw: f64,
    /// The eye's height above the horizon, in degrees.
    pub pitch: f64,
    /// The focal length in millimetres.
    pub lens: f64,
    /// An orthographic view, as large as the perspective one is at the target.
    pub is_parallel: bool,
    /// Whether verticals stay upright. The camera then looks level, and shifts its lens up or down to the target.
    pub is_upright: bool,
}

impl Default for Camera {
    fn default() -> Self {
        // A longish lens, as architects use.
        let lens = HALF_FILM_HEIGHT / 0.27;
        Self {
            target: DVec3::Y,
            distance: 20.0,
            yaw: 30.0,
            pitch: 22.0,
            lens,
            is_parallel: false,
            is_upright: false,
        }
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
    /// A focal length that takes in a room.
    pub const WIDE_LENS: f64 = 24.0;

    /// The same camera at another place. Straight up or down, north is at the top.
    pub fn between(self, eye: DVec3, target: DVec3) -> Self {
        let back = eye - target + 0.0;
        let yaw = back.x.atan2(back.z).to_degrees();
        let pitch = back.y.atan2(back.x.hypot(back.z)).to_degrees();
        Self { target, distance: back.length(), yaw, pitch, ..self }
    }

    fn is_shifted(&self) -> bool {
        self.is_upright && !self.is_parallel && self.pitch.abs() <= MOST_SHIFT
    }

    /// The axes of the image plane: right, up and backward.
    pub fn axes(&self) -> DMat3 {
        view_axes(self.yaw, if self.is_shifted() { 0.0 } else { self.pitch })
    }

    pub fn eye(&self) -> DVec3 {
        self.target + view_axes(self.yaw, self.pitch).z_axis * self.distance
    }

    /// The tangent of half the vertical field of view.
    fn half_view(&self) -> f64 {
        HALF_FILM_HEIGHT / self.lens
    }

    /// The lens shift: how far above the optical axis the picture's centre lies, at unit depth.
    fn shift(&self) -> f64 {
        if self.is_shifted() { -self.pitch.to_radians().tan() } else { 0.0 }
    }

    pub fn orbit(&mut self, degrees: DVec2) {
        self.is_parallel &= degrees == DVec2::ZERO;
        self.yaw = (self.yaw - degrees.x) % 360.0;
        self.pitch = (self.pitch + degrees.y).clamp(-90.0, 90.0);
    }

    /// Turns right and down, while the eye stays where it is.
    pub fn look_round(&mut self, degrees: DVec2) {
        let eye = self.eye();
        self.orbit(degrees);
        if self.is_upright {
            self.pitch = self.pitch.clamp(-MOST_SHIFT, MOST_SHIFT);
        }
        self.target += eye - self.eye();
    }

    /// Drags the model by a share of the view's height.
    pub fn pan(&mut self, by: DVec2) {
        self.target += self.axes() * DVec3::new(-by.x, by.y, 0.0) * self.span_at(self.target);
    }

    /// Moves the target to the depth of a point in view, and leaves the picture as it was.
    pub fn focus_on(&mut self, point: DVec3) {
        let share = self.depth_of(point) / self.depth_of(self.target);
        if !self.is_parallel && share > 0.0 {
            self.target = self.eye().lerp(self.target, share);
            self.distance *= share;
        }
    }

    /// Moves closer while the place `toward` stays still. That place is given from the view's centre, in shares of its height.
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
        // The axes are sheared so that a shifted view looks straight ahead.
        let backward = DVec3::new(0.0, -self.shift(), 1.0);
        let axes = self.axes() * DMat3::from_cols(DVec3::X, DVec3::Y, backward);
        let into_view = axes.inverse();
        let seen: Vec<DVec3> = boxes
            .iter()
            .flat_map(Bounds::corners)
            .map(|corner| into_view * (corner - all.centre()))
            .collect();
        // Each side of the view is a plane that is pushed in until it touches a corner.
        let slope = DVec2::new(aspect, 1.0) * (self.half_view() * FILLED);
        let reach = |sign: f64| {
            seen.iter()
                .map(|point| point.truncate() * sign + slope * if self.is_parallel { 0.0 } else { point.z })
                .fold(DVec2::MIN, DVec2::max)
        };
        let high = reach(1.0);
        let low = reach(-1.0);
        self.target = all.centre() + axes * ((high - low) / 2.0).extend(0.0);
        self.distance = Some(((high + low) / (2.0 * slope)).max_element() * backward.length())
            .filter(|distance| *distance > 1e-4)
            .unwrap_or(5.0);
    }

    /// How far in front of the eye a point is.
    pub fn depth_of(&self, point: DVec3) -> f64 {
        (self.eye() - point).dot(self.axes().z_axis)
    }

    /// The view's height in metres, as far away as a point is.
    pub fn span_at(&self, point: DVec3) -> f64 {
        2.0 * self.half_view() * if self.is_parallel { self.distance } else { self.depth_of(point) }
    }

    /// Where a point shows, from the view's centre in shares of its height, with y downward.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let seen = self.axes().transpose() * (point - self.target);
        let span = self.span_at(point);
        (span > 1e-3 * self.distance).then(|| DVec2::new(seen.x, -seen.y - self.shift() * seen.z) / span)
    }

    /// The origin and the direction of the ray through a place, which is given as [`Self::project`] gives it.
    pub fn ray(&self, place: DVec2) -> (DVec3, DVec3) {
        let through =
            self.target + self.axes() * DVec3::new(place.x, -place.y, 0.0) * self.span_at(self.target);
        if self.is_parallel {
            (through, -self.axes().z_axis)
        } else {
            (self.eye(), (through - self.eye()).normalize())
        }
    }

    /// The transform from normalised device coordinates, with 1 in z, to the ray through them, one unit deep.
    pub fn rays(&self, aspect: f64) -> DMat3 {
        let spread = DVec2::new(aspect, 1.0) * self.half_view();
        self.axes()
            * DMat3::from_cols(DVec3::X * spread.x, DVec3::Y * spread.y, DVec3::new(0.0, self.shift(), -1.0))
    }

    /// The depths between which all of `bounds` shows. Nothing of the model is nearer to the eye than `clearance`.
    pub fn depth_range(&self, bounds: &Bounds, clearance: f64) -> [f64; 2] {
        let depths = bounds.corners().map(|corner| self.depth_of(corner));
        let far = depths.into_iter().fold(self.distance, f64::max) * 1.1;
        let nearest = depths.into_iter().fold(self.distance, f64::min);
        if self.is_parallel {
            return [nearest - 0.1 * far, far];
        }
        // Indoors, a wall may be close however far away the target is.
        [(0.9 * nearest).max((self.distance / 200.0).min((clearance / 2.0).max(0.08))), far]
    }

    /// The transform to clip space from coordinates relative to the eye.
    pub fn clip(&self, aspect: f64, [near, far]: [f64; 2]) -> DMat4 {
        // Its x and y are yet to be divided by its z, which is the depth.
        let to_view = DMat4::from_mat3(self.rays(aspect).inverse());
        let projection = if self.is_parallel {
            DMat4::from_translation(DVec3::Z * (far + near) / (near - far))
                * DMat4::from_scale(DVec2::splat(1.0 / self.distance).extend(2.0 / (far - near)))
        } else {
            let depth = DVec4::new(0.0, 0.0, (far + near) / (far - near), 1.0);
            DMat4::from_cols(DVec4::X, DVec4::Y, depth, DVec4::Z * (2.0 * far * near / (near - far)))
        };
        projection * to_view
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_framed_box_fills_the_view_even_at_map_coordinates() {
        let corner = DVec3::new(733_600.0, 0.0, -3_725_000.0);
        let bounds = Bounds::of([corner, corner + DVec3::new(40.0, 9.0, 3.0)]);
        for is_upright in [false, true] {
            let mut camera = Camera { is_upright, ..Camera::default() };
            camera.frame(&[bounds], 1.6);
            let clip = camera.clip(1.6, camera.depth_range(&bounds, 0.0));
            let seen = Bounds::of(bounds.corners().map(|point| clip.project_point3(point - camera.eye())));
            assert!(
                seen.reach() < 1.0 && (seen.max.x - 0.88).abs() < 1e-6 && (seen.min.x + 0.88).abs() < 1e-6
            );
        }
    }

    #[test]
    fn an_upright_camera_keeps_verticals_upright_and_its_target_in_the_middle() {
        let camera = Camera { is_upright: true, ..Camera::default() };
        let camera = camera.between(DVec3::new(9.0, 1.6, 30.0), DVec3::new(0.0, 12.0, 0.0));
        let [foot, top] = [0.0, 25.0].map(|height| camera.project(DVec3::new(-6.0, height, 4.0)).unwrap());
        assert!((foot.x - top.x).abs() < 1e-12 && top.y < foot.y);
        assert!(camera.project(camera.target).unwrap().length() < 1e-12);
        let (from, way) = camera.ray(top);
        assert!(way.cross(DVec3::new(-6.0, 25.0, 4.0) - from).length() < 1e-9);
    }
}
