//! Which texture a material has, and how it lies.

use super::{Colour, Pattern, Picture};
use crate::base::digest::{Content, Digest, Digester};
use glam::DVec2;
use std::sync::Arc;

#[derive(Debug)]
pub struct Texture {
    pub source: Source,
    pub mapping: Mapping,
    /// Stands for the source.
    pub source_key: Digest,
    /// Stands for all of the above.
    pub key: Digest,
}

/// How a texture lies on a mesh. Each size is the metres across and up in which it repeats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mapping {
    /// By the mesh's own UVs.
    Own,
    /// Level and true to size.
    World(DVec2),
    /// As [`Self::World`] lay before the mesh was deformed. The mesh's own UVs hold that, in metres.
    Deformed(DVec2),
    Fitted(Fit),
}

/// A mapping that follows the item, wherever that stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    pub size: DVec2,
    /// It runs along a sweep's path or the item's longest side. Otherwise it is level.
    pub is_along: bool,
    /// The least and the greatest v of a strip of a trim sheet, which is stretched across each face.
    pub strip: Option<[f64; 2]>,
}

impl Content for Mapping {
    fn feed(&self, digester: &mut Digester) {
        match self {
            Self::Own => digester.add(&0u8),
            Self::World(size) => digester.add(&1u8).add(size),
            Self::Deformed(size) => digester.add(&2u8).add(size),
            Self::Fitted(Fit { size, is_along, strip }) => {
                digester.add(&3u8).add(size).add(is_along).add(strip)
            }
        };
    }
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
    pub fn into_texture(self, mapping: Mapping) -> Option<Arc<Texture>> {
        self.all().iter().any(Option::is_some).then(|| Texture::new(Source::Pictures(self), mapping))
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
    pub fn new(source: Source, mapping: Mapping) -> Arc<Self> {
        let mut key = Digester::default();
        key.add(&source.maps_key());
        match &source {
            Source::Pattern { pattern, mortar } => key.add(&pattern.kind.has_mortar().then_some(mortar.0)),
            // A material with no name takes its picture's.
            Source::Pictures(pictures) => {
                key.add(&(pictures.alpha as u8)).add(&pictures.colour.as_ref().map(|picture| &picture.name))
            }
        };
        let source_key = key.finish();
        Arc::new(Self { source, mapping, source_key, key: Digest::of(&(source_key, mapping)) })
    }

    /// The size by which UVs in metres are divided, if it has such UVs.
    pub fn repeat(&self) -> Option<DVec2> {
        match self.mapping {
            Mapping::World(size) | Mapping::Deformed(size) => Some(size),
            Mapping::Own | Mapping::Fitted(_) => None,
        }
    }

    /// Whether it has level lines, which must run on from one item to the next. Any picture may.
    pub fn has_courses(&self) -> bool {
        match &self.source {
            Source::Pattern { pattern, .. } => pattern.kind.has_courses(),
            Source::Pictures(_) => true,
        }
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}
