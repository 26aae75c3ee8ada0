//! A field as a coarse solid, so that it can be previewed.

use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::field::{Field, FieldError};
use crate::shape::{Geometry, Item, Keyed, Shapes};
use crate::voxel::{Contour, Grid, Normals, Placement};

/// Along the longest side of a previewed field.
const PREVIEW_CELLS: f64 = 96.0;

/// The same for every preview of one field.
pub fn key(field: &Field) -> Digest {
    Digest::of(&("preview", field))
}

/// Meshes a field within bounds of its own choosing.
pub fn mesh(field: &Field, cancel: &Cancel) -> Result<Shapes, FieldError> {
    let (shown, bounds) = &field.shown();
    let grid = Grid::new(*bounds, bounds.size().max_element() / PREVIEW_CELLS, &[], 0)?;
    let task = &cancel.progress().begin(&"preview".into());
    let contour = Contour {
        field: shown,
        grid: &grid,
        memo: None,
        placement: Placement::Sharp,
        normals: Normals::Field,
        tolerance: 0.0,
        anchors: &[],
        cancel,
        task,
    };
    let mesh = contour.mesh()?;
    if mesh.triangles.is_empty() {
        return Ok(Shapes::default());
    }
    Ok(vec![Item { geometry: Geometry::Mesh(Keyed::new(key(field), mesh)), ..Item::default() }].into())
}
