//! What a wall is made of, as in `brick 0.1 | insulation 0.1 | block 0.1`.

use crate::base::digest::{Content, Digester};
use crate::base::words::shortened;
use smol_str::SmolStr;
use std::ops::Deref;
use std::sync::Arc;

/// In metres. The thinnest is a membrane.
const THICKNESSES: std::ops::RangeInclusive<f64> = 1e-4..=10.0;
const MOST_LAYERS: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub name: SmolStr,
    pub thickness: f64,
}

/// From the outside in. A wall of one material has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layers(Arc<[Layer]>);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LayersError {
    #[error("layer {0} is `{1}`, and should be a name and a thickness, as in `brick 0.1`")]
    Malformed(usize, String),
    #[error("layer {0}, `{1}`, must be from 0.1 mm to 10 m thick; for millimetres, write `100 mm`")]
    OutOfRange(usize, String),
    #[error("a wall has at most {MOST_LAYERS} layers")]
    TooMany,
}

impl Layers {
    /// `length` reads a number, which may have a unit.
    pub fn parse(text: &str, length: impl Fn(&str) -> Option<f64>) -> Result<Self, LayersError> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let layer = |(number, entry): (usize, &str)| {
            let entry = entry.trim();
            let malformed = || LayersError::Malformed(number, shortened(entry));
            // The thickness is the longest ending that reads as one, since it may have a unit or be a sum.
            let mut gaps = entry.match_indices(char::is_whitespace).map(|(at, _)| entry.split_at(at));
            let read = gaps.find_map(|(name, size)| Some((name.trim(), length(size.trim())?)));
            // A fraction in the name is the thickness of a layer whose `|` is missing.
            let has_thickness =
                |name: &str| name.split_whitespace().any(|word| length(word).is_some_and(|own| own < 1.0));
            let (name, thickness) = read.filter(|(name, _)| !has_thickness(name)).ok_or_else(malformed)?;
            if !THICKNESSES.contains(&thickness) {
                return Err(LayersError::OutOfRange(number, shortened(entry)));
            }
            Ok(Layer { name: name.into(), thickness })
        };
        let layers: Arc<[Layer]> = (1..).zip(text.split('|')).map(layer).collect::<Result<_, _>>()?;
        if layers.len() > MOST_LAYERS { Err(LayersError::TooMany) } else { Ok(Self(layers)) }
    }

    pub fn thickness(&self) -> f64 {
        self.iter().map(|layer| layer.thickness).sum()
    }

    /// How far to the left of its line the faces of one layer lie, where the wall's outer face lies at `outer`.
    pub fn faces_of(&self, index: usize, outer: f64) -> [f64; 2] {
        let face = |count: usize| self[..count].iter().fold(outer, |face, layer| face - layer.thickness);
        [face(index + 1), face(index)].map(super::frame::quantised)
    }
}

impl Deref for Layers {
    type Target = [Layer];

    fn deref(&self) -> &[Layer] {
        &self.0
    }
}

impl Content for Layers {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.len());
        self.iter().for_each(|layer| _ = digester.add(&layer.name).add(&layer.thickness));
    }
}
