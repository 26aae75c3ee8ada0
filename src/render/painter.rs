//! The render passes: shadows, backdrop, opaque faces, ambient occlusion, lines, glass and the selection's outline.

use super::RenderError;
use super::camera::Camera;
use super::chunk::{Batch, SceneLayer};
use super::frame_view::{FrameView, NO_CUT, Tile, infallibly, linear, place, vector};
use super::gpu_scenes::{GpuScenes, VisibleSet};
use super::lod::{Budget, Frustum};
use super::look::{Look, Style};
use super::occlusion::{FullScreenTriangle, Occlusion, blend, read_depth};
use super::opengl;
use super::scene::Scene;
use super::shadows::Shadows;
use super::target::Target;
use glam::{DMat4, DVec2, DVec3, DVec4};
use std::sync::Arc;
use three_d::core::BlendMultiplierType::{One, OneMinusSrcAlpha, Zero};
use three_d::core::*;

const OUTLINE_PIXELS: f64 = 2.0;

/// The style in `face.frag` that shows a colour as it is.
const UNLIT: i32 = 5;

/// Parts of the names of renderers that run on the processor.
const SOFTWARE_RENDERERS: [&str; 4] = ["llvmpipe", "softpipe", "swiftshader", "basic render"];

const OVER: RenderStates = RenderStates {
    write_mask: WriteMask::COLOR,
    blend: Blend::TRANSPARENCY,
    depth_test: DepthTest::LessOrEqual,
    cull: Cull::None,
};

struct Quality {
    /// The budget for the camera's view. Shadows may take as much again.
    budget: Budget,
    shadow_texels: u32,
    anisotropy: u32,
}

impl Quality {
    const STILL: Self = Self { budget: Budget::UNLIMITED, shadow_texels: 4096, anisotropy: 6 };
    const LIVE: Self = Self { budget: Budget { triangles: 12_000_000, calls: 700 }, ..Self::STILL };
    const LIVE_IN_SOFTWARE: Self =
        Self { budget: Budget { triangles: 1_500_000, calls: 700 }, shadow_texels: 2048, anisotropy: 2 };
}

pub struct Painter {
    context: Context,
    /// The programs for faces without textures, and with them.
    faces: [Program; 2],
    lines: Program,
    depth: Program,
    backdrop: Program,
    full_screen: FullScreenTriangle,
    shadows: Shadows,
    occlusion: Occlusion,
    pub gpu_scenes: GpuScenes,
    budget: Budget,
    /// In the last picture, what was smaller than this many pixels was simplified.
    pub least_pixels: f32,
    /// Whether OpenGL runs on the processor, so that frames are worth hurrying.
    pub is_slow: bool,
    /// Whether ambient occlusion is left out.
    pub is_hurried: bool,
    /// How many pixels wide a line is: more than one on a dense screen.
    pub line_pixels: f64,
}

impl Painter {
    /// A painter for still pictures, which has no budget.
    pub fn new(context: Context) -> Result<Self, RenderError> {
        Self::with_quality(context, &Quality::STILL)
    }

    /// A painter for a window, which must stay responsive.
    pub fn live(context: Context) -> Result<Self, RenderError> {
        let renderer = opengl::renderer_name(&context).to_lowercase();
        let is_software = SOFTWARE_RENDERERS.iter().any(|name| renderer.contains(name));
        let quality = if is_software { &Quality::LIVE_IN_SOFTWARE } else { &Quality::LIVE };
        Ok(Self { is_slow: is_software, ..Self::with_quality(context, quality)? })
    }

    /// A painter with the budget of a graphics card, whatever the renderer is.
    #[cfg(feature = "probes")]
    pub fn as_on_a_card(context: Context) -> Result<Self, RenderError> {
        Self::with_quality(context, &Quality::LIVE)
    }

    #[cfg(test)]
    pub(super) fn with_budget(context: Context, budget: Budget) -> Result<Self, RenderError> {
        Self::with_quality(context, &Quality { budget, ..Quality::STILL })
    }

    fn with_quality(context: Context, quality: &Quality) -> Result<Self, RenderError> {
        let instanced = |defines: &str, parts: &[&str]| {
            let vertex = [defines, include_str!("shaders/instance.vert")].concat();
            let fragment = [defines, include_str!("shaders/cut.glsl"), &parts.concat()].concat();
            Program::from_source(&context, &vertex, &fragment)
        };
        let light = include_str!("shaders/light.glsl");
        let face = [light, include_str!("shaders/texture.glsl"), include_str!("shaders/face.frag")];
        let line = [include_str!("shaders/depth.glsl"), include_str!("shaders/line.frag")];
        let backdrop = [light, include_str!("shaders/backdrop.frag")].concat();
        let shadows = Shadows::new(&context, quality.shadow_texels);
        opengl::check_errors(&context)?;
        Ok(Self {
            faces: [instanced("", &face)?, instanced("#define TEXTURED\n", &face)?],
            lines: instanced("#define LINES\n", &line)?,
            depth: instanced("", &["void main() { cut_away(); }"])?,
            backdrop: Program::from_source(&context, include_str!("shaders/backdrop.vert"), &backdrop)?,
            full_screen: FullScreenTriangle::new(&context),
            shadows,
            occlusion: Occlusion::new(&context)?,
            gpu_scenes: GpuScenes::new(context.clone(), quality.anisotropy),
            budget: quality.budget,
            least_pixels: 0.0,
            is_slow: false,
            is_hurried: false,
            line_pixels: 1.0,
            context,
        })
    }

    pub fn target(&self, size: [u32; 2]) -> Result<Target, RenderError> {
        Target::new(&self.context, size)
    }

    /// Paints the model and what is laid over it.
    pub fn paint(
        &mut self,
        target: &Target,
        scenes: [&Arc<Scene>; 2],
        camera: &Camera,
        look: &Look,
    ) -> Result<(), RenderError> {
        self.paint_tile(target, scenes, camera, look, Tile::all_of(target.size()))
    }

    pub(super) fn paint_tile(
        &mut self,
        target: &Target,
        scenes: [&Arc<Scene>; 2],
        camera: &Camera,
        look: &Look,
        tile: Tile,
    ) -> Result<(), RenderError> {
        if !Arc::ptr_eq(scenes[0], self.gpu_scenes.scenes()[0]) {
            self.shadows.forget();
        }
        self.gpu_scenes.show(scenes);
        // Drawing from a buffer that could not be made may crash the driver.
        opengl::check_errors(&self.context)?;
        let view = FrameView::new(scenes.map(Arc::as_ref), camera, look, tile);
        self.shadows.update(&self.gpu_scenes, &self.depth, self.budget, &view);
        let visible =
            self.gpu_scenes.visible(&Frustum::new(view.to_clip(), tile.size.x), self.budget, |_| true);
        self.least_pixels = visible.least_pixels;

        let opaque = || {
            self.paint_backdrop(&view);
            for layer in [SceneLayer::Model, SceneLayer::Prop, SceneLayer::Cap] {
                self.paint_faces(&visible, &view, layer, false, RenderStates::default());
            }
        };
        let blank = ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0);
        let Ok(_) = target.samples.clear(blank).write(infallibly(opaque));
        target.resolve_depth();
        if self.is_hurried {
            self.occlusion.skip(target, &view, &self.full_screen)
        } else {
            self.occlusion.darken(target, &view, &self.full_screen)
        }
        let Ok(_) = target.samples.write(infallibly(|| self.paint_over(&visible, target, &view)));
        opengl::check_errors(&self.context)
    }

    fn paint_backdrop(&self, view: &FrameView) {
        let program = &self.backdrop;
        let camera = view.camera;
        self.shadows.light(program);
        program.use_uniform("eye", vector(view.eye()));
        program.use_uniform("to_world", linear(view.rays));
        program.use_uniform("ahead", vector(-camera.axes().z_axis));
        program.use_uniform("parallel", if camera.is_parallel { camera.distance as f32 } else { 0.0 });
        program.use_uniform("ground_level", -view.origin.y as f32);
        program.use_uniform("shows_grid", f32::from(view.look.shows_grid));
        program.use_uniform("is_dark", f32::from(view.look.has_dark_backdrop));
        let cells_in_view = if camera.is_parallel { 12.0 } else { 20.0 };
        program.use_uniform("spacing", 10f32.powf((camera.distance as f32 / cells_in_view).log10().floor()));
        let haze = (3.0 * camera.distance).max(2.0 * view.depths[1]) + camera.eye().y.abs();
        program.use_uniform("haze", haze as f32);
        self.full_screen.draw(program, Blend::Disabled, view.viewport());
    }

    /// The eye's position, and the depth bias: the share of the way to the eye by which a line is lifted off its faces.
    fn eye_and_lift(view: &FrameView) -> (DVec3, f64) {
        let camera = view.camera;
        // A parallel view is seen from far behind the camera.
        let farther = if camera.is_parallel { 1000.0 } else { 1.0 };
        let pixel = camera.span_at(camera.target) / camera.distance / f64::from(view.tile.whole.y);
        (camera.target.lerp(camera.eye(), farther) - view.origin, 0.75 * pixel / farther)
    }

    /// The transform to clip space, with the picture moved by some pixels.
    fn shifted(view: &FrameView, pixels: DVec2) -> DMat4 {
        DMat4::from_translation((2.0 * pixels / view.tile.size.as_dvec2()).extend(0.0)) * view.to_clip()
    }

    fn cut_of(view: &FrameView, layer: SceneLayer) -> DVec4 {
        match layer {
            SceneLayer::Model | SceneLayer::Map | SceneLayer::Highlight | SceneLayer::Hover => view.cut,
            _ => NO_CUT,
        }
    }

    fn paint_faces(
        &self,
        visible: &VisibleSet,
        view: &FrameView,
        layer: SceneLayer,
        clear: bool,
        states: RenderStates,
    ) {
        let (eye, lift) = Self::eye_and_lift(view);
        let style = match layer {
            SceneLayer::Model => view.look.style as i32,
            SceneLayer::Prop => Style::Shaded as i32,
            _ => UNLIT,
        };
        for (program, is_textured) in self.faces.iter().zip([false, true]) {
            self.shadows.light(program);
            place(
                program,
                view.to_clip(),
                eye,
                if layer.is_lit() { 0.0 } else { lift / 2.0 },
                Self::cut_of(view, layer),
            );
            program.use_uniform("style", style);
            visible.draw(program, states, view.viewport(), |batch| {
                batch.layer == layer
                    && !batch.is_lines
                    && batch.clear == clear
                    && batch.texture.is_some() == is_textured
            });
        }
    }

    /// Paints what follows the opaque pass: study maps, lines, glass, and the marks of the selection.
    fn paint_over(&self, visible: &VisibleSet, target: &Target, view: &FrameView) {
        self.paint_faces(visible, view, SceneLayer::Map, false, RenderStates::default());
        let camera = view.camera;
        let (eye, lift) = Self::eye_and_lift(view);
        let lines = |layer: SceneLayer, states: RenderStates, wanted: fn(&Batch) -> bool| {
            read_depth(&self.lines, target, view);
            self.lines.use_uniform("camera", vector(view.eye()));
            // OpenGL's core has only lines of one pixel, so a wider one is drawn several times side by side.
            let passes = self.line_pixels.round().max(1.0);
            for pass in 0..passes as usize {
                let to_clip = Self::shifted(view, DVec2::splat(pass as f64 - (passes - 1.0) / 2.0));
                place(&self.lines, to_clip, eye, lift * (2.0 * passes - 1.0), Self::cut_of(view, layer));
                visible.draw(&self.lines, states, view.viewport(), |batch| {
                    batch.layer == layer && wanted(batch)
                });
            }
        };
        let edges = |batch: &Batch| batch.is_lines;
        let pixels_per_metre =
            f64::from(view.tile.whole.y) / self.line_pixels / camera.span_at(camera.target);
        let strength =
            if camera.is_parallel { 1.2 } else { (pixels_per_metre / 25.0).clamp(0.3, 1.0) as f32 };
        self.lines.use_uniform("strength", strength);
        self.lines.use_uniform("wires", f32::from(view.look.style == Style::Wireframe));
        if view.look.style == Style::Wireframe {
            opengl::as_wireframe(&self.context, || lines(SceneLayer::Model, OVER, |batch| !batch.is_lines));
            self.lines.use_uniform("wires", 0.0_f32);
        }
        [SceneLayer::Model, SceneLayer::Cap].into_iter().for_each(|layer| lines(layer, OVER, edges));
        let premultiplied = RenderStates { blend: blend([One, OneMinusSrcAlpha], [Zero, One]), ..OVER };
        self.paint_faces(visible, view, SceneLayer::Model, true, premultiplied);

        // Creases in orange would hide the colour of fine work, so they only stand in for an outline that costs too much.
        let overlay = self.gpu_scenes.scenes()[1];
        let is_outlined =
            overlay.chunks.iter().map(|chunk| chunk.cost).sum::<usize>() <= self.budget.triangles / 4;
        self.lines.use_uniform("strength", f32::from(!is_outlined));
        lines(SceneLayer::Highlight, OVER, edges);
        for (layer, depth_test) in
            [(SceneLayer::Hover, DepthTest::LessOrEqual), (SceneLayer::Ghost, DepthTest::Always)]
        {
            self.paint_faces(visible, view, layer, true, RenderStates { depth_test, ..premultiplied });
            lines(layer, RenderStates { depth_test, ..OVER }, edges);
        }
        if is_outlined {
            self.paint_outline(visible, view);
        }
    }

    /// Outlines the selection by drawing it shifted to four sides, masked by its own depth. This spoils the depth buffer.
    fn paint_outline(&self, visible: &VisibleSet, view: &FrameView) {
        let (eye, lift) = Self::eye_and_lift(view);
        let is_selected = |batch: &Batch| batch.layer == SceneLayer::Highlight && !batch.is_lines;
        let in_front = DMat4::from_cols(DVec4::X, DVec4::Y, DVec4::ZERO, DVec4::new(0.0, 0.0, -0.9999, 1.0));
        place(&self.depth, in_front * view.to_clip(), eye, 0.0, view.cut);
        let mask = RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() };
        visible.draw(&self.depth, mask, view.viewport(), is_selected);

        let [program, _] = &self.faces;
        self.shadows.light(program);
        program.use_uniform("style", UNLIT);
        let width = OUTLINE_PIXELS * self.line_pixels;
        for way in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
            place(program, Self::shifted(view, DVec2::from(way) * width), eye, 4.0 * width * lift, view.cut);
            visible.draw(program, RenderStates::default(), view.viewport(), is_selected);
        }
    }
}
