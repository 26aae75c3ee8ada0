//! The view of one frame: the camera's matrices, the depth range and the section plane, which every pass needs.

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
pub struct Tile {
    pub whole: UVec2,
    /// The lower left pixel. It may lie outside the picture.
    pub corner: IVec2,
    pub size: UVec2,
}

impl Tile {
    pub fn all_of(size: [u32; 2]) -> Self {
        Self { whole: size.into(), corner: IVec2::ZERO, size: size.into() }
    }

    /// The transform from the tile's own clip space to the whole picture's.
    fn placing(&self) -> DMat3 {
        let whole = self.whole.as_dvec2();
        let centre = 2.0 * self.corner.as_dvec2() + self.size.as_dvec2() - whole;
        DMat3::from_scale_angle_translation(self.size.as_dvec2() / whole, 0.0, centre / whole)
    }
}

/// The view of one frame, in coordinates relative to `origin`.
pub struct FrameView<'a> {
    pub camera: &'a Camera,
    pub look: &'a Look,
    pub tile: Tile,
    pub origin: DVec3,
    /// The bounds of all that is shown, in the world.
    pub bounds: Bounds,
    pub depths: [f64; 2],
    /// The normal and the level of the section plane.
    pub cut: DVec4,
    /// The transform from a place in the tile to the ray through it, as [`Camera::rays`].
    pub rays: DMat3,
    /// The transform to clip space from coordinates relative to the camera.
    pub clip: DMat4,
}

impl<'a> FrameView<'a> {
    pub fn new([model, overlay]: [&Scene; 2], camera: &'a Camera, look: &'a Look, tile: Tile) -> Self {
        let origin = if model.bounds.is_empty() { overlay.origin } else { model.origin };
        let bounds = model.bounds.union(overlay.bounds);
        let bounds = if bounds.is_empty() { Bounds::of([camera.target]) } else { bounds };
        let eye = camera.eye();
        let gaps = model.chunks.iter().chain(&overlay.chunks).map(|chunk| chunk.bounds.gap_squared(eye));
        let depths = camera.depth_range(&bounds, gaps.fold(f64::INFINITY, f64::min).sqrt());
        // The cut lies just past the plane, so that faces in the plane are not half gone.
        let cut = look.cutting_plane(camera).map_or(NO_CUT, |cut| {
            cut.normal().extend(cut.normal().dot(cut.frame.translation - origin) - 500.0 * FLUSH)
        });
        let aspect = f64::from(tile.whole.x) / f64::from(tile.whole.y);
        let into_tile = tile.placing().inverse();
        let into_tile =
            DMat4::from_translation(into_tile.z_axis.with_z(0.0)) * DMat4::from_scale(into_tile.diagonal());
        let rays = camera.rays(aspect) * tile.placing();
        Self {
            camera,
            look,
            tile,
            origin,
            bounds,
            depths,
            cut,
            rays,
            clip: into_tile * camera.clip(aspect, depths),
        }
    }

    pub fn eye(&self) -> DVec3 {
        self.camera.eye() - self.origin
    }

    pub fn to_clip(&self) -> DMat4 {
        self.clip * DMat4::from_translation(-self.eye())
    }

    pub fn viewport(&self) -> Viewport {
        Viewport::new_at_origo(self.tile.size.x, self.tile.size.y)
    }

    /// The corners of what the tile shows at a depth.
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
