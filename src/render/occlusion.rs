//! Screen-space ambient occlusion, which darkens corners and reveals by the depth around each pixel.

use super::frame_view::{FrameView, infallibly, matrix};
use super::target::Target;
use three_d::core::BlendMultiplierType::{DstAlpha, One, OneMinusDstAlpha, Zero};
use three_d::core::*;

/// The most pixels over which one surface shades another.
pub const REACH: u32 = 192;

pub struct Occlusion {
    estimate: Program,
    shade: Program,
    white: Program,
}

/// One triangle that covers the view.
pub struct FullScreenTriangle(VertexBuffer<[f32; 2]>);

impl FullScreenTriangle {
    pub fn new(context: &Context) -> Self {
        Self(VertexBuffer::new_with_data(context, &[[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]))
    }

    pub fn draw(&self, program: &Program, blend: Blend, viewport: Viewport) {
        program.use_vertex_attribute("corner", &self.0);
        let states = RenderStates {
            write_mask: WriteMask::COLOR,
            depth_test: DepthTest::Always,
            blend,
            cull: Cull::None,
        };
        program.draw_arrays(states, viewport, 3);
    }
}

/// The multipliers of the source and of the destination, for colour and for alpha.
pub fn blend(colour: [BlendMultiplierType; 2], alpha: [BlendMultiplierType; 2]) -> Blend {
    Blend::Enabled {
        source_rgb_multiplier: colour[0],
        destination_rgb_multiplier: colour[1],
        source_alpha_multiplier: alpha[0],
        destination_alpha_multiplier: alpha[1],
        rgb_equation: BlendEquationType::Add,
        alpha_equation: BlendEquationType::Add,
    }
}

/// Gives a program the uniforms of `depth.glsl`.
pub fn read_depth(program: &Program, target: &Target, view: &FrameView) {
    program.use_depth_texture("depth_map", &target.depth);
    program.use_uniform("from_clip", matrix(view.clip.inverse()));
}

impl Occlusion {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        let program = |main: &str| Program::from_source(context, include_str!("shaders/whole.vert"), main);
        let with_depth = |main: &str| program(&[include_str!("shaders/depth.glsl"), main].concat());
        Ok(Self {
            estimate: with_depth(include_str!("shaders/occlusion.frag"))?,
            shade: with_depth(include_str!("shaders/shade.frag"))?,
            white: program("out vec4 pixel; void main() { pixel = vec4(1.0); }")?,
        })
    }

    /// Sets the target's alpha to 1, as [`Self::darken`] would, and darkens nothing.
    pub fn skip(&self, target: &Target, view: &FrameView, full_screen: &FullScreenTriangle) {
        let draw = || full_screen.draw(&self.white, blend([Zero, One], [One, Zero]), view.viewport());
        let Ok(_) = target.samples.write(infallibly(draw));
    }

    /// Darkens the target. Its alpha must hold the share of each sample's light that may be taken, and is 1 afterwards.
    pub fn darken(&self, target: &Target, view: &FrameView, full_screen: &FullScreenTriangle) {
        let height = view.tile.whole.y as f32;
        let small = target.occlusion.as_color_target(None);
        let Ok(_) = small.write(infallibly(|| {
            read_depth(&self.estimate, target, view);
            self.estimate.use_uniform(
                "reach",
                Vec2::from([height / 90.0, height / 8.0].map(|pixels| pixels.min(REACH as f32))),
            );
            full_screen.draw(&self.estimate, Blend::Disabled, small.viewport());
        }));
        // Blending can multiply by only one thing at a time.
        let Ok(_) = target.samples.write(infallibly(|| {
            read_depth(&self.shade, target, view);
            self.shade.use_texture("occlusion_map", &target.occlusion);
            full_screen.draw(&self.shade, blend([Zero, One], [DstAlpha, Zero]), view.viewport());
            full_screen.draw(&self.white, blend([Zero, OneMinusDstAlpha], [One, Zero]), view.viewport());
        }));
    }
}
