//! Many items as one mesh: those of an asset, of an output, or of a material.

use crate::base::digest::Digest;
use crate::base::limits::{self, OverLimit};
use crate::exchange::assets::first_two_sided;
use crate::geometry::MeshBuilder;
use crate::geometry::{Closure, Mesh};
use crate::shape::{Geometry, Item, Keyed, Material, Materials};
use indexmap::IndexMap;

/// An item as a file holds it.
#[derive(Clone)]
pub struct Drawn {
    pub item: Item,
    /// The faces in this slot and all later ones are seen from both sides.
    pub first_two_sided: u32,
}

impl From<Item> for Drawn {
    fn from(item: Item) -> Self {
        Self { first_two_sided: first_two_sided(&item), item }
    }
}

pub fn meshes(items: &[Item]) -> impl Iterator<Item = (&Item, &Mesh)> + Clone {
    items.iter().filter_map(|item| Some((item, item.geometry.surface()?)))
}

/// One item at the origin, with a slot for each material. `key` must stand for the items.
/// It is a bare frame if none has faces.
pub fn joined(items: &[Item], key: Digest) -> Result<Drawn, OverLimit> {
    let triangles = meshes(items).map(|(_, mesh)| mesh.triangles.len()).sum();
    limits::BAKED_TRIANGLES.check(triangles)?;
    if triangles == 0 {
        return Ok(Item::default().into());
    }
    let mut materials = IndexMap::<(Digest, bool), &Material>::new();
    let mut builder = MeshBuilder::default();
    builder.positions.reserve(meshes(items).map(|(_, mesh)| mesh.positions.len()).sum());
    builder.vertices.reserve(meshes(items).map(|(_, mesh)| mesh.vertices.len()).sum());
    builder.triangles.reserve(triangles);
    // The solids go first, and with them their slots.
    for is_sheet in [false, true] {
        for (item, mesh) in meshes(items).filter(|(_, mesh)| (mesh.closure == Closure::Sheet) == is_sheet) {
            let mut slots = vec![0; mesh.slot_count()];
            for slot in mesh.used_slots() {
                let look = item.materials.look(slot);
                slots[slot as usize] = materials.insert_full((look.key_in_file(), is_sheet), look).0 as u32;
            }
            builder.append(mesh, &item.matrix(), |slot| slots[slot as usize]);
        }
    }
    let first_two_sided = materials.keys().position(|&(_, is_sheet)| is_sheet);
    let mesh = builder.finish(if first_two_sided.is_some() { Closure::Sheet } else { Closure::Unproven });
    let materials = Materials::new(materials.into_values().cloned().map(Some));
    let item = Item { geometry: Geometry::Mesh(Keyed::new(key, mesh)), materials, ..Item::default() };
    Ok(Drawn { item, first_two_sided: first_two_sided.map_or(u32::MAX, |slot| slot as u32) })
}

/// The faces of some items under each material, and how many solids that has taken apart.
pub fn by_material(items: &[Item]) -> (Vec<(&Material, Vec<Item>)>, usize) {
    let mut sets = IndexMap::<Digest, (&Material, Vec<Item>)>::new();
    let mut opened = 0;
    for (item, mesh) in meshes(items) {
        let keys: IndexMap<u32, Digest> =
            mesh.used_slots().map(|slot| (slot, item.materials.look(slot).key_in_file())).collect();
        let looks: IndexMap<Digest, &Material> =
            keys.iter().map(|(&slot, &key)| (key, item.materials.look(slot))).collect();
        opened += usize::from(looks.len() > 1 && mesh.closure != Closure::Sheet);
        for (&key, &look) in &looks {
            let own = &mut sets.entry(key).or_insert((look, Vec::new())).1;
            if looks.len() == 1 {
                own.push(item.clone());
                continue;
            }
            let faces = (0..mesh.faces.len()).filter(|&face| keys[&mesh.faces[face].slot] == key);
            let sheet = mesh
                .excerpt(&Vec::from_iter(faces.flat_map(|face| mesh.face_triangles(face))))
                .finish(Closure::Sheet);
            own.push(Item { geometry: Geometry::Mesh(Keyed::new(key, sheet)), ..item.clone() });
        }
    }
    (sets.into_values().collect(), opened)
}
