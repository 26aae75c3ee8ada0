//! What a writer is handed for each mesh.

use super::objects::Object;
use crate::geometry::Mesh;
use crate::shape::Item;
use glam::DAffine3;

/// An object that has faces, ready to write.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// Not yet escaped: it holds whatever the user typed.
    pub name: &'a str,
    /// For its materials and tags. Its placement is already in `matrix`.
    pub item: &'a Item,
    /// In its own frame, and shared between copies.
    pub mesh: &'a Mesh,
    /// From the mesh to the file's axes and unit. It may shear or mirror; [`Mesh::transformed`] bakes it in, and
    /// keeps the faces pointing out.
    pub matrix: DAffine3,
}

impl<'a> Part<'a> {
    /// `None` if the object has no faces. `into_file` leads from its parent to the file's axes and unit.
    pub fn of(object: &'a Object, into_file: &DAffine3) -> Option<Self> {
        let item = &object.drawn.item;
        Some(Self {
            name: &object.name,
            item,
            mesh: item.geometry.surface()?,
            matrix: *into_file * item.matrix(),
        })
    }
}

pub fn parts(objects: &[Object], into_file: DAffine3) -> Vec<Part<'_>> {
    objects.iter().filter_map(|object| Part::of(object, &into_file)).collect()
}
