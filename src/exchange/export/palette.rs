//! All the materials of an export, named and baked. The files of one export agree on them.

use super::baking::{Baked, Tinting, bake};
use super::names;
use crate::base::digest::Digest;
use crate::exchange::assets::{ExportCache, Look};
use crate::shape::Material;
use crate::texture::Picture;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

#[derive(Default)]
pub struct Palette(IndexMap<Digest, Paint, FxBuildHasher>);

pub struct Paint {
    pub material: Material,
    /// No other has it.
    pub name: String,
    pub baked: Baked,
    /// Some faces with it are seen from one side only.
    pub is_on_solid: bool,
    /// Stands for all of the above.
    pub key: Digest,
}

impl Palette {
    /// `spelled` gives a name as the file would hold it.
    pub fn new<'a>(
        looks: impl IntoIterator<Item = &'a Look>,
        tinting: Tinting,
        spelled: impl Fn(&str) -> String,
        cache: &ExportCache,
    ) -> Self {
        let mut distinct = IndexMap::<Digest, (&Material, bool), FxBuildHasher>::default();
        for look in looks {
            distinct.entry(look.key).or_insert((&look.material, false)).1 |= !look.is_two_sided;
        }
        let materials: Vec<&Material> = distinct.values().map(|&(material, _)| material).collect();
        let named =
            names::of_materials(&materials, spelled).into_iter().zip(bake(&materials, tinting, cache));
        let mut paints = IndexMap::default();
        for ((key, (material, is_on_solid)), (name, baked)) in distinct.into_iter().zip(named) {
            let pictures = baked.pictures.all().map(|picture| picture.map(|picture| picture.key));
            let whole = Digest::of(&((key, &name, is_on_solid), baked.factor, pictures));
            paints.insert(key, Paint { material: material.clone(), name, baked, is_on_solid, key: whole });
        }
        Self(paints)
    }

    /// By the [key](Material::key_in_file) of one of the materials that it was made of.
    pub fn paint(&self, key: Digest) -> &Paint {
        &self.0[&key]
    }

    pub fn paints(&self) -> impl Iterator<Item = &Paint> {
        self.0.values()
    }
}

/// The name of a picture, without its ending. It holds a digest, so that the picture replaces no other and exports share it.
pub fn picture_name(picture: &Picture) -> String {
    let digest = format!("_{}", picture.key.short());
    let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '_' };
    let stem: String = picture.name.trim_end_matches(&digest).chars().take(40).map(plain).collect();
    stem + &digest
}

pub fn picture_file(picture: &Picture) -> String {
    format!("{}.{}", picture_name(picture), picture.ending())
}
