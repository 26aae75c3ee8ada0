//! The passes that make a picture: depth from the sun and from the zenith, then backdrop, faces, lines and glass.

use super::camera::{Camera, view_axes};
use super::look::{Look, Style};
use super::patch::{Batch, SceneLayer};
use super::scene::Scene;
use super::stage::Stage;
use crate::geometry::{Bounds, FLUSH};
use glam::{DMat3, DMat4, DVec3, DVec4};
use std::convert::Infallible;
use std::sync::Arc;
use three_d::context::{self as gl, HasContext};
use three_d::core::*;

const SUN_TEXELS: u32 = 2048;
const SKY_TEXELS: u32 = 1024;
const OUTLINE_PIXELS: f64 = 2.0;

/// A plane that cuts nothing off.
const NO_CUT: DVec4 = DVec4::W;
/// The style in `face.frag` that shows a colour as it is.
const UNLIT: i32 = 5;

pub type Target = RenderTargetMultisample<[u8; 4], f32>;

/// The model's depth as seen from one direction.
struct DepthMap {
    texture: DepthTexture2D,
    to_clip: DMat4,
    /// What it covers, in metres.
    size: DVec3,
}

pub struct Painter {
    context: Context,
    faces: Program,
    lines: Program,
    depth: Program,
    backdrop: Program,
    whole_view: VertexBuffer<[f32; 2]>,
    sun: DepthMap,
    sky: DepthMap,
    /// The sun and the cut for which the maps hold the present model.
    cast_for: Option<([f64; 2], DVec4)>,
    pub stage: Stage,
}

fn matrix(matrix: DMat4) -> Mat4 {
    matrix.as_mat4().to_cols_array_2d().into()
}

fn vector(vector: DVec3) -> Vec3 {
    vector.as_vec3().to_array().into()
}

fn sun_axes([bearing, height]: [f64; 2]) -> DMat3 {
    view_axes(180.0 - bearing, height)
}

/// Runs drawing that cannot fail.
fn infallibly(draw: impl FnOnce()) -> impl FnOnce() -> Result<(), Infallible> {
    || {
        draw();
        Ok(())
    }
}

/// Sets where a program's vertices go. `lift` is the share of the way to the eye by which they are moved.
fn place(program: &Program, to_clip: DMat4, eye: DVec3, lift: f64, cut: DVec4) {
    program.use_uniform("to_clip", matrix(to_clip));
    program.use_uniform("eye", vector(eye));
    program.use_uniform("lift", lift as f32);
    program.use_uniform("cut", Vec4::from(cut.as_vec4().to_array()));
}

impl DepthMap {
    fn new(context: &Context, texels: u32) -> Self {
        let texture =
            DepthTexture2D::new::<f32>(context, texels, texels, Wrapping::ClampToEdge, Wrapping::ClampToEdge);
        Self { texture, to_clip: DMat4::IDENTITY, size: DVec3::ONE }
    }

    fn cast(&mut self, stage: &Stage, program: &Program, axes: DMat3, cut: DVec4) {
        let Scene { bounds, origin, .. } = &**stage.scenes()[0];
        let axes = axes.transpose();
        let bounds = if bounds.is_empty() { Bounds::of([DVec3::ZERO]) } else { *bounds };
        let seen = Bounds::of(bounds.corners().map(|corner| axes * (corner - origin)));
        self.size = seen.size() * 1.02 + 0.02;
        self.to_clip = DMat4::from_scale(DVec3::new(2.0, 2.0, -2.0) / self.size)
            * DMat4::from_translation(-seen.centre())
            * DMat4::from_mat3(axes);
        place(program, self.to_clip, DVec3::ZERO, 0.0, cut);
        let states = RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() };
        let size = [self.texture.width(); 2];
        let draw = || {
            stage.draw(program, states, size, |batch| {
                batch.layer == SceneLayer::Model && batch.faces.is_some() && !batch.clear
            })
        };
        let Ok(_) = self.texture.as_depth_target().clear(ClearState::depth(1.0)).write(infallibly(draw));
    }
}

impl Painter {
    pub fn new(context: Context) -> Result<Self, CoreError> {
        let instanced = |fragment: &str| {
            Program::from_source(
                &context,
                include_str!("shaders/instance.vert"),
                &[include_str!("shaders/cut.glsl"), fragment].concat(),
            )
        };
        let lit = |main: &str| [include_str!("shaders/light.glsl"), main].concat();
        Ok(Self {
            faces: instanced(&lit(include_str!("shaders/face.frag")))?,
            lines: instanced(include_str!("shaders/line.frag"))?,
            depth: instanced("void main() { cut_away(); }")?,
            backdrop: Program::from_source(
                &context,
                include_str!("shaders/backdrop.vert"),
                &lit(include_str!("shaders/backdrop.frag")),
            )?,
            whole_view: VertexBuffer::new_with_data(&context, &[[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]),
            sun: DepthMap::new(&context, SUN_TEXELS),
            sky: DepthMap::new(&context, SKY_TEXELS),
            cast_for: None,
            stage: Stage::new(context.clone()),
            context,
        })
    }

    pub fn target(&self, [width, height]: [u32; 2]) -> Target {
        // SAFETY: it only reads a limit of the current context.
        let most_samples = unsafe { self.context.get_parameter_i32(gl::MAX_SAMPLES) };
        Target::new(&self.context, width, height, most_samples.clamp(1, 4) as u32)
    }

    /// Paints the model and what is laid over it.
    pub fn paint(
        &mut self,
        target: &Target,
        scenes @ [model, overlay]: [&Arc<Scene>; 2],
        camera: &Camera,
        look: &Look,
    ) {
        self.cast_for.take_if(|_| !Arc::ptr_eq(model, self.stage.scenes()[0]));
        self.stage.show(scenes);
        let origin = if model.bounds.is_empty() { overlay.origin } else { model.origin };
        // Just past the plane, so that faces in it are not half gone.
        let cut = look.section.map(|section| section.cutting_plane(camera)).map_or(NO_CUT, |cut| {
            cut.normal().extend(cut.normal().dot(cut.frame.translation - origin) - 500.0 * FLUSH)
        });
        if self.cast_for.replace((look.sun, cut)) != Some((look.sun, cut)) {
            self.sun.cast(&self.stage, &self.depth, sun_axes(look.sun), cut);
            self.sky.cast(&self.stage, &self.depth, view_axes(0.0, 90.0), cut);
        }
        let size = [target.width(), target.height()];
        let draw = || {
            self.paint_backdrop(camera, look, origin, size);
            self.paint_model(camera, look, origin, size, cut);
        };
        let Ok(_) =
            target.clear(ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0)).write(infallibly(draw));
    }

    fn paint_backdrop(&self, camera: &Camera, look: &Look, origin: DVec3, [width, height]: [u32; 2]) {
        let program = &self.backdrop;
        let spread = Camera::spread(f64::from(width) / f64::from(height)).extend(1.0);
        self.light(program, look);
        program.use_uniform("eye", vector(camera.eye() - origin));
        program.use_uniform(
            "to_world",
            Mat3::from((camera.axes() * DMat3::from_diagonal(spread)).as_mat3().to_cols_array_2d()),
        );
        program.use_uniform("parallel", if camera.is_parallel { camera.distance as f32 } else { 0.0 });
        program.use_uniform("ground_level", -origin.y as f32);
        let cells_in_view = if camera.is_parallel { 12.0 } else { 20.0 };
        program.use_uniform("spacing", 10f32.powf((camera.distance as f32 / cells_in_view).log10().floor()));
        program.use_uniform("haze", (3.0 * camera.distance + camera.eye().y.abs()) as f32);
        program.use_vertex_attribute("corner", &self.whole_view);
        let behind = RenderStates {
            write_mask: WriteMask::COLOR,
            depth_test: DepthTest::Always,
            ..RenderStates::default()
        };
        program.draw_arrays(behind, Viewport::new_at_origo(width, height), 3);
    }

    fn paint_model(&self, camera: &Camera, look: &Look, origin: DVec3, size: [u32; 2], cut: DVec4) {
        let [model, overlay] = self.stage.scenes();
        let bounds = model.bounds.union(overlay.bounds);
        let bounds = if bounds.is_empty() { Bounds::of([camera.target]) } else { bounds };
        let to_clip = camera.clip_from(origin, f64::from(size[0]) / f64::from(size[1]), &bounds);
        // A parallel view is seen from far behind the camera.
        let farther = if camera.is_parallel { 1000.0 } else { 1.0 };
        let eye = camera.target.lerp(camera.eye(), farther) - origin;
        let lift = 0.4 / f64::from(size[1]) / farther;
        let over = RenderStates {
            write_mask: WriteMask::COLOR,
            blend: Blend::TRANSPARENCY,
            depth_test: DepthTest::LessOrEqual,
            cull: Cull::None,
        };
        let cut_of = |layer: SceneLayer| match layer {
            SceneLayer::Model | SceneLayer::Highlight | SceneLayer::Hover => cut,
            _ => NO_CUT,
        };
        let faces = |layer: SceneLayer, clear: bool, states: RenderStates| {
            let is_lit = matches!(layer, SceneLayer::Model | SceneLayer::Prop);
            place(&self.faces, to_clip, eye, if is_lit { 0.0 } else { lift / 2.0 }, cut_of(layer));
            self.faces.use_uniform(
                "style",
                match layer {
                    SceneLayer::Model => look.style as i32,
                    SceneLayer::Prop => Style::Shaded as i32,
                    _ => UNLIT,
                },
            );
            self.stage.draw(&self.faces, states, size, |batch| {
                batch.layer == layer && batch.faces.is_some() && batch.clear == clear
            });
        };
        let lines = |layer: SceneLayer, states: RenderStates, wanted: fn(&Batch) -> bool| {
            place(&self.lines, to_clip, eye, lift, cut_of(layer));
            self.stage.draw(&self.lines, states, size, |batch| batch.layer == layer && wanted(batch));
        };
        let edges = |batch: &Batch| batch.faces.is_none();
        self.light(&self.faces, look);
        [SceneLayer::Model, SceneLayer::Prop, SceneLayer::Cap]
            .into_iter()
            .for_each(|layer| faces(layer, false, RenderStates::default()));
        let pixels_per_metre = f64::from(size[1]) / camera.span_at(camera.target);
        self.lines.use_uniform(
            "strength",
            if camera.is_parallel { 1.2 } else { (pixels_per_metre / 25.0).clamp(0.3, 1.0) as f32 },
        );
        self.lines.use_uniform("wires", f32::from(look.style == Style::Wireframe));
        if look.style == Style::Wireframe {
            // SAFETY: these only set a state of the current context, and then set it back.
            unsafe { self.context.polygon_mode(gl::FRONT_AND_BACK, gl::LINE) };
            lines(SceneLayer::Model, over, |batch| batch.faces.is_some());
            // SAFETY: as above.
            unsafe { self.context.polygon_mode(gl::FRONT_AND_BACK, gl::FILL) };
            self.lines.use_uniform("wires", 0.0_f32);
        }
        [SceneLayer::Model, SceneLayer::Cap].into_iter().for_each(|layer| lines(layer, over, edges));
        faces(SceneLayer::Model, true, over);
        // Creases in orange would hide the colour of fine work, so they only stand in for an outline that costs too much.
        let is_outlined =
            overlay.patches.iter().map(|patch| patch.cost).sum::<usize>() <= self.stage.budget / 5;
        self.lines.use_uniform("strength", f32::from(!is_outlined));
        lines(SceneLayer::Highlight, over, edges);
        for (layer, depth_test) in
            [(SceneLayer::Hover, DepthTest::LessOrEqual), (SceneLayer::Ghost, DepthTest::Always)]
        {
            faces(layer, true, RenderStates { depth_test, ..over });
            lines(layer, RenderStates { depth_test, ..over }, edges);
        }
        if is_outlined {
            self.paint_outline(to_clip, eye, lift, size, cut);
        }
    }

    /// Draws the selection a little to each side of itself, wherever it is not itself. It spoils the depth buffer.
    fn paint_outline(&self, to_clip: DMat4, eye: DVec3, lift: f64, size: [u32; 2], cut: DVec4) {
        let is_selected = |batch: &Batch| batch.layer == SceneLayer::Highlight && batch.faces.is_some();
        let in_front = DMat4::from_cols(DVec4::X, DVec4::Y, DVec4::ZERO, DVec4::new(0.0, 0.0, -0.9999, 1.0));
        place(&self.depth, in_front * to_clip, eye, 0.0, cut);
        let mask = RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() };
        self.stage.draw(&self.depth, mask, size, is_selected);

        self.faces.use_uniform("style", UNLIT);
        let step = 2.0 * OUTLINE_PIXELS / DVec3::new(size[0].into(), size[1].into(), 1.0);
        for [x, y] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
            let aside = DMat4::from_translation(step * DVec3::new(x, y, 0.0));
            place(&self.faces, aside * to_clip, eye, 4.0 * OUTLINE_PIXELS * lift, cut);
            self.stage.draw(&self.faces, RenderStates::default(), size, is_selected);
        }
    }

    fn light(&self, program: &Program, look: &Look) {
        program.use_uniform_if_required("sun", vector(sun_axes(look.sun).z_axis));
        program.use_uniform("to_sun", matrix(self.sun.to_clip));
        program.use_uniform(
            "shadow_texel",
            (self.sun.size.x.max(self.sun.size.y) / f64::from(SUN_TEXELS)) as f32,
        );
        program.use_depth_texture("shadow_map", &self.sun.texture);
        program.use_uniform("to_sky", matrix(self.sky.to_clip));
        program.use_uniform("sky_reach", (self.sky.size.max_element() / 45.0) as f32);
        program.use_uniform("sky_depth", self.sky.size.z as f32);
        program.use_depth_texture("sky_map", &self.sky.texture);
    }
}
