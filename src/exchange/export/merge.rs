//! One mesh for each material, for engines that want few.

use super::part::ReadOutput;
use crate::base::digest::Digest;
use crate::base::limits::{self, OverLimit};
use crate::geometry::{Closure, MeshBuilder, Vertex};
use crate::shape::{Geometry, Item, Keyed, Material, Materials};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// An output for each material, named after it.
pub fn by_material(outputs: &[ReadOutput]) -> Result<Vec<ReadOutput>, OverLimit> {
    let meshes = || {
        outputs
            .iter()
            .flat_map(|(_, shapes)| shapes.iter())
            .filter_map(|item| Some((item, item.geometry.surface()?)))
    };
    limits::BAKED_TRIANGLES.check(meshes().map(|(_, mesh)| mesh.triangles.len()).sum())?;
    let mut merged: IndexMap<Digest, (&Material, MeshBuilder)> = IndexMap::new();
    for (item, mesh) in meshes() {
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
    let output = |(key, (material, builder)): (Digest, (&Material, MeshBuilder))| {
        let mut mesh = builder.finish(Closure::Solid);
        mesh.closure = if mesh.topology().closed { Closure::Unproven } else { Closure::Sheet };
        let item = Item {
            geometry: Geometry::Mesh(Keyed::new(key, mesh)),
            materials: Materials::new([Some(material.clone())]),
            ..Item::default()
        };
        (material.label().into(), vec![item])
    };
    Ok(merged.into_iter().map(output).collect())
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
