//! What every pass needs to know of one picture.

use super::camera::Camera;
use super::look::Look;
use super::scene::Scene;
use crate::geometry::{Bounds, FLUSH};
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, IVec2, UVec2};
use three_d::core::{Mat3, Mat4, Program, Vec3, Vec4, Viewport};

/// A plane that cuts nothing off.
pub const NO_CUT: DVec4 = DVec4::W;

/// The part of a picture that one target holds, in pixels.
#[derive(Clone, Copy)]
pub struct Crop {
    pub whole: UVec2,
    /// The lower left one. It may lie outside the picture.
    pub corner: IVec2,
    pub size: UVec2,
}

impl Crop {
    pub fn all_of(size: [u32; 2]) -> Self {
        Self { whole: size.into(), corner: IVec2::ZERO, size: size.into() }
    }

    /// From the crop's own clip space to the whole picture's.
    fn placing(&self) -> DMat3 {
        let whole = self.whole.as_dvec2();
        let centre = 2.0 * self.corner.as_dvec2() + self.size.as_dvec2() - whole;
        DMat3::from_scale_angle_translation(self.size.as_dvec2() / whole, 0.0, centre / whole)
    }
}

/// Its coordinates are relative to `origin`.
pub struct Shot<'a> {
    pub camera: &'a Camera,
    pub look: &'a Look,
    pub crop: Crop,
    pub origin: DVec3,
    /// Of all that is shown, in the world.
    pub bounds: Bounds,
    pub depths: [f64; 2],
    /// Of the section plane.
    pub cut: DVec4,
    /// From a place in the crop, as [`Camera::rays`].
    pub rays: DMat3,
    /// To clip space from coordinates relative to the camera.
    pub clip: DMat4,
}

impl<'a> Shot<'a> {
    pub fn new([model, overlay]: [&Scene; 2], camera: &'a Camera, look: &'a Look, crop: Crop) -> Self {
        let origin = if model.bounds.is_empty() { overlay.origin } else { model.origin };
        let bounds = model.bounds.union(overlay.bounds);
        let bounds = if bounds.is_empty() { Bounds::of([camera.target]) } else { bounds };
        let eye = camera.eye();
        let gaps = model.patches.iter().chain(&overlay.patches).map(|patch| patch.bounds.gap_squared(eye));
        let depths = camera.depth_range(&bounds, gaps.fold(f64::INFINITY, f64::min).sqrt());
        // Just past the plane, so that faces in it are not half gone.
        let cut = look.section.map(|section| section.cutting_plane(camera)).map_or(NO_CUT, |cut| {
            cut.normal().extend(cut.normal().dot(cut.frame.translation - origin) - 500.0 * FLUSH)
        });
        let aspect = f64::from(crop.whole.x) / f64::from(crop.whole.y);
        let into_crop = crop.placing().inverse();
        let into_crop =
            DMat4::from_translation(into_crop.z_axis.with_z(0.0)) * DMat4::from_scale(into_crop.diagonal());
        let rays = camera.rays(aspect) * crop.placing();
        Self {
            camera,
            look,
            crop,
            origin,
            bounds,
            depths,
            cut,
            rays,
            clip: into_crop * camera.clip(aspect, depths),
        }
    }

    pub fn eye(&self) -> DVec3 {
        self.camera.eye() - self.origin
    }

    pub fn to_clip(&self) -> DMat4 {
        self.clip * DMat4::from_translation(-self.eye())
    }

    pub fn viewport(&self) -> Viewport {
        Viewport::new_at_origo(self.crop.size.x, self.crop.size.y)
    }

    /// The corners of what the crop shows at a depth.
    pub fn corners_at(&self, depth: f64) -> [DVec3; 4] {
        let ahead = -self.camera.axes().z_axis;
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| {
            let aside = self.rays * DVec2::from(corner).extend(1.0) - ahead;
            self.eye()
                + ahead * depth
                + aside * if self.camera.is_parallel { self.camera.distance } else { depth }
        })
    }
}

pub fn matrix(matrix: DMat4) -> Mat4 {
    matrix.as_mat4().to_cols_array_2d().into()
}

pub fn linear(matrix: DMat3) -> Mat3 {
    matrix.as_mat3().to_cols_array_2d().into()
}

pub fn vector(vector: DVec3) -> Vec3 {
    vector.as_vec3().to_array().into()
}

/// Sets where a program's vertices go. `lift` is the share of the way to the eye by which they are moved.
pub fn place(program: &Program, to_clip: DMat4, eye: DVec3, lift: f64, cut: DVec4) {
    program.use_uniform("to_clip", matrix(to_clip));
    program.use_uniform("eye", vector(eye));
    program.use_uniform("lift", lift as f32);
    program.use_uniform("cut", Vec4::from(cut.as_vec4().to_array()));
}

/// Runs drawing that cannot fail.
pub fn infallibly(draw: impl FnOnce()) -> impl FnOnce() -> Result<(), std::convert::Infallible> {
    || {
        draw();
        Ok(())
    }
}
