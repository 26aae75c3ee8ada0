//! One mesh for each material or for each output, for engines that want few.

use super::names::made_distinct;
use super::part::ReadOutput;
use crate::base::digest::Digest;
use crate::base::limits::{self, OverLimit};
use crate::geometry::{Closure, Mesh, MeshBuilder, Vertex};
use crate::shape::{Geometry, Item, Keyed, Material, Materials};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

fn meshes(items: &[Item]) -> impl Iterator<Item = (&Item, &Mesh)> {
    items.iter().filter_map(|item| Some((item, item.geometry.surface()?)))
}

fn all_meshes(outputs: &[ReadOutput]) -> impl Iterator<Item = (&Item, &Mesh)> {
    outputs.iter().flat_map(|(_, items)| meshes(items))
}

fn check_size(outputs: &[ReadOutput]) -> Result<(), OverLimit> {
    limits::BAKED_TRIANGLES.check(all_meshes(outputs).map(|(_, mesh)| mesh.triangles.len()).sum())
}

fn item_of(key: Digest, builder: MeshBuilder, materials: Materials) -> Item {
    let mut mesh = builder.finish(Closure::Solid);
    mesh.closure = if mesh.topology().closed { Closure::Unproven } else { Closure::Sheet };
    Item { geometry: Geometry::Mesh(Keyed::new(key, mesh)), materials, ..Item::default() }
}

/// The same outputs, each as one item with a slot for each material.
pub fn by_output(outputs: &[ReadOutput]) -> Result<Vec<ReadOutput>, OverLimit> {
    check_size(outputs)?;
    let joined = |(name, items): &ReadOutput| {
        let mut materials = IndexMap::<Digest, &Material>::new();
        let mut builder = MeshBuilder::default();
        for (item, mesh) in meshes(items) {
            let looks = (0..mesh.slot_count() as u32).map(|slot| item.materials.look(slot));
            let slots: Vec<usize> =
                looks.map(|look| materials.insert_full(Digest::of(look), look).0).collect();
            builder.append(mesh, &item.matrix(), |slot| slots[slot as usize] as u32);
        }
        let materials = Materials::new(materials.into_values().cloned().map(Some));
        (!builder.triangles.is_empty())
            .then(|| (name.clone(), vec![item_of(Digest::of(name), builder, materials)]))
    };
    Ok(outputs.iter().filter_map(joined).collect())
}

/// An output for each material, named after it.
pub fn by_material(outputs: &[ReadOutput]) -> Result<Vec<ReadOutput>, OverLimit> {
    check_size(outputs)?;
    let mut merged: IndexMap<Digest, (&Material, MeshBuilder)> = IndexMap::new();
    for (item, mesh) in all_meshes(outputs) {
        let mesh = mesh.transformed(&item.matrix());
        for (slot, vertices, indices) in mesh.batches() {
            let material = item.materials.look(slot);
            let (_, builder) =
                merged.entry(Digest::of(material)).or_insert_with(|| (material, MeshBuilder::default()));
            let first = builder.vertices.len() as u32;
            let mut positions = FxHashMap::default();
            for vertex in vertices {
                let position = *positions
                    .entry(vertex.position)
                    .or_insert_with(|| builder.position(mesh.positions[vertex.position as usize]));
                builder.vertices.push(Vertex { position, ..vertex });
            }
            for triangle in indices.as_chunks().0 {
                builder.triangles.push(triangle.map(|vertex| first + vertex));
                builder.end_face(0);
            }
        }
    }
    let names = made_distinct(merged.values().map(|(material, _)| material.label()));
    let output = |((key, (material, builder)), name): ((Digest, (&Material, MeshBuilder)), String)| {
        (name.into(), vec![item_of(key, builder, Materials::new([Some(material.clone())]))])
    };
    Ok(merged.into_iter().zip(names).map(output).collect())
}

/// How many solids have faces of more than one material.
pub fn solids_opened(outputs: &[ReadOutput]) -> usize {
    let is_opened = |item: &&Item| {
        item.geometry.surface().is_some_and(|mesh| {
            let look = |face: &crate::geometry::Face| item.materials.look(face.slot);
            mesh.closure != Closure::Sheet
                && mesh
                    .faces
                    .windows(2)
                    .any(|pair| pair[0].slot != pair[1].slot && look(&pair[0]) != look(&pair[1]))
        })
    };
    outputs.iter().flat_map(|(_, shapes)| shapes.iter()).filter(is_opened).count()
}
