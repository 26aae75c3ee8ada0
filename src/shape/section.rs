//! Where a plane meets solids.

use super::{Geometry, Item, Shapes};
use crate::geometry::boolean::{self, Operand};
use crate::geometry::{Bounds, Closure, FLUSH, Plane, Result};
use glam::{DAffine3, DMat3, DVec2, DVec3};
use rayon::prelude::*;

/// A plane, with the axes in which its regions are given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CuttingPlane {
    pub frame: DAffine3,
    pub plane: Plane,
}

/// Where a view is cut open. Which side is taken away depends on the viewer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    /// Across one of the world's axes.
    Across { axis: usize, level: f64 },
    /// Upright, through two different points of the plan.
    Along([DVec2; 2]),
}

impl Section {
    /// It faces what is taken away: the top, or the side toward the viewer.
    pub fn plane(self, toward_viewer: DVec3) -> CuttingPlane {
        let (origin, normal) = match self {
            Self::Across { axis, level } => (DVec3::AXES[axis] * level, DVec3::AXES[axis]),
            Self::Along([from, to]) => {
                (Plane::Plan.lift(from), Plane::Plan.lift((to - from).normalize().perp()))
            }
        };
        let is_reversed = normal.y == 0.0 && normal.dot(toward_viewer) < 0.0;
        CuttingPlane::new(origin, if is_reversed { -normal } else { normal })
    }
}

impl CuttingPlane {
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

    pub fn meets(&self, bounds: &Bounds) -> bool {
        let reach = self.normal().abs().dot(bounds.size()) / 2.0 + FLUSH;
        self.normal().dot(bounds.centre() - self.frame.translation).abs() <= reach
    }

    /// A region in the plane's frame for each solid that it meets, with that solid's paint, tags and class.
    /// One that crosses itself, or is inside out, is filled wherever its surface winds around a point.
    pub fn cut(&self, shapes: &Shapes) -> Result<Vec<Item>> {
        let cut = |item: &Item| self.cut_one(item).transpose();
        shapes.par_batches(|batch| batch.iter().filter_map(cut).collect::<Vec<_>>()).flatten_iter().collect()
    }

    /// As [`Self::cut`], for one item.
    pub fn cut_one(&self, item: &Item) -> Result<Option<Item>> {
        let Geometry::Mesh(mesh) = &item.geometry else { return Ok(None) };
        if mesh.closure == Closure::Sheet || !self.meets(&item.rough_bounds()) {
            return Ok(None);
        }
        let solid = Operand { matrix: item.matrix_in(&self.frame), ..Operand::plain(mesh) };
        let region = boolean::slice(&solid, self.plane)?;
        Ok(region.map(|region| Item {
            frame: self.frame,
            element: item.element.clone(),
            ..item.holding(Geometry::from(region))
        }))
    }
}
