//! Cascaded shadow maps for the sun, and one depth map from the zenith for the sky's light.
//!
//! One map for the sun covers the whole model. Finer ones, the cascades, cover what is near the camera. Each is cast
//! again only when the model changes or the camera has left it.

use super::camera::view_axes;
use super::chunk::{Batch, SceneLayer};
use super::frame_view::{FrameView, infallibly, matrix, place, vector};
use super::gpu_scenes::GpuScenes;
use super::lod::{Budget, Frustum};
use super::opengl;
use crate::geometry::Bounds;
use glam::{DMat3, DMat4, DVec3, DVec4};
use three_d::core::*;

/// The number of shadow maps for the sun, as in `light.glsl`.
const CASCADES: usize = 4;
const SKY_TEXELS: u32 = 1024;

/// A cascade is this many times finer than the last, or else it is not worth casting.
const LEAST_GAIN: f64 = 1.6;

/// The box that a shadow map covers, along the axes of its light.
#[derive(Clone, Copy, PartialEq)]
struct LightBox {
    axes: DMat3,
    bounds: Bounds,
    cut: DVec4,
}

impl LightBox {
    fn of_model(gpu_scenes: &GpuScenes, axes: DMat3, cut: DVec4) -> Self {
        let model = gpu_scenes.scenes()[0];
        let bounds = if model.bounds.is_empty() { Bounds::of([DVec3::ZERO]) } else { model.bounds };
        let seen = Bounds::of(bounds.corners().map(|corner| axes.transpose() * (corner - model.origin)));
        Self { axes, bounds: seen.grown(0.01 + 0.01 * seen.size().max_element()), cut }
    }

    /// The part of the box that holds some points, in round steps so that a small move of the camera changes nothing.
    fn around(self, points: impl Iterator<Item = DVec3>) -> Self {
        let seen = Bounds::of(points.map(|point| self.axes.transpose() * point));
        let step = (seen.size().truncate().max_element() / 8.0).log2().ceil().exp2();
        let min = ((seen.min / step).floor() * step).max(self.bounds.min).with_z(self.bounds.min.z);
        let max = ((seen.max / step).ceil() * step).min(self.bounds.max).with_z(self.bounds.max.z);
        Self { bounds: Bounds { min, max }, ..self }
    }

    /// The width across the light, in metres.
    fn width(&self) -> f64 {
        self.bounds.size().truncate().max_element()
    }

    fn to_clip(self) -> DMat4 {
        DMat4::from_scale(DVec3::new(2.0, 2.0, -2.0) / self.bounds.size())
            * DMat4::from_translation(-self.bounds.centre())
            * DMat4::from_mat3(self.axes.transpose())
    }

    fn cast(self, gpu_scenes: &GpuScenes, program: &Program, budget: Budget, target: &DepthTarget) {
        place(program, self.to_clip(), DVec3::ZERO, 0.0, self.cut);
        let states = RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() };
        let casts = |batch: &Batch| batch.layer == SceneLayer::Model && !batch.is_lines && !batch.clear;
        let seen = gpu_scenes.visible(&Frustum::new(self.to_clip(), target.width()), budget, casts);
        let Ok(_) = target.write(infallibly(|| {
            opengl::start_depth(&gpu_scenes.context, None);
            seen.draw(program, states, target.viewport(), |_| true);
        }));
    }
}

pub struct Shadows {
    sun_maps: DepthTexture2DArray,
    sky_map: DepthTexture2D,
    /// What each map holds of the present model.
    sun: [Option<LightBox>; CASCADES],
    sky: Option<LightBox>,
}

impl Shadows {
    pub fn new(context: &Context, texels: u32) -> Self {
        let edge = Wrapping::ClampToEdge;
        Self {
            sun_maps: DepthTexture2DArray::new::<f32>(context, texels, texels, CASCADES as u32, edge, edge),
            sky_map: DepthTexture2D::new::<f32>(context, SKY_TEXELS, SKY_TEXELS, edge, edge),
            sun: [None; CASCADES],
            sky: None,
        }
    }

    /// Marks every map as out of date, for when the model has changed.
    pub fn forget(&mut self) {
        self.sun = [None; CASCADES];
        self.sky = None;
    }

    pub fn update(&mut self, gpu_scenes: &GpuScenes, program: &Program, budget: Budget, view: &FrameView) {
        let chunks = &gpu_scenes.scenes()[0].chunks;
        let heaviest = chunks.iter().map(|chunk| chunk.heaviest).fold(1, usize::max);
        // Each cascade draws the whole of a mesh once more, however little of it is in view.
        let count = (budget.triangles / heaviest / 2).clamp(1, CASCADES);
        // A model that fits the budget casts whole shadows. For a larger one, the maps share it.
        let fits = chunks.iter().map(|chunk| chunk.cost).sum::<usize>() <= budget.triangles;
        let share = budget.divided_by(CASCADES + 1);
        let budget =
            Budget { triangles: if fits { usize::MAX } else { share.triangles + heaviest }, ..share };
        let sky = LightBox::of_model(gpu_scenes, view_axes(0.0, 90.0), view.cut);
        if self.sky.replace(sky) != Some(sky) {
            sky.cast(gpu_scenes, program, budget, &self.sky_map.as_depth_target());
        }
        let [bearing, height] = view.look.sun;
        let whole = LightBox::of_model(gpu_scenes, view_axes(180.0 - bearing, height), view.cut);
        let mut wanted = cascades(whole, view, count).into_iter();
        for (layer, held) in (0..).zip(&mut self.sun) {
            let wanted = wanted.next();
            if *held != wanted
                && let Some(light_box) = wanted
            {
                light_box.cast(gpu_scenes, program, budget, &self.sun_maps.as_depth_target(layer));
            }
            *held = wanted;
        }
    }

    /// Gives a program the uniforms of `light.glsl`.
    pub fn light(&self, program: &Program) {
        let (Some(whole), Some(sky)) = (self.sun[0], self.sky) else { return };
        let texels = self
            .sun
            .map(|light_box| light_box.map_or(0.0, |own| own.width() as f32 / self.sun_maps.width() as f32));
        program.use_uniform("sun", vector(whole.axes.z_axis));
        program.use_uniform_array(
            "to_sun",
            &self.sun.map(|light_box| matrix(light_box.unwrap_or(whole).to_clip())),
        );
        program.use_uniform("shadow_texels", Vec4::from(texels));
        program.use_depth_texture_array("shadow_maps", &self.sun_maps);
        program.use_uniform("to_sky", matrix(sky.to_clip()));
        program.use_uniform("sky_reach", (sky.bounds.size().max_element() / 45.0) as f32);
        program.use_uniform("sky_depth", sky.bounds.size().z as f32);
        program.use_depth_texture("sky_map", &self.sky_map);
    }
}

/// At most `count` cascades, from the coarsest. Their depths rise by equal factors, as the size of a pixel does.
fn cascades(whole: LightBox, view: &FrameView, count: usize) -> Vec<LightBox> {
    let [near, far] = view.depths;
    // What is nearer than the ground below the eye is seldom seen, so it gets no map of its own.
    let first = near.max(view.camera.eye().y - view.bounds.min.y).max(far / 500.0).min(far);
    let mut cascades = vec![whole];
    for step in (1..count).rev() {
        let depth = if view.camera.is_parallel {
            far
        } else {
            first * (far / first).powf(step as f64 / count as f64)
        };
        let finer = whole.around([near, depth].into_iter().flat_map(|depth| view.corners_at(depth)));
        let is_finer = cascades.last().is_some_and(|last| LEAST_GAIN * finer.width() < last.width());
        if is_finer && finer.bounds.size().min_element() > 0.0 {
            cascades.push(finer);
        }
    }
    cascades
}
