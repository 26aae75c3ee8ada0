//! The render target: a multisampled framebuffer, with the depth and occlusion textures that later passes read.

use super::frame_view::infallibly;
use super::{RenderError, opengl};
use three_d::core::*;

pub struct Target {
    context: Context,
    pub samples: RenderTargetMultisample<[u8; 4], f32>,
    /// The depth of the opaque surfaces, one sample to a pixel.
    pub(super) depth: DepthTexture2D,
    /// The ambient occlusion, at half the size.
    pub(super) occlusion: Texture2D,
}

impl Target {
    pub fn new(context: &Context, [width, height]: [u32; 2]) -> Result<Self, RenderError> {
        let most_samples = opengl::most_samples(context);
        let edge = Wrapping::ClampToEdge;
        let exact = Interpolation::Nearest;
        let target = Self {
            context: context.clone(),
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
        };
        opengl::check_errors(context).map(|()| target)
    }

    pub fn size(&self) -> [u32; 2] {
        [self.samples.width(), self.samples.height()]
    }

    /// Copies the samples' depth into [`Self::depth`].
    pub(super) fn resolve_depth(&self) {
        let Ok(_) = self.samples.write(infallibly(|| {
            let source = opengl::bound_framebuffer(&self.context).map(|source| (source, self.size()));
            let Ok(_) =
                self.depth.as_depth_target().write(infallibly(|| opengl::start_depth(&self.context, source)));
        }));
    }

    /// The resolved pixels, from the top row down.
    pub fn pixels(&self) -> Result<Vec<[u8; 4]>, RenderError> {
        let resolved = self.samples.resolve_color();
        opengl::check_errors(&self.context)?;
        let pixels = resolved.as_color_target(None).read();
        opengl::check_errors(&self.context).map(|()| pixels)
    }
}
