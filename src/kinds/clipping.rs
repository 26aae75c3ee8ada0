//! Cutting paths by regions and solids.

use crate::geometry::{FLUSH, Path, Region};
use crate::shape::{Geometry, Item, Shapes};
use glam::{DAffine3, DVec2, DVec3};

/// Those of some regions and solids that may cut a path. A level region cuts whatever is over or under it, and any other
/// region only what lies in its plane.
pub fn within_reach(path: &Item, others: &Shapes) -> Vec<Item> {
    let mut near = others.near(&path.rough_bounds().grown(2.0 * FLUSH).column());
    near.retain(|other| {
        let Some(facing) = other.geometry.region().map(|region| region.plane.facing()) else { return true };
        let matrix = path.matrix_in(&other.frame);
        let depth =
            path.geometry.bounds_under(|point| facing * facing.dot(matrix.transform_point3(point))).reach();
        other.frame.transform_vector3(facing).y.abs() > 1.0 - 1e-12 || depth < FLUSH
    });
    near
}

/// The pieces of a path that lie within some regions or solids, or else outside them all. `frame` is the path's.
///
/// What runs along an outline or a face is within.
pub fn clip(path: &Path, frame: &DAffine3, others: &[Item], keeps_inside: bool) -> Vec<Path> {
    let into_others: Vec<DAffine3> = others.iter().map(|other| other.matrix_in(frame).inverse()).collect();
    path.clipped(keeps_inside, 10.0 * FLUSH, |ends| {
        let within = |(other, matrix): (&Item, &DAffine3)| {
            let ends = ends.map(|end| matrix.transform_point3(end));
            match &other.geometry {
                Geometry::Region(region) => within_region(region, ends.map(|end| region.plane.project(end))),
                geometry => within_solid(geometry, ends),
            }
        };
        others.iter().zip(&into_others).flat_map(within).collect()
    })
}

fn within_region(region: &Region, ends @ [from, to]: [DVec2; 2]) -> Vec<[f64; 2]> {
    if from.distance(to) < FLUSH {
        return Vec::from_iter(region.contains(from).then_some([0.0, 1.0]));
    }
    let aside = (to - from).normalize().perp() * FLUSH / 100.0;
    [aside, -aside].into_iter().flat_map(|shift| region.spans_along(ends.map(|end| end + shift))).collect()
}

fn within_solid(solid: &Geometry, [from, to]: [DVec3; 2]) -> Vec<[f64; 2]> {
    let (right, up) = (to - from).normalize().any_orthonormal_pair();
    let starts = [right + up, right - up, up - right, -right - up].map(|shift| from + shift * FLUSH / 100.0);
    solid.surface().into_iter().flat_map(|mesh| mesh.spans_of_bundle(starts, to - from)).flatten().collect()
}
