//! Colours as people write them.

use std::fmt;

/// In sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    pub const WHITE: Self = Self([0xff; 3]);
    pub const MORTAR: Self = Self([0xb9, 0xb3, 0xa6]);

    /// Reads `#rrggbb` or `#rgb`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits =
            text.trim().strip_prefix('#')?.chars().map(|digit| digit.to_digit(16).map(|value| value as u8));
        match *digits.collect::<Option<smallvec::SmallVec<[u8; 6]>>>()? {
            [r, g, b] => Some(Self([r, g, b].map(|digit| digit * 17))),
            [r1, r0, g1, g0, b1, b0] => Some(Self([r1 << 4 | r0, g1 << 4 | g0, b1 << 4 | b0])),
            _ => None,
        }
    }

    pub fn from_linear(channels: [f64; 3]) -> Self {
        Self(channels.map(|light| {
            (255.0 * if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 })
                .round() as u8
        }))
    }

    pub fn linear(self) -> [f64; 3] {
        self.0.map(|channel| match f64::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        })
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}
