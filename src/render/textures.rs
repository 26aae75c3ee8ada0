//! A texture's maps on the GPU.

use super::opengl;
use crate::texture::{Alpha, Maps, Source, Texture};
use image::{ImageBuffer, Pixel};
use three_d::context::{RGB8, RGBA8, SRGB8_ALPHA8};
use three_d::core::*;

/// Neutral texels, for a map that a texture lacks.
const WHITE: [u8; 4] = [255; 4];
const FLAT: [u8; 3] = [128, 128, 255];

pub struct UploadedMaps {
    colour: Texture2D,
    normal: Texture2D,
    finish: Texture2D,
    glow: Texture2D,
    anisotropy: u32,
}

impl UploadedMaps {
    /// `anisotropy` is the number of samples that keep a slanting surface sharp.
    pub fn new(context: &Context, source: &Source, maps: &Maps, anisotropy: u32) -> Self {
        // In sRGB's own format, texels are blended as light. A pattern's shades are linear already.
        let colours = if matches!(source, Source::Pattern { .. }) { RGBA8 } else { SRGB8_ALPHA8 };
        Self {
            colour: upload(context, maps.colour.as_ref(), WHITE, colours),
            normal: upload(context, maps.normal.as_ref(), FLAT, RGB8),
            finish: upload(context, maps.finish.as_ref(), [255; 3], RGB8),
            glow: upload(context, maps.glow.as_ref(), WHITE, SRGB8_ALPHA8),
            anisotropy,
        }
    }

    /// Gives a program the uniforms of `texture.glsl`.
    pub fn bind(&self, program: &Program, texture: &Texture) {
        program.use_texture("colour_map", &self.colour);
        program.use_texture("normal_map", &self.normal);
        program.use_texture("finish_map", &self.finish);
        program.use_texture("glow_map", &self.glow);
        program.use_uniform("repeat", Vec2::from(texture.repeat().unwrap_or_default().as_vec2().to_array()));
        let (mortar, alpha) = match &texture.source {
            Source::Pattern { mortar, .. } => (Some(mortar.linear()), Alpha::Ignored),
            Source::Pictures(pictures) => (None, pictures.alpha),
        };
        program.use_uniform("anisotropy", self.anisotropy as i32);
        program.use_uniform("is_pattern", i32::from(mortar.is_some()));
        program.use_uniform("mortar", Vec3::from(mortar.unwrap_or_default().map(|light| light as f32)));
        program.use_uniform("alpha_mode", alpha as i32);
    }
}

fn upload<P: Pixel<Subpixel = u8>, const N: usize>(
    context: &Context,
    map: Option<&ImageBuffer<P, Vec<u8>>>,
    plain: [u8; N],
    format: u32,
) -> Texture2D
where
    [u8; N]: TextureDataType,
{
    let size = map.map_or((1, 1), ImageBuffer::dimensions);
    let texture = opengl::mipmapped_texture::<[u8; N]>(context, size.into(), format);
    texture.fill(map.map_or(std::slice::from_ref(&plain), |map| map.as_raw().as_chunks().0));
    texture
}
