//! The box. It is not among the primitives in `build`, which uses booleans, because booleans cut with it.

use super::builder::MeshBuilder;
use super::data::{Closure, Mesh};
use glam::{DVec2, DVec3, dvec3};

/// Centred on the origin.
pub fn cuboid(size: DVec3) -> Mesh {
    let mut builder = MeshBuilder::default();
    for corner in 0..8 {
        builder.position(
            (dvec3(f64::from(corner & 1), f64::from(corner >> 1 & 1), f64::from(corner >> 2)) - 0.5) * size,
        );
    }
    // Each from its bottom left corner, as seen from outside.
    for face in [[4, 5, 7, 6], [5, 1, 3, 7], [1, 0, 2, 3], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]] {
        builder.sharp_facet(face, [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]);
    }
    builder.finish(Closure::Solid)
}
