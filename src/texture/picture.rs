//! A PNG or JPEG that is known to be sound. It is kept encoded, as exports need it.

use super::Colour;
use crate::base::digest::Digest;
use crate::base::limits::{self, OverLimit};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{
    DynamicImage, ExtendedColorType, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Luma,
    Rgb, RgbImage,
};
use smol_str::SmolStr;
use std::fmt;
use std::io::Cursor;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PictureError {
    #[error("it is no PNG or JPEG picture")]
    Unknown,
    #[error("the picture is cut off or damaged: {0}")]
    Damaged(String),
    #[error("the picture is {0} by {1} pixels, {2}")]
    TooLarge(u32, u32, OverLimit),
}

impl From<ImageError> for PictureError {
    fn from(cause: ImageError) -> Self {
        Self::Damaged(cause.to_string().trim().replace('\n', " "))
    }
}

pub struct Picture {
    /// Of its bytes, so a picture is the same under any name.
    pub key: Digest,
    /// Without folder or ending.
    pub name: SmolStr,
    pub bytes: Vec<u8>,
    pub format: ImageFormat,
    pub size: [u32; 2],
    /// Of what is not transparent.
    pub mean: Colour,
    /// Whether any of it is more than half transparent.
    pub has_holes: bool,
}

impl Picture {
    /// The bytes say which format it is, whatever its name ends in.
    pub fn read(name: &str, bytes: Vec<u8>) -> Result<Self, PictureError> {
        let format = image::guess_format(&bytes).ok();
        let format = format.filter(|format| matches!(format, ImageFormat::Png | ImageFormat::Jpeg));
        let format = format.ok_or(PictureError::Unknown)?;
        let mut reader = ImageReader::with_format(Cursor::new(&bytes), format);
        reader.no_limits();
        let mut decoder = reader.into_decoder()?;
        let (width, height) = decoder.dimensions();
        limits::TEXTURE_SIDE
            .check(width.max(height) as usize)
            .map_err(|over| PictureError::TooLarge(width, height, over))?;
        let orientation = decoder.orientation()?;
        let is_for_print = decoder.original_color_type() == ExtendedColorType::Cmyk8;
        let mut image = DynamicImage::from_decoder(decoder)?;
        if format == ImageFormat::Jpeg {
            check_whole_jpeg(&bytes)?;
        }
        // Engines ignore a camera's note of which way is up, and cannot read inks.
        if orientation != Orientation::NoTransforms || is_for_print {
            image.apply_orientation(orientation);
            return Ok(Self::of_image(name, &image));
        }
        Ok(Self::new(name, bytes, format, &image))
    }

    /// As a PNG.
    pub fn of_image(name: &str, image: &DynamicImage) -> Self {
        let mut bytes = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive);
        image.write_with_encoder(encoder).expect("a PNG in memory holds any picture that was read or made");
        Self::new(name, bytes, ImageFormat::Png, image)
    }

    /// As a JPEG: a PNG of so much grain is five times the size.
    pub fn of_pattern(name: &str, image: &RgbImage) -> Self {
        let mut bytes = Vec::new();
        image
            .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 92))
            .expect("a JPEG in memory holds a pattern");
        Self::new(name, bytes, ImageFormat::Jpeg, &image.clone().into())
    }

    fn new(name: &str, bytes: Vec<u8>, format: ImageFormat, image: &DynamicImage) -> Self {
        let pixels = image.to_rgba8();
        let mut sums = [0u64; 3];
        let mut count = 0;
        for pixel in pixels.pixels().filter(|pixel| pixel[3] >= 128) {
            sums.iter_mut().zip(pixel.0).for_each(|(sum, channel)| *sum += u64::from(channel));
            count += 1;
        }
        Self {
            key: Digest::of_bytes(&bytes),
            name: name.into(),
            bytes,
            format,
            size: [image.width(), image.height()],
            mean: Colour(sums.map(|sum| (sum / count.max(1)) as u8)),
            has_holes: count < pixels.pixels().len() as u64,
        }
    }

    pub fn decoded(&self) -> DynamicImage {
        let mut reader = ImageReader::with_format(Cursor::new(&self.bytes), self.format);
        reader.no_limits();
        reader.decode().expect("it was decoded once before it was kept")
    }

    /// A grey map of roughness as the `finish` of [`Pictures`](super::Pictures).
    pub fn as_finish(&self) -> Self {
        let grey = self.decoded().into_luma8();
        let finish = RgbImage::from_fn(grey.width(), grey.height(), |x, y| Rgb([255, grey[(x, y)][0], 255]));
        Self::of_image(&self.name, &finish.into())
    }

    /// A `finish` as a grey map of roughness, multiplied by a factor.
    pub fn as_roughness(&self, factor: f64) -> Self {
        let finish = self.decoded().into_rgb8();
        let grey = |x, y| Luma([(f64::from(finish[(x, y)][1]) * factor).round() as u8]);
        Self::of_image(&self.name, &GrayImage::from_fn(finish.width(), finish.height(), grey).into())
    }

    /// Whether it is the pale blue of a normal map, and not the grey of a map of heights.
    pub fn shows_normals(&self) -> bool {
        let [red, green, blue] = self.mean.0;
        blue.saturating_sub(red.max(green)) > 48
    }

    pub fn ending(&self) -> &'static str {
        self.format.extensions_str()[0]
    }
}

/// `image` fills the rest of a JPEG that is cut off with grey, and says nothing.
fn check_whole_jpeg(bytes: &[u8]) -> Result<(), PictureError> {
    let strict = zune_jpeg::zune_core::options::DecoderOptions::default().set_strict_mode(true);
    let side = limits::TEXTURE_SIDE.most;
    let options = strict.set_max_width(side).set_max_height(side);
    match zune_jpeg::JpegDecoder::new_with_options(Cursor::new(bytes), options).decode() {
        Err(
            cause @ (zune_jpeg::errors::DecodeErrors::ExhaustedData
            | zune_jpeg::errors::DecodeErrors::IoErrors(_)),
        ) => Err(PictureError::Damaged(cause.to_string().trim().to_owned())),
        _ => Ok(()),
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Picture({}, {})", self.name, self.key)
    }
}
