//! Heights from a PNG.

use super::{Result, malformed};
use crate::base::limits;
use crate::field::Heightmap;

const FORMAT: &str = "a PNG";

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    /// Brightness runs from a low height to a high one.
    Grey,
    /// Red, green and blue are the digits, in base 256, of decimetres above −10,000 m.
    TerrainRgb,
}

/// Also gives whether a picture that is read as grey looks like Terrain-RGB.
pub fn read_heightmap(
    bytes: &[u8],
    encoding: Encoding,
    size: f64,
    [low, high]: [f64; 2],
) -> Result<(Heightmap, bool)> {
    let mut decoder =
        png::Decoder::new_with_limits(std::io::Cursor::new(bytes), png::Limits { bytes: usize::MAX });
    decoder.set_transformations(png::Transformations::EXPAND);
    let (width, height) = decoder.read_header_info().map_err(malformed(FORMAT))?.size();
    limits::PIXELS.check(width as usize * height as usize)?;
    let mut reader = decoder.read_info().map_err(malformed(FORMAT))?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(malformed(FORMAT))?;
    let (depth, channels) =
        (if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 }, frame.color_type.samples());
    let colours = pixels[..frame.buffer_size()].chunks_exact(depth * channels).map(|pixel| {
        let channel = |index: usize| {
            pixel[if channels < 3 { 0 } else { index * depth }..][..depth]
                .iter()
                .fold(0, |sum, &byte| sum << 8 | u32::from(byte))
        };
        [0, 1, 2].map(channel)
    });
    let looks_coded = encoding == Encoding::Grey
        && depth == 1
        && colours.clone().all(|[red, ..]| red <= 2)
        && colours.clone().any(|[_, green, _]| green > 100);
    let (samples, heights) = match encoding {
        Encoding::TerrainRgb => (
            colours
                .map(|colour| colour.iter().fold(0, |sum, digit| sum << 8 | digit >> (8 * depth - 8)))
                .collect(),
            [-10_000.0, 0.1],
        ),
        Encoding::Grey => (
            colours.map(|colour| colour.iter().sum()).collect(),
            [low, (high - low) / (3.0 * f64::from((1 << (8 * depth)) - 1))],
        ),
    };
    Ok((Heightmap::new(samples, [frame.width as usize, frame.height as usize], heights, size), looks_coded))
}
