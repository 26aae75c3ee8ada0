//! Materials as a file holds them: a colour that multiplies some pictures.
//!
//! That colour would tint a pattern's mortar too, so each colour of brick needs a picture of its own. The more colours
//! there are, the smaller those pictures get. The maps of normals and roughness are shared, and stay sharp.

use crate::base::digest::Digest;
use crate::exchange::ExportCache;
use crate::shape::Material;
use crate::texture::{Colour, Maps, Pattern, Picture, Pictures, Source};
use image::RgbImage;
use image::imageops::thumbnail;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use std::sync::Arc;

/// The pictures of one pattern's colours have no more texels than this many at full size.
const BUDGET: usize = 12;

/// How often a picture's side may be halved to keep to that budget. With fewer texels its joints would be lost.
const MOST_HALVINGS: u32 = 3;

/// Past this many colours of one pattern, those that are nearly the same share a picture.
const MOST_EXACT: usize = 4 * BUDGET;

/// Such colours differ by less than this factor in linear light, which is 3% in sRGB.
const NEARLY_SAME: f64 = 1.07;

pub struct Baked {
    /// In linear light.
    pub factor: [f64; 3],
    pub pictures: Pictures,
}

/// Whether a format's readers multiply a picture by the material's colour.
#[derive(Clone, Copy, PartialEq)]
pub enum Tinting {
    Reliable,
    Unreliable,
}

/// A pattern with one mortar, in all the colours in which it is used.
struct Family {
    pattern: Pattern,
    mortar: Colour,
    colours: IndexSet<Colour>,
}

/// What all the colours of a pattern share.
struct Relief {
    maps: Maps,
    normal: Option<Arc<Picture>>,
    finish: Option<Arc<Picture>>,
}

fn pattern_of(material: &Material) -> Option<(Digest, Pattern, Colour)> {
    let texture = material.texture.as_ref()?;
    let Source::Pattern { pattern, mortar } = texture.source else { return None };
    Some((texture.source_key, pattern, mortar))
}

/// One for each material.
pub fn bake(materials: &[&Material], tinting: Tinting, cache: &ExportCache) -> Vec<Baked> {
    let mut families = IndexMap::<Digest, Family>::new();
    for material in materials {
        if let Some((key, pattern, mortar)) = pattern_of(material) {
            families
                .entry(key)
                .or_insert(Family { pattern, mortar, colours: IndexSet::new() })
                .colours
                .insert(material.colour);
        }
    }
    let pictures: Vec<_> = Vec::from_iter(&families)
        .into_par_iter()
        .map(|(&key, family)| family.pictures(key, tinting, cache))
        .collect();
    let baked = |material: &&Material| {
        let colour = material.colour.linear();
        let source = material.texture.as_ref().map(|texture| &texture.source);
        match (source, pattern_of(material).and_then(|(key, ..)| families.get_index_of(&key))) {
            (_, Some(family)) => {
                let tint = families[family].tint(material.colour, tinting);
                let factor = [0, 1, 2].map(|channel| (colour[channel] / tint.linear()[channel]).min(1.0));
                Baked { factor, pictures: pictures[family][&tint].clone() }
            }
            (Some(Source::Pictures(pictures)), _) => Baked { factor: colour, pictures: pictures.clone() },
            _ => Baked { factor: colour, pictures: Pictures::default() },
        }
    };
    materials.iter().map(baked).collect()
}

impl Family {
    /// The colour of the picture that serves for one of its colours. It is no darker in any channel. It depends on how many
    /// other colours there are and not on which, so repainting one house seldom changes the file of another.
    fn tint(&self, colour: Colour, tinting: Tinting) -> Colour {
        let is_tinted_truly = tinting == Tinting::Reliable && !self.pattern.kind.has_mortar();
        if is_tinted_truly && self.colours.len() > 1 {
            // A brighter grey than is needed would clip the pattern's highlights.
            let brightest = colour.linear().into_iter().fold(0.5, f64::max);
            Colour::from_linear([(brightest * 8.0).ceil() / 8.0; 3])
        } else if self.colours.len() <= MOST_EXACT {
            colour
        } else {
            Colour::from_linear(colour.linear().map(|light| NEARLY_SAME.powf(light.log(NEARLY_SAME).ceil())))
        }
    }

    /// For each tint. `key` stands for its pattern and its mortar.
    fn pictures(&self, key: Digest, tinting: Tinting, cache: &ExportCache) -> IndexMap<Colour, Pictures> {
        let tints: IndexSet<Colour> = self.colours.iter().map(|&colour| self.tint(colour, tinting)).collect();
        let halvings = (0..MOST_HALVINGS)
            .find(|halvings| tints.len() <= BUDGET << (2 * halvings))
            .unwrap_or(MOST_HALVINGS);
        let relief = cache.remember(Digest::of(&("relief", self.pattern)), || self.relief());
        let shades = cache.remember(Digest::of(&("shades", self.pattern, halvings)), || {
            let shrunk =
                |map: &image::RgbaImage| thumbnail(map, map.width() >> halvings, map.height() >> halvings);
            let colour =
                relief.maps.colour.as_ref().map(|map| if halvings == 0 { map.clone() } else { shrunk(map) });
            let bytes = colour.as_ref().map_or(0, |map| map.len());
            (Maps { colour, normal: None, finish: None, glow: None }, bytes)
        });
        let pictures = |tint: Colour| {
            let colour = cache.remember(Digest::of(&(("tinted", key), tint.0, halvings)), || {
                let picture = self.encoded(shades.tinted(tint, self.mortar).as_ref(), "");
                let bytes = picture.as_ref().map_or(0, |picture| picture.bytes.len());
                (picture, bytes)
            });
            let (normal, finish) = (relief.normal.clone(), relief.finish.clone());
            (tint, Pictures { colour: Option::clone(&colour), normal, finish, ..Pictures::default() })
        };
        Vec::from_par_iter(Vec::from_iter(tints).into_par_iter().map(pictures)).into_iter().collect()
    }

    /// With its size in bytes.
    fn relief(&self) -> (Relief, usize) {
        let maps = Maps::of(&Source::Pattern { pattern: self.pattern, mortar: self.mortar });
        let (normal, finish) = rayon::join(
            || self.encoded(maps.normal.as_ref(), "_normal"),
            || self.encoded(maps.finish.as_ref(), "_roughness"),
        );
        let maps = Maps { normal: None, finish: None, ..maps };
        let bytes = maps.colour.as_ref().map_or(0, |map| map.len())
            + [&normal, &finish].into_iter().flatten().map(|picture| picture.bytes.len()).sum::<usize>();
        (Relief { maps, normal, finish }, bytes)
    }

    fn encoded(&self, map: Option<&RgbImage>, suffix: &str) -> Option<Arc<Picture>> {
        map.map(|map| Arc::new(Picture::of_grain(&format!("{}{suffix}", self.pattern.kind.name()), map)))
    }
}
