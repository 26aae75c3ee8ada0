//! Heights from a PNG.

use super::error::{ImportError, Result, malformed};
use crate::base::limits;
use crate::base::words::{counted, rounded};
use crate::field::Heightmap;
use std::ops::RangeInclusive;

const FORMAT: &str = "a PNG";

/// The sample of a pixel that holds no height.
const NO_DATA: u32 = u32::MAX;

/// From the deepest sea to the highest peak, in metres.
const EARTHLY_HEIGHTS: RangeInclusive<f64> = -11_500.0..=9000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    /// Brightness runs from a low height to a high one.
    Grey,
    /// Red, green and blue are the digits, in base 256, of decimetres above −10,000 m.
    TerrainRgb,
    /// They are the digits of 256ths of a metre above −32,768 m.
    Terrarium,
}

struct Picture {
    bytes: Vec<u8>,
    size: [usize; 2],
    /// Bytes in a channel.
    depth: usize,
    channels: usize,
}

impl Picture {
    fn decode(bytes: &[u8]) -> Result<Self> {
        let mut decoder =
            png::Decoder::new_with_limits(std::io::Cursor::new(bytes), png::Limits { bytes: usize::MAX });
        // This also turns a palette into colours, and a transparent colour into alpha.
        decoder.set_transformations(png::Transformations::EXPAND);
        let (width, height) = decoder.read_header_info().map_err(malformed(FORMAT))?.size();
        limits::PIXELS.check(width as usize * height as usize)?;
        let mut reader = decoder.read_info().map_err(malformed(FORMAT))?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut bytes).map_err(malformed(FORMAT))?;
        bytes.truncate(frame.buffer_size());
        Ok(Self {
            bytes,
            size: [frame.width as usize, frame.height as usize],
            depth: if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 },
            channels: frame.color_type.samples(),
        })
    }

    /// Red, green and blue, row by row; `None` where it is transparent.
    fn colours(&self) -> impl Iterator<Item = Option<[u32; 3]>> {
        self.bytes.chunks_exact(self.depth * self.channels).map(|pixel| {
            let channel = |index: usize| {
                pixel[index * self.depth..][..self.depth]
                    .iter()
                    .fold(0, |sum, &byte| sum << 8 | u32::from(byte))
            };
            let is_transparent = self.channels.is_multiple_of(2) && channel(self.channels - 1) == 0;
            let indices = if self.channels < 3 { [0; 3] } else { [0, 1, 2] };
            (!is_transparent).then(|| indices.map(channel))
        })
    }

    /// Each channel's highest byte.
    fn digits(&self, colour: [u32; 3]) -> [u32; 3] {
        colour.map(|channel| channel >> (8 * self.depth - 8))
    }

    /// The sum of the channels of white.
    fn white(&self) -> u32 {
        3 * ((1 << (8 * self.depth)) - 1)
    }

    fn sample(&self, colour: Option<[u32; 3]>, encoding: Encoding) -> u32 {
        match colour {
            None => NO_DATA,
            Some(colour) if encoding == Encoding::Grey => colour.iter().sum(),
            // Coded as a height, black would lie kilometres under any sea floor near it.
            Some([0, 0, 0]) => NO_DATA,
            Some(colour) => self.digits(colour).iter().fold(0, |sum, digit| sum << 8 | digit),
        }
    }

    /// For a picture that is read as grey.
    fn colour_warning(&self) -> Option<&'static str> {
        let colours = || self.colours().flatten().map(|colour| self.digits(colour));
        let is_grey = |[red, green, blue]: [u32; 3]| red.abs_diff(green).max(red.abs_diff(blue)) <= 4;
        if self.channels < 3 || colours().all(is_grey) {
            return None;
        }
        // The red digit says little but that the height is an earthly one.
        let reds_within =
            |range: RangeInclusive<u32>| colours().all(|[red, ..]| red == 0 || range.contains(&red));
        Some(if reds_within(1..=2) {
            "it looks like Terrain-RGB; if it is, set `encoding`"
        } else if reds_within(85..=162) {
            "it looks like a Terrarium tile; if it is, set `encoding`"
        } else {
            "it is in colour, and brightness was taken for height; if its colours are a code, set `encoding`"
        })
    }
}

/// Also gives warnings.
pub fn read_heightmap(
    bytes: &[u8],
    encoding: Encoding,
    size: f64,
    [low, high]: [f64; 2],
) -> Result<(Heightmap, Vec<String>)> {
    let picture = Picture::decode(bytes)?;
    let mut samples: Vec<u32> = picture.colours().map(|colour| picture.sample(colour, encoding)).collect();
    let Some(range) = range_of(samples.iter().copied()) else {
        return Err(ImportError::Refused("none of its pixels holds a height".to_owned()));
    };
    let [zero, step] = match encoding {
        Encoding::Grey => [low, (high - low) / f64::from(picture.white())],
        Encoding::TerrainRgb => [-10_000.0, 0.1],
        Encoding::Terrarium => [-32_768.0, 1.0 / 256.0],
    };
    let mut warnings = Vec::new();
    let heights = range.map(|sample| zero + step * f64::from(sample));
    if encoding == Encoding::Grey {
        let in_colour = picture.colour_warning().map(str::to_owned);
        warnings.extend(in_colour.or_else(|| outlier_warning(&samples, picture.white())));
    } else if !heights.iter().all(|height| EARTHLY_HEIGHTS.contains(height)) {
        let [lowest, highest] = heights.map(|height| rounded(height, 0));
        warnings.push(format!("its heights run from {lowest} m to {highest} m; check `encoding`"));
    }
    let gaps = samples.iter().filter(|&&sample| sample == NO_DATA).count();
    if gaps > 0 {
        fill_gaps(&mut samples, picture.size[0]);
        warnings.push(format!("filled in {} with no data from the heights around", counted(gaps, "pixel")));
    }
    Ok((Heightmap::new(samples, picture.size, [zero, step], size), warnings))
}

/// The least and the greatest sample, if any has data.
fn range_of(samples: impl Iterator<Item = u32>) -> Option<[u32; 2]> {
    let ranges = samples.filter(|&sample| sample != NO_DATA).map(|sample| [sample; 2]);
    ranges.reduce(|[least, greatest], [sample, _]| [least.min(sample), greatest.max(sample)])
}

/// Many programs write black or white where they have no height. Those then lie far from all true heights.
fn outlier_warning(samples: &[u32], white: u32) -> Option<String> {
    let [least, greatest] =
        range_of(samples.iter().copied().filter(|&sample| sample != 0 && sample != white))?;
    let suspicious_gap = (greatest - least).max(white / 100);
    [("black", 0, least), ("white", white, white - greatest)].into_iter().find_map(|(name, extreme, gap)| {
        let count = samples.iter().filter(|&&sample| sample == extreme).count();
        let pixels = counted(count, &format!("{name} pixel"));
        (count > 0 && gap > suspicious_gap).then(|| {
            format!("it has {pixels} far from all other heights; if that means no data, make it transparent")
        })
    })
}

/// From their edges inward, ring by ring, each pixel taking the mean of its neighbours that have a height.
fn fill_gaps(samples: &mut [u32], width: usize) {
    let count = samples.len();
    let neighbours = |index: usize| {
        let west = (!index.is_multiple_of(width)).then(|| index - 1);
        let east = Some(index + 1).filter(|east| !east.is_multiple_of(width));
        let south = Some(index + width).filter(|&south| south < count);
        [west, east, index.checked_sub(width), south].into_iter().flatten()
    };
    let mean_around = |samples: &[u32], index: usize| {
        let known = neighbours(index).map(|other| samples[other]).filter(|&sample| sample != NO_DATA);
        let (sum, known) = known.fold((0, 0), |(sum, known), sample| (sum + sample, known + 1));
        (known > 0).then(|| (sum + known / 2) / known)
    };
    let filled = |samples: &[u32], index: usize| {
        if samples[index] == NO_DATA { Some((index, mean_around(samples, index)?)) } else { None }
    };
    let mut ring: Vec<(usize, u32)> = (0..count).filter_map(|index| filled(samples, index)).collect();
    while !ring.is_empty() {
        for &(index, sample) in &ring {
            samples[index] = sample;
        }
        let beside = ring.iter().flat_map(|&(index, _)| neighbours(index));
        ring = beside.filter_map(|index| filled(samples, index)).collect();
        ring.sort_unstable();
        ring.dedup();
    }
}
