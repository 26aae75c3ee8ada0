//! How an item stands in the world, as far as a texture cares.

use super::class::Class;
use super::frame::quantised_matrix;
use super::item::Item;
use crate::base::digest::{Digest, Digester};
use crate::geometry::finish::{Grain, Laying, Unwrapped, fit_uvs, unwrap};
use crate::geometry::{Mesh, Path};
use crate::texture::{Fit, Mapping};
use glam::{DAffine3, DMat3, DVec3};

/// Copies that are only moved, or turned about the vertical, have the same `matrix`, and so share their UVs.
#[derive(Clone, Copy)]
pub struct UvSpace {
    /// Right-handed, at the mesh's far centre. It is upright if any texture lies level in the world.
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

    /// `None` unless it has faces, and a texture that does not simply follow their UVs.
    pub fn uv_space(&self) -> Option<UvSpace> {
        self.materials.textures().find(|texture| texture.mapping != Mapping::Own)?;
        let placement = self.matrix();
        let is_level = self.materials.textures().any(|texture| matches!(texture.mapping, Mapping::World(_)));
        let mut frame =
            if is_level { self.upright_frame() } else { self.frame * DAffine3::from_mat3(self.mirroring()) };
        frame.translation = placement.transform_point3(self.geometry.surface()?.far_centre());
        let matrix = quantised_matrix(DAffine3::from_mat3(frame.matrix3.transpose() * placement.matrix3));
        Some(UvSpace { frame, matrix: matrix.matrix3 })
    }

    /// A mirror across X if its frame is mirrored, and otherwise the identity.
    fn mirroring(&self) -> DMat3 {
        DMat3::from_diagonal(DVec3::new(self.frame.matrix3.determinant().signum(), 1.0, 1.0))
    }

    /// The item's mesh, with UVs in metres wherever a texture [repeats](Self::repeats), and finished UVs elsewhere.
    pub fn unwrapped(&self, mesh: &Mesh, uv_space: &DMat3) -> Unwrapped {
        let mut fitted: Option<Mesh> = None;
        for (slot, Fit { size, is_along, strip }) in self.fits(mesh) {
            let paths = self.swept_paths();
            let grain = match &paths[..] {
                _ if !is_along => Grain::Level,
                [] => Grain::Lengthwise,
                paths => Grain::Along(paths),
            };
            let spaces = [self.stretching().matrix3, self.mirroring()];
            fitted = Some(fit_uvs(fitted.as_ref().unwrap_or(mesh), slot, spaces, grain, size, strip));
        }
        unwrap(fitted.as_ref().unwrap_or(mesh), uv_space, |slot| self.laying(slot))
    }

    /// Stands for what [`Self::unwrapped`] reads of the item, besides its mesh.
    pub fn unwrapping_key(&self, mesh: &Mesh) -> Digest {
        let mut key = Digester::default();
        (0..mesh.slot_count() as u32).for_each(|slot| _ = key.add(&(self.laying(slot) as u8)));
        for (slot, fit) in self.fits(mesh) {
            key.add(&slot).add(&Mapping::Fitted(fit)).add(&self.stretch).add(&self.mirroring());
            for swept in self.record().iter().flat_map(|record| &record.construction.paths) {
                key.add(&swept.what.path).add(&swept.matrix);
            }
        }
        key.finish()
    }

    fn laying(&self, slot: u32) -> Laying {
        match &self.materials.look(slot).texture {
            Some(texture) if matches!(texture.mapping, Mapping::World(_)) => {
                if texture.has_courses() {
                    Laying::InCourses
                } else {
                    Laying::Level
                }
            }
            _ => Laying::Kept,
        }
    }

    fn fits(&self, mesh: &Mesh) -> impl Iterator<Item = (u32, Fit)> + '_ {
        (0..mesh.slot_count() as u32).filter_map(|slot| match self.materials.look(slot).mapping() {
            Mapping::Fitted(fit) => Some((slot, fit)),
            _ => None,
        })
    }

    /// The paths along which it was swept, in its frame.
    pub fn swept_paths(&self) -> Vec<Path> {
        let mut paths = Vec::new();
        // The bars of a stair's railing are stretched cubes, whose record holds only a length.
        if self.stretch.is_some() && self.class() == Some(Class::Railing) {
            return paths;
        }
        for swept in self.record().iter().flat_map(|record| &record.construction.paths) {
            paths.extend(swept.what.path.paths().iter().map(|path| Path {
                points: path.points.iter().map(|&point| swept.matrix.transform_point3(point)).collect(),
                closed: path.closed,
            }));
        }
        paths
    }

    /// For each slot of its mesh, the metres in which its texture repeats.
    pub fn repeats(&self, mesh: &Mesh) -> impl Iterator<Item = Option<glam::DVec2>> + '_ {
        (0..mesh.slot_count() as u32).map(|slot| self.materials.look(slot).repeat())
    }
}
