//! What every writer is handed.

use crate::geometry::Mesh;
use crate::shape::{Item, Material};
use glam::DAffine3;
use smol_str::SmolStr;
use std::collections::BTreeSet;

/// The name of an output, and its items read out of their list.
pub type ReadOutput = (SmolStr, Vec<Item>);

/// An item that has faces, ready to write.
pub struct Part<'a> {
    pub output: &'a str,
    /// Its place in the output, if it is one of several.
    pub index: Option<usize>,
    /// For its materials and tags. Its placement is already in `matrix`.
    pub item: &'a Item,
    /// In its own frame, and shared between copies.
    pub mesh: &'a Mesh,
    /// From the mesh to the file's axes and unit. It may shear or mirror; [`Mesh::transformed`] bakes it in, and
    /// keeps the faces pointing out.
    pub matrix: DAffine3,
}

impl<'a> Part<'a> {
    /// Those that its faces have, some perhaps more than once.
    pub fn materials(&self) -> impl Iterator<Item = &'a Material> {
        let runs = self.mesh.faces.chunk_by(|a, b| a.slot == b.slot);
        let slots: BTreeSet<u32> = runs.map(|run| run[0].slot).collect();
        slots.into_iter().map(|slot| self.item.materials.look(slot))
    }

    /// Not yet escaped: it holds whatever the user typed.
    pub fn name(&self) -> String {
        self.index.map_or_else(|| self.output.to_owned(), |index| format!("{}.{index}", self.output))
    }
}

/// The items that have faces. `into_file` leads from the world to the file's axes and unit.
pub fn parts(outputs: &[ReadOutput], into_file: DAffine3) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    for (output, shapes) in outputs {
        for (index, item) in shapes.iter().enumerate() {
            let Some(mesh) = item.geometry.surface() else { continue };
            let index = (shapes.len() > 1).then_some(index);
            parts.push(Part { output, index, item, mesh, matrix: into_file * item.matrix() });
        }
    }
    parts
}
