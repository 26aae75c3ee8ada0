//! The figure that meshes cover in a parallel view, and the smallest rectangle round a plan.

use crate::geometry::planar::{self, Edge, overlay::Overlay};
use crate::geometry::{Closure, Mesh, Plane, Region, Result};
use glam::{DAffine3, DVec2};

/// Of meshes, each with the matrix that places it, seen square to a plane. `None` if they are all seen edge on.
pub fn silhouette<'a>(
    meshes: impl IntoIterator<Item = (&'a Mesh, DAffine3)>,
    plane: Plane,
) -> Result<Option<Region>> {
    let mut overlay = Overlay::default();
    for (mesh, matrix) in meshes {
        let place = |point| plane.project(matrix.transform_point3(point));
        let points: Vec<DVec2> = mesh.positions.iter().copied().map(place).collect();
        // The side of a solid that faces one way covers all that the solid does.
        let mut edges: Vec<Edge> = Vec::new();
        for corners in (0..mesh.triangles.len()).map(|triangle| mesh.corners(triangle)) {
            let [a, b, c] = corners.map(|corner| points[corner as usize]);
            let area = (b - a).perp_dot(c - a);
            let is_edge_on = area.abs() <= 1e-9 * (a.distance(b) + a.distance(c));
            if !is_edge_on && area > 0.0 {
                edges.extend(planar::around(&corners));
            } else if !is_edge_on && mesh.closure == Closure::Sheet {
                edges.extend(planar::around(&corners).map(planar::reversed));
            }
        }
        planar::cancel(&mut edges);
        overlay.add(0, points, edges);
    }
    overlay.node()?;
    Ok(Region::from_outline(plane, overlay.outline(|cover| cover.winding(0) > 0)))
}

/// The direction of the longer side of the smallest rectangle round some points. Of equal ones it is the nearest to +u.
pub fn long_axis(points: &[DVec2]) -> DVec2 {
    let hull = planar::convex_hull(points);
    let size = |along: DVec2| {
        let [min, max] =
            planar::extent(hull.iter().map(|point| DVec2::new(along.dot(*point), along.perp_dot(*point))));
        max - min
    };
    // A rounder outline has much the same rectangle in any direction.
    let sides = planar::around(&hull).step_by(hull.len().div_ceil(256).max(1));
    let mut best = (DVec2::X, size(DVec2::X));
    for along in sides.filter_map(|[from, to]| (to - from).try_normalize()) {
        let size = size(along);
        if size.element_product() < best.1.element_product() * (1.0 - 1e-6) {
            best = (along, size);
        }
    }
    let along = if best.1.y > best.1.x * (1.0 + 1e-9) { best.0.perp() } else { best.0 };
    if along.x < -1e-9 { -along } else { along }
}
