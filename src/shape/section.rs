//! Where a plane meets solids.

use super::{Geometry, Item, Shapes};
use crate::geometry::boolean::{self, Operand};
use crate::geometry::{FLUSH, Plane};
use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;

/// A plane, with the axes in which its regions are given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knife {
    pub frame: DAffine3,
    pub plane: Plane,
}

impl Knife {
    /// A level one gives plan regions, and any other wall regions. `normal` must have a length of one.
    pub fn new(origin: DVec3, normal: DVec3) -> Self {
        let (plane, axes) = match DVec3::Y.cross(normal).try_normalize() {
            Some(right) => (Plane::Wall, DMat3::from_cols(right, normal.cross(right), normal)),
            None => (Plane::Plan, DMat3::from_cols(DVec3::X, normal, DVec3::X.cross(normal))),
        };
        Self { frame: DAffine3::from_mat3_translation(axes, origin), plane }
    }

    pub fn normal(&self) -> DVec3 {
        self.frame.transform_vector3(self.plane.facing())
    }

    /// The same plane, about its point that is nearest to another.
    pub fn beside(&self, point: DVec3) -> Self {
        let translation = point - self.normal() * self.normal().dot(point - self.frame.translation);
        Self { frame: DAffine3 { translation, ..self.frame }, ..*self }
    }

    /// A region in the knife's frame for each solid that it meets, with that solid's paint and tags.
    pub fn cut(&self, shapes: &Shapes) -> Vec<Item> {
        let cut = |item: &Item| {
            let bounds = item.rough_bounds();
            let reach = self.normal().abs().dot(bounds.size()) / 2.0 + FLUSH;
            let mesh = item
                .solid()
                .filter(|_| self.normal().dot(bounds.centre() - self.frame.translation).abs() <= reach)?;
            let region = boolean::slice(
                &Operand { matrix: item.matrix_in(&self.frame), ..Operand::plain(mesh) },
                self.plane,
            )?;
            Some(Item { frame: self.frame, ..item.holding(Geometry::from(region)) })
        };
        shapes.par_iter().filter_map(cut).collect()
    }
}
