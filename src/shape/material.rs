//! Paint.

use crate::base::digest::{Content, Digester};
use crate::base::memory;
use smol_str::SmolStr;
use std::{fmt, sync::Arc};

/// In sRGB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [u8; 3]);

impl Colour {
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

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: SmolStr,
    pub colour: Colour,
    /// How strongly it glows in its own colour.
    pub emissive: f64,
    pub roughness: f64,
    pub metallic: f64,
    pub opacity: f64,
}

static UNPAINTED: Material = Material {
    name: SmolStr::new_inline("unpainted"),
    colour: Colour([0xcc; 3]),
    emissive: 0.0,
    roughness: 0.8,
    metallic: 0.0,
    opacity: 1.0,
};

impl Default for Material {
    fn default() -> Self {
        let mut nameless = UNPAINTED.clone();
        nameless.name = SmolStr::default();
        nameless
    }
}

impl Material {
    /// Its name, or else its colour.
    pub fn label(&self) -> String {
        if self.name.is_empty() { self.colour.to_string() } else { self.name.to_string() }
    }
}

impl Content for Material {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.name).add(&self.colour.0).add(&[
            self.emissive,
            self.roughness,
            self.metallic,
            self.opacity,
        ]);
    }
}

/// The paint in each slot of a mesh. The last serves for all later slots, so one paints a whole item.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Materials(Option<Arc<[Option<Material>]>>);

impl Materials {
    pub fn new(slots: impl IntoIterator<Item = Option<Material>>) -> Self {
        Self(Some(slots.into_iter().collect()))
    }

    pub fn paint(&self, slot: u32) -> Option<&Material> {
        let slots = self.0.as_deref()?;
        slots.get(slot as usize).or(slots.last())?.as_ref()
    }

    pub fn share_of_bytes(&self) -> usize {
        self.0.as_ref().map_or(0, memory::share_of)
    }

    /// What a slot looks like, painted or not.
    pub fn look(&self, slot: u32) -> &Material {
        self.paint(slot).unwrap_or(&UNPAINTED)
    }
}

impl Content for Materials {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.0);
    }
}
