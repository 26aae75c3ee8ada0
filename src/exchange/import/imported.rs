//! What an import gives, and what it has left out.

use crate::base::words::{counted, shortened};
use crate::exchange::Location;
use crate::shape::{Geometry, Item, Scalar, Tags};
use crate::texture::{Picture, PictureError};
use encoding_rs::Encoding;
use indexmap::IndexMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Imported {
    pub items: Vec<Item>,
    pub warnings: Vec<String>,
    /// The east and north, in the file's own coordinates, that now lie at the origin.
    pub origin: [f64; 2],
    /// If the file is a map.
    pub location: Option<Location>,
}

impl Imported {
    /// Says so if a tag or a material's name may have the wrong letters.
    pub(super) fn warn_of_letters(&mut self, doubtful_encoding: Option<&'static Encoding>) {
        let Some(encoding) = doubtful_encoding else { return };
        let is_plain = |item: &Item| {
            let slots = if let Geometry::Mesh(mesh) = &item.geometry { mesh.slot_count() as u32 } else { 0 };
            item.tags.iter().all(|(name, value)| name.is_ascii() && value.to_string().is_ascii())
                && (0..slots).all(|slot| item.materials.look(slot).name.is_ascii())
        };
        if !self.items.iter().all(is_plain) {
            let encoding = encoding.name();
            self.warnings
                .push(format!("its names were read as {encoding}; if they look wrong, save it as UTF-8"));
        }
    }
}

/// Counts of what a reader has left out, by what it is.
#[derive(Clone, Default)]
pub struct Skipped(IndexMap<String, usize>);

impl Skipped {
    pub fn add(&mut self, noun: &str, count: usize) {
        if count > 0 {
            *self.0.entry(noun.to_owned()).or_default() += count;
        }
    }

    /// Gives a picture that a model names, or notes why not. `read` is `None` if its bytes cannot be found.
    pub fn picture(
        &mut self,
        name: &str,
        read: Option<Result<Picture, PictureError>>,
    ) -> Option<Arc<Picture>> {
        let cause = match read {
            Some(Ok(picture)) => return Some(Arc::new(picture)),
            Some(Err(cause)) => cause.to_string(),
            None => "it is missing".to_owned(),
        };
        self.add(&format!("texture ({}: {cause})", shortened(name)), 1);
        None
    }

    pub fn add_all(&mut self, other: &Self) {
        for (noun, &count) in &other.0 {
            self.add(noun, count);
        }
    }

    pub fn warning(&self) -> Option<String> {
        let counts: Vec<String> = self.0.iter().map(|(noun, count)| counted(*count, noun)).collect();
        (!counts.is_empty()).then(|| format!("left out {}", counts.join(", ")))
    }
}

/// Tags of those texts that are not empty.
pub fn text_tags<const N: usize>(tags: [(&str, &str); N]) -> Tags {
    tags.into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(name, text)| (name, Scalar::from(text)))
        .collect()
}
