//! A texture's maps on the GPU.

use crate::texture::{Maps, Source, Texture};
use image::{ImageBuffer, Pixel};
use three_d::core::*;

/// Neutral texels, for a map that a texture lacks.
const WHITE: [u8; 4] = [255; 4];
const FLAT: [u8; 3] = [128, 128, 255];

pub struct UploadedMaps {
    colour: Texture2D,
    normal: Texture2D,
    finish: Texture2D,
    anisotropy: u32,
}

impl UploadedMaps {
    /// `anisotropy` is the number of samples that keep a slanting surface sharp.
    pub fn new(context: &Context, maps: &Maps, anisotropy: u32) -> Self {
        Self {
            colour: upload(context, maps.colour.as_ref(), WHITE),
            normal: upload(context, maps.normal.as_ref(), FLAT),
            finish: upload(context, maps.finish.as_ref(), [255; 3]),
            anisotropy,
        }
    }

    /// Gives a program the uniforms of `texture.glsl`.
    pub fn bind(&self, program: &Program, texture: &Texture) {
        program.use_texture("colour_map", &self.colour);
        program.use_texture("normal_map", &self.normal);
        program.use_texture("finish_map", &self.finish);
        program.use_uniform("repeat", Vec2::from(texture.repeat.unwrap_or_default().as_vec2().to_array()));
        let (mortar, is_cut_out) = match &texture.source {
            Source::Pattern { mortar, .. } => (Some(mortar.linear()), false),
            Source::Pictures(pictures) => (None, pictures.is_cut_out),
        };
        program.use_uniform("anisotropy", self.anisotropy as i32);
        program.use_uniform("is_pattern", i32::from(mortar.is_some()));
        program.use_uniform("mortar", Vec3::from(mortar.unwrap_or_default().map(|light| light as f32)));
        program.use_uniform("is_cut_out", i32::from(is_cut_out));
    }
}

fn upload<P: Pixel<Subpixel = u8>, const N: usize>(
    context: &Context,
    map: Option<&ImageBuffer<P, Vec<u8>>>,
    plain: [u8; N],
) -> Texture2D
where
    [u8; N]: TextureDataType,
{
    let (width, height) = map.map_or((1, 1), ImageBuffer::dimensions);
    let smooth = Interpolation::Linear;
    let mipmap = Mipmap { filter: smooth, max_levels: u32::MAX, max_ratio: 1 };
    let wrap = Wrapping::Repeat;
    let texture =
        Texture2D::new_empty::<[u8; N]>(context, width, height, smooth, smooth, Some(mipmap), wrap, wrap);
    texture.fill(map.map_or(std::slice::from_ref(&plain), |map| map.as_raw().as_chunks().0));
    texture
}
