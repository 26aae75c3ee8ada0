//! The render target: a multisampled framebuffer, with the depth and occlusion textures that later passes read.

use super::opengl;
use three_d::core::*;

pub struct Target {
    pub samples: RenderTargetMultisample<[u8; 4], f32>,
    /// The depth of the opaque surfaces, one sample to a pixel.
    pub(super) depth: DepthTexture2D,
    /// The ambient occlusion, at half the size.
    pub(super) occlusion: Texture2D,
}

impl Target {
    pub fn new(context: &Context, [width, height]: [u32; 2]) -> Self {
        let most_samples = opengl::most_samples(context);
        let edge = Wrapping::ClampToEdge;
        let exact = Interpolation::Nearest;
        Self {
            samples: RenderTargetMultisample::new(context, width, height, most_samples.clamp(1, 4) as u32),
            depth: DepthTexture2D::new::<f32>(context, width, height, edge, edge),
            occlusion: Texture2D::new_empty::<u8>(
                context,
                width.div_ceil(2),
                height.div_ceil(2),
                exact,
                exact,
                None,
                edge,
                edge,
            ),
        }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.samples.width(), self.samples.height()]
    }

    /// The resolved pixels, from the top row down.
    pub fn pixels(&self) -> Vec<[u8; 4]> {
        self.samples.resolve_color().as_color_target(None).read()
    }
}
