//! From a field to a closed manifold solid, by dual contouring on an octree.
//!
//! [`growing`] divides space into a [`forest`] of chunks. [`sampling`] builds each one's [`octree`], from its [`signs`]
//! where it can and with [`merging`], and [`fit`] places a point in each cell from its [`hermite`] data. Every smallest edge that
//! crosses the surface is a [`crossing`], and becomes a quad of [`triangles`]: in its [`chunk`], its [`hem`] or the [`seams`].
//! There, a cell through which several sheets pass gets a point for each, in [`sheets`]; that is what keeps the [`mesh`]
//! manifold. An edit does less, by [`keeping`] what it does not reach.
//!
//! The merging test is that of Ju, Losasso, Schaefer and Warren, "Dual Contouring of Hermite Data" (2002).

mod chunk;
mod contour;
mod crossing;
mod fit;
mod forest;
mod grid;
mod growing;
mod hem;
mod hermite;
mod keeping;
mod merging;
mod mesh;
mod octree;
mod sampling;
mod seams;
mod sheets;
mod signs;
#[cfg(test)]
mod tests;
mod triangles;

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
        let forest = growing::grow(self, &anchors)?;
        mesh::assemble(self, &forest)
    }
}
