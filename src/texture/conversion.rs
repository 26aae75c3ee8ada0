//! Bringing a picture to what engines read: sRGB, in eight bits. `image` applies no profile and never tells of inks.

use super::PictureError;
use crate::base::limits;
use image::{DynamicImage, RgbImage, RgbaImage};
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, TransformOptions};
use std::io::Cursor;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// A profile that moves no channel by more is sRGB under another name.
const UNSEEN: u8 = 2;

impl From<CmsError> for PictureError {
    fn from(cause: CmsError) -> Self {
        Self::Profile(cause.to_string())
    }
}

/// `None` if the file serves as it is. `image` is what `bytes` hold.
pub fn for_engines(
    image: &DynamicImage,
    bytes: &[u8],
    profile: Option<&[u8]>,
) -> Result<Option<DynamicImage>, PictureError> {
    // Viewers pass over a profile that is damaged.
    let profile = profile.and_then(|profile| ColorProfile::new_from_slice(profile).ok());
    let of_space = |space: DataColorSpace| profile.as_ref().filter(|profile| profile.color_space == space);
    if let Some(inks) = inks(bytes) {
        let Some(profile) = of_space(DataColorSpace::Cmyk) else { return Ok(Some(image.clone())) };
        let pixels = in_srgb(&inks, [Layout::Rgba, Layout::Rgb], profile)?;
        return Ok(RgbImage::from_raw(image.width(), image.height(), pixels).map(Into::into));
    }
    let colour = image.color();
    let stored = image.to_rgba8();
    let pixels = match (of_space(DataColorSpace::Rgb), of_space(DataColorSpace::Gray)) {
        (Some(profile), _) => in_srgb(&stored, [Layout::Rgba; 2], profile)?,
        (_, Some(profile)) => in_srgb(&image.to_luma_alpha8(), [Layout::GrayAlpha, Layout::Rgba], profile)?,
        _ => stored.to_vec(),
    };
    let is_deep = colour.bytes_per_pixel() > colour.channel_count();
    if !is_deep && pixels.iter().zip(stored.iter()).all(|(new, old)| new.abs_diff(*old) <= UNSEEN) {
        return Ok(None);
    }
    let converted = RgbaImage::from_raw(image.width(), image.height(), pixels).map(DynamicImage::from);
    Ok(converted.map(|image| if colour.has_alpha() { image } else { image.into_rgb8().into() }))
}

fn in_srgb(pixels: &[u8], [from, to]: [Layout; 2], profile: &ColorProfile) -> Result<Vec<u8>, CmsError> {
    let transform =
        profile.create_transform_8bit(from, &ColorProfile::new_srgb(), to, TransformOptions::default())?;
    let mut converted = vec![0; pixels.len() / from.channels() * to.channels()];
    transform.transform(pixels, &mut converted)?;
    Ok(converted)
}

/// The cyan, magenta, yellow and black of each pixel, if it is a JPEG for print.
fn inks(bytes: &[u8]) -> Option<Vec<u8>> {
    let side = limits::TEXTURE_SIDE.most;
    let options = DecoderOptions::default().set_max_width(side).set_max_height(side);
    let mut decoder =
        JpegDecoder::new_with_options(Cursor::new(bytes), options.jpeg_set_out_colorspace(ColorSpace::CMYK));
    decoder.decode_headers().ok()?;
    if !matches!(decoder.input_colorspace()?, ColorSpace::CMYK | ColorSpace::YCCK) {
        return None;
    }
    // Such files store each ink inverted.
    Some(decoder.decode().ok()?.into_iter().map(|stored| !stored).collect())
}
