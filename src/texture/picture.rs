//! A PNG or JPEG that is known to be sound. It is kept encoded, as exports need it.

use super::{Colour, PictureError, conversion};
use crate::base::digest::Digest;
use crate::base::limits;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, Luma, Rgb, RgbImage, Rgba, RgbaImage,
    imageops,
};
use smol_str::SmolStr;
use std::fmt;
use std::io::Cursor;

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
    /// Whether much of it is half clear, as tinted glass is and the soft edge of a leaf is not.
    pub is_translucent: bool,
    /// From 0 to 1.
    pub mean_alpha: f64,
}

/// What a picture's numbers mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Values {
    /// Colours, in its own profile if it has one.
    Profiled,
    /// Normals, roughness, or colours that are known to be in sRGB.
    AsStored,
}

impl Picture {
    /// The bytes say which format it is, whatever its name ends in.
    pub fn read(name: &str, bytes: Vec<u8>, values: Values) -> Result<Self, PictureError> {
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
        let profile = decoder.icc_profile()?.filter(|_| values == Values::Profiled);
        let image = DynamicImage::from_decoder(decoder)?;
        if format == ImageFormat::Jpeg {
            check_whole_jpeg(&bytes)?;
        }
        // Engines ignore a camera's note of which way is up, as they do a profile.
        let mut image = match conversion::for_engines(&image, &bytes, profile.as_deref())? {
            None if orientation == Orientation::NoTransforms => {
                return Ok(Self::new(name, bytes, format, &image));
            }
            converted => converted.unwrap_or(image),
        };
        image.apply_orientation(orientation);
        Ok(if format == ImageFormat::Jpeg {
            Self::of_grain(name, &image.into_rgb8())
        } else {
            Self::of_image(name, &image)
        })
    }

    /// As a PNG.
    pub fn of_image(name: &str, image: &DynamicImage) -> Self {
        let mut bytes = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive);
        image.write_with_encoder(encoder).expect("a PNG in memory holds any picture that was read or made");
        Self::new(name, bytes, ImageFormat::Png, image)
    }

    /// As a JPEG: a PNG of so much grain is five times the size.
    pub fn of_grain(name: &str, image: &RgbImage) -> Self {
        let mut bytes = Vec::new();
        image
            .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 92))
            .expect("a JPEG in memory holds any picture in RGB");
        Self::new(name, bytes, ImageFormat::Jpeg, &image.clone().into())
    }

    fn new(name: &str, bytes: Vec<u8>, format: ImageFormat, image: &DynamicImage) -> Self {
        let pixels = image.to_rgba8();
        let mut sums = [0u64; 3];
        let mut weight = 0;
        for &Rgba([colour @ .., alpha]) in pixels.pixels() {
            sums.iter_mut()
                .zip(colour)
                .for_each(|(sum, channel)| *sum += u64::from(channel) * u64::from(alpha));
            weight += u64::from(alpha);
        }
        let alphas = || pixels.pixels().map(|pixel| pixel[3]);
        let half_clear = alphas().filter(|alpha| (8..248).contains(alpha)).count();
        Self {
            is_translucent: 3 * half_clear > alphas().filter(|&alpha| alpha >= 8).count(),
            mean_alpha: alphas().map(f64::from).sum::<f64>() / 255.0 / alphas().len().max(1) as f64,
            key: Digest::of_bytes(&bytes),
            name: name.into(),
            bytes,
            format,
            size: [image.width(), image.height()],
            mean: Colour(sums.map(|sum| (sum / weight.max(1)) as u8)),
            has_holes: alphas().any(|alpha| alpha < 128),
        }
    }

    pub fn decoded(&self) -> DynamicImage {
        let mut reader = ImageReader::with_format(Cursor::new(&self.bytes), self.format);
        reader.no_limits();
        reader.decode().expect("it was decoded once before it was kept")
    }

    /// With each pixel changed.
    pub fn mapped(&self, change: impl Fn([u8; 4]) -> [u8; 4]) -> Self {
        let mut pixels = self.decoded().into_rgba8();
        pixels.pixels_mut().for_each(|pixel| pixel.0 = change(pixel.0));
        Self::of_image(&self.name, &pixels.into())
    }

    /// So many times across and down, starting at an offset in its own widths and heights. It shrinks if it must.
    pub fn tiled(&self, counts: [u32; 2], offset: [f32; 2]) -> Self {
        const LARGEST: u32 = 4096;
        let [width, height] = [0, 1].map(|axis| self.size[axis].min(LARGEST / counts[axis]).max(1));
        let tile = imageops::resize(&self.decoded(), width, height, imageops::FilterType::Triangle);
        let [left, top] = [(offset[0], width), (offset[1], height)]
            .map(|(share, side)| (share.rem_euclid(1.0) * side as f32).round() as u32);
        let pixel = |x: u32, y: u32| tile[((x + left) % width, (y + top) % height)];
        Self::of_image(&self.name, &RgbaImage::from_fn(width * counts[0], height * counts[1], pixel).into())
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
