//! Materials as a file holds them: a colour that multiplies some pictures.

use crate::base::digest::Digest;
use crate::shape::Material;
use crate::texture::{Colour, Maps, Pattern, Picture, Pictures, Source};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use std::sync::Arc;

/// The most colours of one pattern that each get a picture. More share one, which their colours multiply.
const MOST_TINTS: usize = 12;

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
    /// Channel by channel, so that a factor of at most 1 leads to any of them.
    brightest: Colour,
}

impl Family {
    /// The colour of the picture that serves for one of them.
    fn tint(&self, colour: Colour, tinting: Tinting) -> Colour {
        let is_exact = tinting == Tinting::Reliable && !self.pattern.kind.has_mortar();
        if !is_exact && self.colours.len() <= MOST_TINTS { colour } else { self.brightest }
    }

    fn warning(&self, tinting: Tinting) -> Option<String> {
        let effect = match tinting {
            Tinting::Reliable if self.pattern.kind.has_mortar() => "so their mortar is tinted too",
            Tinting::Reliable => return None,
            Tinting::Unreliable => "and not every reader tints it; GLB readers do",
        };
        let (name, count) = (self.pattern.kind.name(), self.colours.len());
        (count > MOST_TINTS).then(|| format!("the {count} colours of `{name}` share one picture, {effect}"))
    }
}

fn pattern_of(material: &Material) -> Option<(Digest, Pattern, Colour)> {
    let Source::Pattern { pattern, mortar } = material.texture.as_ref()?.source else { return None };
    Some((Digest::of(&(pattern, pattern.kind.has_mortar().then_some(mortar.0))), pattern, mortar))
}

/// One for each material, and warnings.
pub fn bake(materials: &[&Material], tinting: Tinting) -> (Vec<Baked>, Vec<String>) {
    let mut families = IndexMap::<Digest, Family>::new();
    for material in materials {
        if let Some((key, pattern, mortar)) = pattern_of(material) {
            let family = families.entry(key).or_insert(Family {
                pattern,
                mortar,
                colours: IndexSet::new(),
                brightest: material.colour,
            });
            family.colours.insert(material.colour);
            family.brightest.0 =
                [0, 1, 2].map(|channel| family.brightest.0[channel].max(material.colour.0[channel]));
        }
    }
    let pictures: Vec<_> = Vec::from_iter(families.values())
        .into_par_iter()
        .map(|family| pictures_of(family, tinting))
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
    (
        materials.iter().map(baked).collect(),
        families.values().filter_map(|family| family.warning(tinting)).collect(),
    )
}

/// For each tint.
fn pictures_of(family: &Family, tinting: Tinting) -> IndexMap<Colour, Pictures> {
    let Family { pattern, mortar, .. } = *family;
    let maps = Maps::of(&Source::Pattern { pattern, mortar });
    let encoded = |map: Option<&image::RgbImage>, suffix: &str| {
        map.map(|map| Arc::new(Picture::of_grain(&format!("{}{suffix}", pattern.kind.name()), map)))
    };
    let (normal, finish) = rayon::join(
        || encoded(maps.normal.as_ref(), "_normal"),
        || encoded(maps.finish.as_ref(), "_roughness"),
    );
    let tints: IndexSet<Colour> = family.colours.iter().map(|&colour| family.tint(colour, tinting)).collect();
    let pictures = |tint: Colour| {
        let colour = encoded(maps.tinted(tint, mortar).as_ref(), "");
        (tint, Pictures { colour, normal: normal.clone(), finish: finish.clone(), ..Pictures::default() })
    };
    tints.into_iter().map(pictures).collect()
}
