//! Containment and signed distance for a closed mesh.

use crate::base::memo::Memoised;
use crate::geometry::triangle::{to_triangle_squared, winding_from_above};
use crate::geometry::{Bounds, Bvh, Mesh};
use glam::{DAffine3, DVec3};
use std::sync::Arc;

/// Farther than anything in a model: the distance to nothing at all.
pub const FAR: f64 = 1e12;

/// A closed mesh, ready to be measured from.
pub struct Solid {
    triangles: Vec<[DVec3; 3]>,
    tree: Bvh,
}

impl Memoised for Arc<Solid> {
    fn claim_bytes(&self) -> usize {
        size_of_val(&self.triangles[..]) + self.tree.bytes()
    }

    fn triangles_worth(&self) -> usize {
        self.triangles.len()
    }
}

impl Solid {
    pub fn new(mesh: &Mesh, stretch: &DAffine3) -> Self {
        let stretched = |triangle| mesh.points(triangle).map(|point| stretch.transform_point3(point));
        let triangles: Vec<[DVec3; 3]> = (0..mesh.triangles.len()).map(stretched).collect();
        Self { tree: Bvh::new(triangles.iter().map(|&corners| Bounds::of(corners))), triangles }
    }

    pub fn bounds(&self) -> Bounds {
        self.tree.bounds()
    }

    /// Visits the triangles whose bounds are `wanted`.
    pub fn triangles_where(&self, wanted: impl Fn(&Bounds) -> bool, mut visit: impl FnMut([DVec3; 3])) {
        self.tree.search(wanted, |triangle| visit(self.triangles[triangle]));
    }

    pub fn contains(&self, point: DVec3) -> bool {
        let mut winding = 0;
        let column = Bounds { min: point, max: point.with_y(f64::INFINITY) };
        self.tree
            .touching(&column, |triangle| winding += winding_from_above(self.triangles[triangle], point));
        winding > 0
    }

    /// A distance outside that is over `limit` may be given as `limit`.
    pub fn signed_distance(&self, point: DVec3, limit: f64) -> f64 {
        let is_inside = self.tree.bounds().gap_squared(point) == 0.0 && self.contains(point);
        let limit = if is_inside { FAR } else { limit };
        let measure = |triangle: usize| to_triangle_squared(point, &self.triangles[triangle]);
        let distance = self.tree.nearest(point, limit * limit, measure).sqrt();
        if is_inside { -distance } else { distance }
    }
}

impl Mesh {
    /// Whether a point is inside it. It must be closed.
    pub fn contains(&self, point: DVec3) -> bool {
        let mut winding = 0;
        if self.bounds().gap_squared(point) == 0.0 {
            let column = Bounds { min: point, max: point.with_y(f64::INFINITY) };
            self.tree()
                .touching(&column, |triangle| winding += winding_from_above(self.points(triangle), point));
        }
        winding > 0
    }
}
