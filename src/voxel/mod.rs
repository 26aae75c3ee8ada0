//! From a field to a closed manifold solid, by dual contouring on an octree.
//!
//! [`sampling`] builds the [`octree`], and [`fit`] places a point in each cell on the surface. Every smallest
//! edge that crosses the surface is a [`crossing`], and becomes one quad of the [`mesh`]. A cell through which
//! several sheets pass gets a point for each, in [`sheets`]; that is what keeps the result manifold.
//!
//! The merging test is that of Ju, Losasso, Schaefer and Warren, "Dual Contouring of Hermite Data" (2002).

mod contour;
mod crossing;
mod fit;
mod grid;
mod mesh;
mod octree;
mod sampling;
mod sheets;
#[cfg(test)]
mod tests;

pub use contour::{Contour, Normals, Placement};
pub use grid::{Grid, face_cells};

use crate::field::Result;
use crate::geometry::Mesh;
use contour::Anchors;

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
        let sheets = sheets::separate(self, &octree, &crossings)?;
        drop(octree);
        mesh::assemble(self, &crossings, sheets)
    }
}
