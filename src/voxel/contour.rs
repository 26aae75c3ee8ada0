//! What is to be meshed, and how.

use super::grid::Grid;
use crate::base::cancel::Cancel;
use crate::base::memo::Memo;
use crate::base::progress::Task;
use crate::field::Field;
use glam::{DVec3, UVec3};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// A least-squares fit to the tangent planes, which keeps edges and corners.
    Sharp,
    Average,
    Centre,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Normals {
    Field,
    Faces,
}

#[derive(Clone, Copy)]
pub struct Contour<'a> {
    pub field: &'a Field,
    pub grid: &'a Grid,
    pub placement: Placement,
    pub normals: Normals,
    pub tolerance: f64,
    /// Points that a cell takes as its own, if it holds no other.
    pub anchors: &'a [DVec3],
    /// Where chunks are cached. The field's key must then identify the field, and there must be no anchors.
    pub memo: Option<&'a Memo>,
    pub cancel: &'a Cancel,
    pub task: &'a Task<'a>,
}

impl Contour<'_> {
    /// The half-width of the narrow band. At the ends of a crossed edge, a field that is anything like a distance is
    /// nearer to zero than this.
    pub(super) fn band(&self) -> f64 {
        4.0 * self.grid.unit * f64::from(self.grid.coarse)
    }

    /// Whether triangles take their own normals. The field's normals do not suit the cubes that `Centre` makes.
    pub(super) fn is_shaded_by_faces(&self) -> bool {
        self.normals == Normals::Faces || self.placement == Placement::Centre
    }

    /// The field without the solids that are too far away to change the surface in a cube.
    pub(super) fn narrowed(&self, field: &Field, corner: UVec3, size: u32) -> Field {
        // A sharp corner may be sought in the next cell.
        let margin = 1.1 * self.grid.unit * f64::from(self.grid.coarse);
        field.narrowed(&self.grid.cube(corner, size).grown(margin), self.band())
    }
}

/// For each finest cell that holds anchors: the anchor, if it is alone.
pub type Anchors = FxHashMap<UVec3, Option<DVec3>>;
