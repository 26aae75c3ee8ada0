//! Dual contouring on an octree, after Ju, Losasso, Schaefer and Warren, "Dual Contouring of Hermite Data" (2002). A
//! cell gets one vertex for each sheet of surface in it, as in Schaefer, Ju and Warren, "Manifold Dual Contouring" (2007).
//!
//! The mesh is closed and manifold for every field, and no two of its positions coincide. It does not depend on the
//! threads, the processor or what was cached. Triangles may cross where the surface is rougher than the grid.
//!
//! | Step | Files |
//! |---|---|
//! | Divide the grid into chunks, and reuse those that an edit has not reached | [`grid`], [`subdivision`], [`chunk_tree`], [`cache`] |
//! | Build each chunk's octree from the signs of the field | [`sampling`], [`signs`], [`octree`] |
//! | Place a vertex in each leaf by its quadratic error function (QEF), and merge flat leaves | [`hermite`], [`qef`], [`merging`] |
//! | Make a quad round each minimal edge that crosses the surface | [`crossing`], [`triangles`], [`chunk`] |
//! | Stitch the chunks together, and split the leaves that hold several sheets | [`boundary`], [`seams`], [`sheets`], [`mesh`] |

mod boundary;
mod cache;
mod chunk;
mod chunk_tree;
mod contour;
mod crossing;
mod grid;
mod hermite;
mod merging;
mod mesh;
mod octree;
mod qef;
mod sampling;
mod seams;
mod sheets;
mod signs;
mod subdivision;
#[cfg(test)]
mod tests;
mod triangles;

pub use contour::{Contour, Normals, Placement};
pub use grid::{Grid, face_cells};

use crate::field::Result;
use crate::geometry::Mesh;
use contour::Anchors;

impl Contour<'_> {
    /// The mesh has no triangles if the field has no inside within the grid.
    pub fn mesh(&self) -> Result<Mesh> {
        let mut anchors = Anchors::default();
        for &point in self.anchors {
            anchors
                .entry(self.grid.cell_at(point))
                .and_modify(|anchor| *anchor = None)
                .or_insert(Some(point));
        }
        let chunk_tree = subdivision::subdivide(self, &anchors)?;
        mesh::assemble(self, &chunk_tree)
    }
}
