//! How an item stands in the world, as far as a texture cares.

use super::frame::quantised_matrix;
use super::item::Item;
use crate::geometry::Mesh;
use crate::geometry::finish::{Unwrapped, unwrap};
use glam::{DAffine3, DMat3, DVec3};

/// Copies that are only moved, or turned about the vertical, have the same `matrix`, and so share their UVs.
#[derive(Clone, Copy)]
pub struct UvSpace {
    /// Upright and right-handed, at the mesh's far centre.
    pub frame: DAffine3,
    /// The transform from the mesh to that frame's axes: its stretch, tilt and mirroring.
    pub matrix: DMat3,
}

impl Item {
    /// A right-handed frame at its origin that turns with it, but keeps +Y up.
    pub fn upright_frame(&self) -> DAffine3 {
        let [x, _, z] = DVec3::AXES.map(|axis| self.frame.transform_vector3(axis).with_y(0.0));
        let along = if x.length() > 0.5 { x } else { z }.normalize();
        DAffine3::from_cols(along, DVec3::Y, along.cross(DVec3::Y), self.frame.translation)
    }

    /// `None` unless it has faces, and a texture that is laid by size.
    pub fn uv_space(&self) -> Option<UvSpace> {
        self.materials.textures().find(|texture| texture.repeat.is_some())?;
        let placement = self.matrix();
        let mut frame = self.upright_frame();
        frame.translation = placement.transform_point3(self.geometry.surface()?.far_centre());
        let matrix = quantised_matrix(DAffine3::from_mat3(frame.matrix3.transpose() * placement.matrix3));
        Some(UvSpace { frame, matrix: matrix.matrix3 })
    }

    /// The item's mesh, with UVs in metres wherever a texture is laid by size.
    pub fn unwrapped(&self, mesh: &Mesh, uv_space: &DMat3) -> Unwrapped {
        unwrap(mesh, uv_space, |slot| self.materials.look(slot).repeat().is_some())
    }

    /// For each slot of its mesh, the metres in which its texture repeats.
    pub fn repeats(&self, mesh: &Mesh) -> impl Iterator<Item = Option<glam::DVec2>> + '_ {
        (0..mesh.slot_count() as u32).map(|slot| self.materials.look(slot).repeat())
    }
}
