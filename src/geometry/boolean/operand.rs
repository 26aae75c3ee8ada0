//! A mesh as a boolean sees it.

use crate::geometry::planar::{self, Edge};
use crate::geometry::{Bounds, Closure, FLUSH, Mesh, MeshBuilder};
use glam::{DAffine3, DMat3, DVec3};

/// The slot of a cutter's face that takes the paint of what it cuts.
pub const INHERITED_SLOT: u32 = u32::MAX;

/// A mesh of more triangles is worth a tree, so that a small part of it is cheap to reach.
const LARGE: usize = 1000;

#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub mesh: &'a Mesh,
    /// Into the frame that the boolean works in.
    pub matrix: DAffine3,
    /// The result's slot for each of the mesh's; slots past the end stay as they are.
    pub slots: &'a [u32],
}

impl<'a> Operand<'a> {
    pub fn plain(mesh: &'a Mesh) -> Self {
        Self { mesh, matrix: DAffine3::IDENTITY, slots: &[] }
    }

    /// The faces that it makes take the paint of what they meet.
    pub fn inheriting(self) -> Self {
        Self { slots: &[INHERITED_SLOT], ..self }
    }

    /// Everything that the operand could touch.
    pub(super) fn reach(&self) -> Bounds {
        self.mesh.bounds().transformed(&self.matrix).grown(FLUSH)
    }

    pub(super) fn point(&self, position: u32) -> DVec3 {
        self.matrix.transform_point3(self.mesh.positions[position as usize])
    }

    pub(super) fn points(&self) -> impl Iterator<Item = DVec3> + '_ {
        self.mesh.positions.iter().map(|&point| self.matrix.transform_point3(point))
    }

    /// In order, at least the triangles whose bounds in the working frame are `wanted`.
    pub(super) fn triangles_where(&self, wanted: impl Fn(&Bounds) -> bool) -> Vec<usize> {
        if !self.is_large() {
            return (0..self.mesh.triangles.len()).collect();
        }
        let mut found = Vec::new();
        self.mesh
            .tree()
            .search(|bounds| wanted(&bounds.transformed(&self.matrix)), |triangle| found.push(triangle));
        found.sort_unstable();
        found
    }

    pub(super) fn is_large(&self) -> bool {
        self.mesh.triangles.len() > LARGE
    }

    pub(super) fn is_mirrored(&self) -> bool {
        self.matrix.matrix3.determinant() < 0.0
    }

    /// Takes normals into the working frame, though not to their length.
    pub(super) fn normal_matrix(&self) -> DMat3 {
        self.matrix.matrix3.inverse().transpose()
    }

    pub(super) fn is_moved_copy_of(&self, other: &Self) -> bool {
        std::ptr::eq(self.mesh, other.mesh) && self.matrix.matrix3 == other.matrix.matrix3
    }

    pub(super) fn result_slot(&self, slot: u32) -> u32 {
        self.slots.get(slot as usize).copied().unwrap_or(slot)
    }

    /// A face's edges, counter-clockwise from outside in the working frame.
    pub(super) fn outline(&self, face: u32) -> Vec<Edge> {
        let mut edges = self.mesh.outline(face as usize);
        if self.is_mirrored() {
            for edge in &mut edges {
                *edge = planar::reversed(*edge);
            }
        }
        edges
    }
}

/// One face of one operand. The order is that of priority where faces coincide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceFace {
    pub operand: u32,
    pub face: u32,
}

/// The operands side by side in one mesh.
pub fn gather(operands: &[Operand], closure: Closure) -> Mesh {
    let mut builder = MeshBuilder::default();
    for operand in operands {
        builder.append(operand.mesh, &operand.matrix, |slot| operand.result_slot(slot));
    }
    Mesh { is_mapped: operands.iter().any(|operand| operand.mesh.is_mapped), ..builder.finish(closure) }
}

/// Gives each face in [`INHERITED_SLOT`] the slot of a face that it meets, or else `fallback`.
pub fn resolve_inherited(mesh: &mut Mesh, fallback: u32) {
    let mut waiting: Vec<usize> =
        (0..mesh.faces.len()).filter(|&face| mesh.faces[face].slot == INHERITED_SLOT).collect();
    if waiting.is_empty() {
        return;
    }
    let mut slot_at = vec![INHERITED_SLOT; mesh.positions.len()];
    let mut known: Vec<usize> =
        (0..mesh.faces.len()).filter(|&face| mesh.faces[face].slot != INHERITED_SLOT).collect();
    while !known.is_empty() {
        for face in known.drain(..) {
            for position in mesh.face_triangles(face).flat_map(|triangle| mesh.corners(triangle)) {
                let slot = &mut slot_at[position as usize];
                *slot = mesh.faces[face].slot.min(*slot);
            }
        }
        waiting.retain(|&face| {
            let positions = mesh.face_triangles(face).flat_map(|triangle| mesh.corners(triangle));
            let slot = positions.map(|position| slot_at[position as usize]).min().unwrap_or(fallback);
            mesh.faces[face].slot = slot;
            if slot != INHERITED_SLOT {
                known.push(face);
            }
            slot == INHERITED_SLOT
        });
    }
    for face in waiting {
        mesh.faces[face].slot = fallback;
    }
}
