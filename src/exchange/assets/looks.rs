//! The materials that some items show.

use super::stand_ins::is_sheet;
use crate::base::digest::Digest;
use crate::shape::{Item, Material};
use rustc_hash::FxHashSet;

/// A material that some faces have.
#[derive(Clone)]
pub struct Look {
    pub material: Material,
    /// Its [`Material::key_in_file`].
    pub key: Digest,
    pub is_two_sided: bool,
}

impl Look {
    pub fn of(material: &Material, is_two_sided: bool) -> Self {
        Self { material: material.clone(), key: material.key_in_file(), is_two_sided }
    }

    /// Those of some items, each once. Each item is given with its first slot that is seen from both sides.
    pub fn distinct<'a>(items: impl IntoIterator<Item = (&'a Item, u32)>) -> Vec<Self> {
        let mut seen = FxHashSet::default();
        let mut looks = Vec::new();
        for (item, first_two_sided) in items {
            let slots = item.geometry.surface().into_iter().flat_map(|mesh| mesh.used_slots());
            let own = slots.map(|slot| Self::of(item.materials.look(slot), slot >= first_two_sided));
            looks.extend(own.filter(|look| seen.insert((look.key, look.is_two_sided))));
        }
        looks
    }
}

/// The first slot of an item that is seen from both sides. All of a sheet's are, and none of a solid's.
pub fn first_two_sided(item: &Item) -> u32 {
    if is_sheet(item) { 0 } else { u32::MAX }
}

pub fn looks_of<'a>(items: impl IntoIterator<Item = &'a Item>) -> Vec<Look> {
    Look::distinct(items.into_iter().map(|item| (item, first_two_sided(item))))
}
