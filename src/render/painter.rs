//! The passes that make a picture.

use super::camera::Camera;
use super::detail::{Budget, Sight};
use super::look::{Look, Style};
use super::occlusion::{Occlusion, WholeView, blend, read_depth};
use super::patch::{Batch, SceneLayer};
use super::scene::Scene;
use super::shadows::Shadows;
use super::shot::{Crop, NO_CUT, Shot, infallibly, linear, place, vector};
use super::stage::{Seen, Stage};
use super::target::Target;
use glam::{DMat4, DVec3, DVec4};
use std::sync::Arc;
use three_d::context::{self as gl, HasContext};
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
    /// For the camera's view. Shadows may take as much again.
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
    /// Without textures, and with them.
    faces: [Program; 2],
    lines: Program,
    depth: Program,
    backdrop: Program,
    whole_view: WholeView,
    shadows: Shadows,
    occlusion: Occlusion,
    pub stage: Stage,
    budget: Budget,
    /// In the last picture, what was smaller than this many pixels was simplified.
    pub least_pixels: f32,
    /// Whether it runs on the processor, and so is worth hurrying.
    pub is_slow: bool,
    /// Leaves out ambient occlusion.
    pub is_hurried: bool,
}

impl Painter {
    /// For pictures that may take their time.
    pub fn new(context: Context) -> Result<Self, CoreError> {
        Self::with_quality(context, &Quality::STILL)
    }

    /// For a window, which must stay live.
    pub fn live(context: Context) -> Result<Self, CoreError> {
        // SAFETY: the context is current, and this only reads its name.
        let renderer = unsafe { context.get_parameter_string(gl::RENDERER) }.to_lowercase();
        let is_software = SOFTWARE_RENDERERS.iter().any(|name| renderer.contains(name));
        let quality = if is_software { &Quality::LIVE_IN_SOFTWARE } else { &Quality::LIVE };
        Ok(Self { is_slow: is_software, ..Self::with_quality(context, quality)? })
    }

    /// For a window on a graphics card, whatever the renderer is.
    #[cfg(feature = "probes")]
    pub fn as_on_a_card(context: Context) -> Result<Self, CoreError> {
        Self::with_quality(context, &Quality::LIVE)
    }

    #[cfg(test)]
    pub(super) fn with_budget(context: Context, budget: Budget) -> Result<Self, CoreError> {
        Self::with_quality(context, &Quality { budget, ..Quality::STILL })
    }

    fn with_quality(context: Context, quality: &Quality) -> Result<Self, CoreError> {
        let instanced = |defines: &str, parts: &[&str]| {
            let vertex = [defines, include_str!("shaders/instance.vert")].concat();
            let fragment = [defines, include_str!("shaders/cut.glsl"), &parts.concat()].concat();
            Program::from_source(&context, &vertex, &fragment)
        };
        let light = include_str!("shaders/light.glsl");
        let face = [light, include_str!("shaders/texture.glsl"), include_str!("shaders/face.frag")];
        let line = [include_str!("shaders/depth.glsl"), include_str!("shaders/line.frag")];
        let backdrop = [light, include_str!("shaders/backdrop.frag")].concat();
        Ok(Self {
            faces: [instanced("", &face)?, instanced("#define TEXTURED\n", &face)?],
            lines: instanced("#define LINES\n", &line)?,
            depth: instanced("", &["void main() { cut_away(); }"])?,
            backdrop: Program::from_source(&context, include_str!("shaders/backdrop.vert"), &backdrop)?,
            whole_view: WholeView::new(&context),
            shadows: Shadows::new(&context, quality.shadow_texels),
            occlusion: Occlusion::new(&context)?,
            stage: Stage::new(context.clone(), quality.anisotropy),
            budget: quality.budget,
            least_pixels: 0.0,
            is_slow: false,
            is_hurried: false,
            context,
        })
    }

    pub fn target(&self, size: [u32; 2]) -> Target {
        Target::new(&self.context, size)
    }

    /// Paints the model and what is laid over it.
    pub fn paint(&mut self, target: &Target, scenes: [&Arc<Scene>; 2], camera: &Camera, look: &Look) {
        self.paint_crop(target, scenes, camera, look, Crop::all_of(target.size()));
    }

    pub(super) fn paint_crop(
        &mut self,
        target: &Target,
        scenes: [&Arc<Scene>; 2],
        camera: &Camera,
        look: &Look,
        crop: Crop,
    ) {
        if !Arc::ptr_eq(scenes[0], self.stage.scenes()[0]) {
            self.shadows.forget();
        }
        self.stage.show(scenes);
        let shot = Shot::new(scenes.map(Arc::as_ref), camera, look, crop);
        self.shadows.update(&self.stage, &self.depth, self.budget, &shot);
        let seen = self.stage.seen(&Sight::new(shot.to_clip(), crop.size.x), self.budget, |_| true);
        self.least_pixels = seen.least_pixels;

        let opaque = || {
            self.paint_backdrop(&shot);
            for layer in [SceneLayer::Model, SceneLayer::Prop, SceneLayer::Cap] {
                self.paint_faces(&seen, &shot, layer, false, RenderStates::default());
            }
        };
        let blank = ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0);
        let Ok(_) = target.samples.clear(blank).write(infallibly(opaque));
        target.samples.resolve_depth_to(&target.depth.as_depth_target());
        match self.is_hurried {
            true => self.occlusion.skip(target, &shot, &self.whole_view),
            false => self.occlusion.darken(target, &shot, &self.whole_view),
        }
        let Ok(_) = target.samples.write(infallibly(|| self.paint_over(&seen, target, &shot)));
    }

    fn paint_backdrop(&self, shot: &Shot) {
        let program = &self.backdrop;
        let camera = shot.camera;
        self.shadows.light(program);
        program.use_uniform("eye", vector(shot.eye()));
        program.use_uniform("to_world", linear(shot.rays));
        program.use_uniform("ahead", vector(-camera.axes().z_axis));
        program.use_uniform("parallel", if camera.is_parallel { camera.distance as f32 } else { 0.0 });
        program.use_uniform("ground_level", -shot.origin.y as f32);
        program.use_uniform("shows_grid", f32::from(shot.look.shows_grid));
        let cells_in_view = if camera.is_parallel { 12.0 } else { 20.0 };
        program.use_uniform("spacing", 10f32.powf((camera.distance as f32 / cells_in_view).log10().floor()));
        let haze = (3.0 * camera.distance).max(2.0 * shot.depths[1]) + camera.eye().y.abs();
        program.use_uniform("haze", haze as f32);
        self.whole_view.draw(program, Blend::Disabled, shot.viewport());
    }

    /// Where things are seen from, and the share of the way there by which a line is lifted off its faces.
    fn eye_and_lift(shot: &Shot) -> (DVec3, f64) {
        let camera = shot.camera;
        // A parallel view is seen from far behind the camera.
        let farther = if camera.is_parallel { 1000.0 } else { 1.0 };
        let pixel = camera.span_at(camera.target) / camera.distance / f64::from(shot.crop.whole.y);
        (camera.target.lerp(camera.eye(), farther) - shot.origin, 0.75 * pixel / farther)
    }

    fn cut_of(shot: &Shot, layer: SceneLayer) -> DVec4 {
        match layer {
            SceneLayer::Model | SceneLayer::Map | SceneLayer::Highlight | SceneLayer::Hover => shot.cut,
            _ => NO_CUT,
        }
    }

    fn paint_faces(&self, seen: &Seen, shot: &Shot, layer: SceneLayer, clear: bool, states: RenderStates) {
        let (eye, lift) = Self::eye_and_lift(shot);
        let style = match layer {
            SceneLayer::Model => shot.look.style as i32,
            SceneLayer::Prop => Style::Shaded as i32,
            _ => UNLIT,
        };
        for (program, is_textured) in self.faces.iter().zip([false, true]) {
            self.shadows.light(program);
            place(
                program,
                shot.to_clip(),
                eye,
                if layer.is_lit() { 0.0 } else { lift / 2.0 },
                Self::cut_of(shot, layer),
            );
            program.use_uniform("style", style);
            seen.draw(program, states, shot.viewport(), |batch| {
                batch.layer == layer
                    && !batch.is_lines
                    && batch.clear == clear
                    && batch.texture.is_some() == is_textured
            });
        }
    }

    /// Maps, lines, glass, and what marks the selection.
    fn paint_over(&self, seen: &Seen, target: &Target, shot: &Shot) {
        self.paint_faces(seen, shot, SceneLayer::Map, false, RenderStates::default());
        let camera = shot.camera;
        let (eye, lift) = Self::eye_and_lift(shot);
        let lines = |layer: SceneLayer, states: RenderStates, wanted: fn(&Batch) -> bool| {
            read_depth(&self.lines, target, shot);
            self.lines.use_uniform("camera", vector(shot.eye()));
            place(&self.lines, shot.to_clip(), eye, lift, Self::cut_of(shot, layer));
            seen.draw(&self.lines, states, shot.viewport(), |batch| batch.layer == layer && wanted(batch));
        };
        let edges = |batch: &Batch| batch.is_lines;
        let pixels_per_metre = f64::from(shot.crop.whole.y) / camera.span_at(camera.target);
        let strength =
            if camera.is_parallel { 1.2 } else { (pixels_per_metre / 25.0).clamp(0.3, 1.0) as f32 };
        self.lines.use_uniform("strength", strength);
        self.lines.use_uniform("wires", f32::from(shot.look.style == Style::Wireframe));
        if shot.look.style == Style::Wireframe {
            // SAFETY: these only set a state of the current context, and then set it back.
            unsafe { self.context.polygon_mode(gl::FRONT_AND_BACK, gl::LINE) };
            lines(SceneLayer::Model, OVER, |batch| !batch.is_lines);
            // SAFETY: as above.
            unsafe { self.context.polygon_mode(gl::FRONT_AND_BACK, gl::FILL) };
            self.lines.use_uniform("wires", 0.0_f32);
        }
        [SceneLayer::Model, SceneLayer::Cap].into_iter().for_each(|layer| lines(layer, OVER, edges));
        let premultiplied = RenderStates { blend: blend([One, OneMinusSrcAlpha], [Zero, One]), ..OVER };
        self.paint_faces(seen, shot, SceneLayer::Model, true, premultiplied);

        // Creases in orange would hide the colour of fine work, so they only stand in for an outline that costs too much.
        let overlay = self.stage.scenes()[1];
        let is_outlined =
            overlay.patches.iter().map(|patch| patch.cost).sum::<usize>() <= self.budget.triangles / 4;
        self.lines.use_uniform("strength", f32::from(!is_outlined));
        lines(SceneLayer::Highlight, OVER, edges);
        for (layer, depth_test) in
            [(SceneLayer::Hover, DepthTest::LessOrEqual), (SceneLayer::Ghost, DepthTest::Always)]
        {
            self.paint_faces(seen, shot, layer, true, RenderStates { depth_test, ..premultiplied });
            lines(layer, RenderStates { depth_test, ..OVER }, edges);
        }
        if is_outlined {
            self.paint_outline(seen, shot);
        }
    }

    /// Draws the selection a little to each side of itself, wherever it is not itself. It spoils the depth buffer.
    fn paint_outline(&self, seen: &Seen, shot: &Shot) {
        let (eye, lift) = Self::eye_and_lift(shot);
        let is_selected = |batch: &Batch| batch.layer == SceneLayer::Highlight && !batch.is_lines;
        let in_front = DMat4::from_cols(DVec4::X, DVec4::Y, DVec4::ZERO, DVec4::new(0.0, 0.0, -0.9999, 1.0));
        place(&self.depth, in_front * shot.to_clip(), eye, 0.0, shot.cut);
        let mask = RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() };
        seen.draw(&self.depth, mask, shot.viewport(), is_selected);

        let [program, _] = &self.faces;
        self.shadows.light(program);
        program.use_uniform("style", UNLIT);
        let step = 2.0 * OUTLINE_PIXELS / shot.crop.size.as_dvec2().extend(1.0);
        for [x, y] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
            let aside = DMat4::from_translation(step * DVec3::new(x, y, 0.0));
            place(program, aside * shot.to_clip(), eye, 4.0 * OUTLINE_PIXELS * lift, shot.cut);
            seen.draw(program, RenderStates::default(), shot.viewport(), is_selected);
        }
    }
}
