//! The least distance between two shapes of any kind.

use crate::geometry::triangle::between_squared;
use crate::geometry::{Bounds, Bvh, Closure, Mesh, Path};
use glam::{DAffine3, DVec3};

/// All are measured as triangles, which for a path or a point have collapsed.
#[derive(Clone, Copy)]
pub enum Figure<'a> {
    Origin,
    /// With a tree over its segments.
    Path(&'a Path, &'a Bvh),
    Mesh(&'a Mesh),
}

impl Figure<'_> {
    fn count(self) -> usize {
        match self {
            Self::Origin => 1,
            Self::Path(path, _) => path.points.len() - usize::from(!path.closed),
            Self::Mesh(mesh) => mesh.triangles.len(),
        }
    }

    fn triangle(self, index: usize, matrix: &DAffine3) -> [DVec3; 3] {
        let corners = match self {
            Self::Origin => [DVec3::ZERO; 3],
            Self::Path(path, _) => [0, 1, 1].map(|step| path.points[(index + step) % path.points.len()]),
            Self::Mesh(mesh) => mesh.points(index),
        };
        corners.map(|corner| matrix.transform_point3(corner))
    }

    fn points(&self) -> &[DVec3] {
        match self {
            Self::Origin => &[DVec3::ZERO],
            Self::Path(path, _) => &path.points,
            Self::Mesh(mesh) => &mesh.positions,
        }
    }
}

/// A figure with its way into the frame in which lengths are measured.
pub type Placed<'a> = (Figure<'a>, DAffine3);

/// The square of the distance, or `limit` if that is less. It is zero if one holds the other.
pub fn gap_squared(a: Placed, b: Placed, limit: f64) -> f64 {
    let ((few, few_matrix), (many, many_matrix)) = if a.0.count() <= b.0.count() { (a, b) } else { (b, a) };
    let mut least = limit;
    for triangle in (0..few.count()).map(|index| few.triangle(index, &few_matrix)) {
        let bounds = Bounds::of(triangle);
        let at_least = |other: &Bounds| other.transformed(&many_matrix).gap_to_squared(&bounds);
        let measure = |index: usize| between_squared(&triangle, &many.triangle(index, &many_matrix));
        least = match many {
            Figure::Origin => least.min(measure(0)),
            Figure::Path(_, tree) => tree.least(at_least, least, measure),
            Figure::Mesh(mesh) => mesh.tree().least(at_least, least, measure),
        };
    }
    if least > 0.0 && (holds(a, b) || holds(b, a)) { 0.0 } else { least }
}

/// Whether any point of `inner` is inside `outer`.
fn holds((outer, outer_matrix): Placed, (inner, inner_matrix): Placed) -> bool {
    let Figure::Mesh(mesh) = outer else { return false };
    let matrix = outer_matrix.inverse() * inner_matrix;
    let may_hold = mesh.closure != Closure::Sheet
        && match inner {
            Figure::Mesh(inner) => inner.bounds().transformed(&matrix).touches(&mesh.bounds()),
            _ => true,
        };
    may_hold && inner.points().iter().any(|&point| mesh.contains(matrix.transform_point3(point)))
}
