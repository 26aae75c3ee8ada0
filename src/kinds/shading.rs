//! Normals and texture coordinates.

use super::operands::remake;
use crate::geometry::finish;
use crate::geometry::mesh::normals::smoothed;
use crate::node::{Context, Result, Spec, node};
use crate::shape::Item;

pub fn specs() -> Vec<Spec> {
    [SmoothInputs::spec, TileInputs::spec].map(|spec| spec("Finishing")).into()
}

node! {
    /// Shades gentle edges as round, by averaging normals. The shape does not change.
    Each "smooth" ["normals", "shade"] => smooth;
    role Finishes;
    struct SmoothInputs<'a> {
        /// Meshes; other items pass through.
        shapes: &'a Item = shapes().passed_on(),
        /// Faces that meet at a sharper angle keep their edge.
        crease: f64 = angle(40.0, 0.0, 180.0),
    }
}

fn smooth(cx: &mut Context, SmoothInputs { shapes, crease }: SmoothInputs) -> Result {
    remake(cx, shapes, |mesh| Ok(smoothed(mesh, crease)))
}

node! {
    /// Lays UVs out by true size as `paint` does, for textures that another program adds. In each item's frame
    /// u runs level, and v up each face.
    Each "tile" ["uv", "texture", "unwrap", "metres"] => tile;
    role Finishes;
    struct TileInputs<'a> {
        /// Meshes; other items pass through.
        shapes: &'a Item = shapes().passed_on(),
        /// The length over which u or v grows by one.
        size: f64 = size(1.0),
    }
}

fn tile(cx: &mut Context, TileInputs { shapes, size }: TileInputs) -> Result {
    remake(cx, shapes, |mesh| Ok(finish::tile(mesh, size)))
}
