//! Which texture a material has, and how it lies.

use super::{Colour, Pattern, Picture};
use crate::base::digest::{Digest, Digester};
use glam::DVec2;
use std::sync::Arc;

#[derive(Debug)]
pub struct Texture {
    pub source: Source,
    /// The metres across and up in which it repeats. With `None` it follows the mesh's own UVs.
    pub repeat: Option<DVec2>,
    /// Stands for all of the above.
    pub key: Digest,
}

#[derive(Clone, Debug)]
pub enum Source {
    Pattern {
        pattern: Pattern,
        /// Of the joints, if the pattern has mortar.
        mortar: Colour,
    },
    Pictures(Pictures),
}

/// As glTF has them.
#[derive(Clone, Debug, Default)]
pub struct Pictures {
    pub colour: Option<Arc<Picture>>,
    /// In tangent space, with green upward.
    pub normal: Option<Arc<Picture>>,
    /// Roughness in green, and metalness in blue.
    pub finish: Option<Arc<Picture>>,
    /// Multiplies a glow that has a colour of its own.
    pub glow: Option<Arc<Picture>>,
    pub alpha: Alpha,
}

/// What the transparency of a picture of colours means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alpha {
    #[default]
    Ignored,
    /// The surface has holes where the picture is more than half clear.
    CutOut,
    /// The surface is as clear as the picture.
    Blended,
}

impl Alpha {
    /// As suits the picture.
    pub fn of(picture: &Picture) -> Self {
        if picture.is_translucent {
            Self::Blended
        } else if picture.has_holes {
            Self::CutOut
        } else {
            Self::Ignored
        }
    }
}

impl Pictures {
    pub fn all(&self) -> [Option<&Arc<Picture>>; 4] {
        [&self.colour, &self.normal, &self.finish, &self.glow].map(Option::as_ref)
    }

    /// `None` if there is no picture.
    pub fn into_texture(self, repeat: Option<DVec2>) -> Option<Arc<Texture>> {
        self.all().iter().any(Option::is_some).then(|| Texture::new(Source::Pictures(self), repeat))
    }
}

impl Source {
    pub fn pictures(&self) -> impl Iterator<Item = &Arc<Picture>> {
        let all = if let Self::Pictures(pictures) = self { pictures.all() } else { [None; 4] };
        all.into_iter().flatten()
    }

    /// Stands for its [`Maps`](super::Maps), which no colour bears on.
    pub fn maps_key(&self) -> Digest {
        match self {
            Self::Pattern { pattern, .. } => Digest::of(pattern),
            Self::Pictures(pictures) => Digest::of(&pictures.all().map(|map| map.map(|picture| picture.key))),
        }
    }
}

impl Texture {
    pub fn new(source: Source, repeat: Option<DVec2>) -> Arc<Self> {
        let mut key = Digester::default();
        key.add(&source.maps_key()).add(&repeat);
        match &source {
            Source::Pattern { pattern, mortar } => key.add(&pattern.kind.has_mortar().then_some(mortar.0)),
            // A material with no name takes its picture's.
            Source::Pictures(pictures) => {
                key.add(&(pictures.alpha as u8)).add(&pictures.colour.as_ref().map(|picture| &picture.name))
            }
        };
        Arc::new(Self { source, repeat, key: key.finish() })
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}
