//! From a field to a closed manifold solid, by dual contouring on an octree.
//!
//! [`sampling`] builds the [`octree`], and [`fit`] places a point in each cell on the surface. Every smallest
//! edge that crosses the surface is a [`crossing`], and becomes one patch of the [`mesh`]. A cell through which
//! several sheets pass gets a point for each, in [`sheets`]; that is what keeps the result manifold.
//!
//! The merging test is that of Ju, Losasso, Schaefer and Warren, "Dual Contouring of Hermite Data" (2002).

mod crossing;
mod fit;
mod grid;
mod mesh;
mod octree;
mod sampling;
mod sheets;
#[cfg(test)]
mod tests;

pub use grid::{Grid, face_cells};

use crate::base::{cancel::Cancel, progress::Task};
use crate::field::{Field, FieldError};
use crate::geometry::Mesh;
use glam::{DVec3, UVec3};
use rustc_hash::FxHashMap;

type Result<T> = std::result::Result<T, FieldError>;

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

pub struct Contour<'a> {
    pub field: &'a Field,
    pub grid: Grid,
    pub placement: Placement,
    pub normals: Normals,
    pub tolerance: f64,
    /// Points that a cell takes as its own, if it holds no other.
    pub anchors: &'a [DVec3],
    pub cancel: &'a Cancel,
    pub task: &'a Task<'a>,
}

/// For each finest cell that holds anchors: the anchor, if it is alone.
type Anchors = FxHashMap<UVec3, Option<DVec3>>;

impl Contour<'_> {
    /// It has no triangles if the field has no inside within the grid.
    pub fn mesh(&self) -> Result<Mesh> {
        let mut anchors = Anchors::default();
        for &point in self.anchors {
            anchors
                .entry(self.grid.cell_at(point))
                .and_modify(|anchor| *anchor = None)
                .or_insert(Some(point));
        }
        let octree = sampling::build(self, &anchors)?;
        let crossings = crossing::find(&octree, self.cancel)?;
        let sheets = sheets::sort_out(self, &octree, &crossings)?;
        drop(octree);
        mesh::assemble(self, &crossings, sheets)
    }
}
