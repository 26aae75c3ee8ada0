//! A texture's texels.

use super::patterns::{Pattern, Texel};
use super::{Colour, Picture, Source};
use glam::{Vec2, Vec3};
use image::imageops::FilterType;
use image::{ImageBuffer, Pixel, Rgb, RgbImage, RgbaImage};
use rayon::prelude::*;
use std::sync::Arc;

/// A pattern's texels along a side: one to a millimetre.
const SIDE: u32 = 1024;

/// A larger picture is drawn shrunk to this. Exports have all of it.
const LARGEST_DRAWN: u32 = 4096;

/// A pattern's shade is stored as a share of this.
const BRIGHTEST_SHADE: f32 = 2.0;

/// The top row is the highest.
pub struct Maps {
    /// A picture in sRGB. For a pattern, the shade that multiplies its colour, with the share of mortar in alpha.
    pub colour: Option<RgbaImage>,
    pub normal: Option<RgbImage>,
    /// Roughness in green, and metalness in blue.
    pub finish: Option<RgbImage>,
    /// In sRGB.
    pub glow: Option<RgbaImage>,
}

impl Maps {
    pub fn of(source: &Source) -> Self {
        let drawn = |picture: &Arc<Picture>| match picture.decoded() {
            image if image.width().max(image.height()) <= LARGEST_DRAWN => image,
            image => image.resize(LARGEST_DRAWN, LARGEST_DRAWN, FilterType::Triangle),
        };
        match source {
            Source::Pattern { pattern, .. } => Self::of_pattern(*pattern, SIDE),
            Source::Pictures(pictures) => {
                let [colour, normal, finish, glow] = pictures.all().map(|picture| picture.map(drawn));
                Self {
                    colour: colour.map(|image| image.into_rgba8()),
                    normal: normal.map(|image| image.into_rgb8()),
                    finish: finish.map(|image| image.into_rgb8()),
                    glow: glow.map(|image| image.into_rgba8()),
                }
            }
        }
    }

    /// With a sixteenth of a pattern's texels.
    pub fn coarse(source: &Source) -> Self {
        match source {
            Source::Pattern { pattern, .. } => Self::of_pattern(*pattern, SIDE / 4),
            Source::Pictures(_) => Self::of(source),
        }
    }

    pub fn of_pattern(pattern: Pattern, side: u32) -> Self {
        let grid = Grid::sampled(pattern, side);
        // So that the colour asked for is the colour seen from afar.
        let scale = 1.0 / (BRIGHTEST_SHADE * grid.mean_shade());
        let colour = grid.image(|x, y| {
            let texel = grid.at(x, y);
            let shade = texel.shade * scale.lerp(Vec3::splat(1.0 / BRIGHTEST_SHADE), texel.mortar);
            shade.extend(texel.mortar).to_array().map(byte)
        });
        let normal = grid.image(|x, y| (0.5 * grid.normal(x, y) + 0.5).to_array().map(byte));
        let finish = grid.image(|x, y| [255, byte(grid.at(x, y).roughness), 255]);
        Self { colour: Some(colour), normal: Some(normal), finish: Some(finish), glow: None }
    }

    /// A pattern in its colours, in sRGB. `texture.glsl` does the same sum.
    pub fn tinted(&self, colour: Colour, mortar: Colour) -> Option<RgbImage> {
        const STEPS: usize = 4095;
        let to_srgb: Vec<u8> =
            (0..=STEPS).map(|step| Colour::from_linear([step as f64 / STEPS as f64; 3]).0[0]).collect();
        let [colour, mortar] =
            [colour, mortar].map(|colour| Vec3::from(colour.linear().map(|light| light as f32)));
        let shades = self.colour.as_ref()?;
        Some(RgbImage::from_par_fn(shades.width(), shades.height(), |x, y| {
            let [shade @ .., share] = shades[(x, y)].0.map(|channel| f32::from(channel) / 255.0);
            let light = colour.lerp(mortar, share) * Vec3::from(shade) * BRIGHTEST_SHADE;
            Rgb(light.to_array().map(|light| to_srgb[(light.min(1.0) * STEPS as f32 + 0.5) as usize]))
        }))
    }
}

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

/// A pattern at the centre of each texel. It wraps round.
struct Grid {
    side: u32,
    rows: Vec<Vec<Texel>>,
}

impl Grid {
    fn sampled(pattern: Pattern, side: u32) -> Self {
        let sampler = pattern.sampler();
        let centre = |index: u32| (index as f32 + 0.5) / side as f32;
        let row = |y: u32| (0..side).map(|x| sampler(Vec2::new(centre(x), centre(y)))).collect();
        Self { side, rows: (0..side).into_par_iter().rev().map(row).collect() }
    }

    fn at(&self, x: u32, y: u32) -> &Texel {
        &self.rows[y as usize][x as usize]
    }

    fn image<P: Pixel<Subpixel = u8>, const N: usize>(
        &self,
        pixel: impl Fn(u32, u32) -> [u8; N] + Sync,
    ) -> ImageBuffer<P, Vec<u8>> {
        let mut image = ImageBuffer::new(self.side, self.side);
        image.par_chunks_mut(N * self.side as usize).zip(0..self.side).for_each(|(row, y)| {
            (0..).zip(row.as_chunks_mut().0).for_each(|(x, channels)| *channels = pixel(x, y));
        });
        image
    }

    /// Of what is not mortar. Rows are summed in order, so the threads do not bear on it.
    fn mean_shade(&self) -> Vec3 {
        let of_row =
            |row: &Vec<Texel>| row.iter().map(|texel| texel.shade.extend(1.0) * (1.0 - texel.mortar)).sum();
        let rows: Vec<glam::Vec4> = self.rows.par_iter().map(of_row).collect();
        let sum: glam::Vec4 = rows.into_iter().sum();
        sum.truncate() / sum.w
    }

    fn normal(&self, x: u32, y: u32) -> Vec3 {
        let before = |at: u32| at.checked_sub(1).unwrap_or(self.side - 1);
        let after = |at: u32| if at + 1 == self.side { 0 } else { at + 1 };
        let rightward = self.at(after(x), y).height - self.at(before(x), y).height;
        let upward = self.at(x, before(y)).height - self.at(x, after(y)).height;
        let slope = Vec2::new(rightward, upward) * (self.side as f32 / 2.0);
        // A step would otherwise be a line of normals that face sideways.
        (-slope.clamp_length_max(2.0)).extend(1.0).normalize()
    }
}
