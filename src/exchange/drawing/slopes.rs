//! The faces of the roofs that a roof plan shows.

use super::beyond::{Beyond, TracingId};
use super::picture::Slope;
use crate::geometry::{Bounds, planar, triangle};
use crate::shape::Class;
use glam::DVec3;

/// In square metres of plan. A smaller face is part of a gutter or a ridge.
const LEAST_AREA: f64 = 1.0;
/// In degrees.
const FLAT: f64 = 0.5;
const STEEPEST: f64 = 80.0;

/// Each with the tracing that tells whether its middle is seen.
pub fn lay(beyond: &mut Beyond) -> Vec<(TracingId, Slope)> {
    let mut slopes = Vec::new();
    for (_, item, matrix) in beyond.items.iter().filter(|(_, item, _)| item.class() == Some(Class::Roof)) {
        let Some(mesh) = item.geometry.surface() else { continue };
        for face in 0..mesh.faces.len() {
            let triangles = || mesh.face_triangles(face).map(|index| mesh.placed_points(index, matrix));
            let cross: DVec3 = triangles().map(triangle::cross).sum();
            let pitch = cross.angle_between(DVec3::Z).to_degrees();
            if cross.z < 2.0 * LEAST_AREA || pitch > STEEPEST {
                continue;
            }
            let middle =
                middle_of(&Vec::from_iter(triangles()), matrix.transform_point3(mesh.face_centre(face).0));
            let Bounds { min, max } = Bounds::of(triangles().flatten());
            let slope = Slope {
                middle: middle.truncate() + beyond.offset,
                downhill: (pitch > FLAT).then(|| cross.truncate().normalize()),
                pitch,
                levels: [min.z, max.z].map(|depth| depth + beyond.frame.translation.y),
            };
            slopes.push((middle, slope));
        }
    }
    slopes.into_iter().map(|(middle, slope)| (beyond.add_probes([middle]), slope)).collect()
}

/// The centroid of a convex face. That of an L may lie outside it, so any other has that of its largest triangle.
fn middle_of(triangles: &[[DVec3; 3]], centroid: DVec3) -> DVec3 {
    let area = |corners: &[DVec3; 3]| triangle::cross(*corners).z / 2.0;
    let whole: f64 = triangles.iter().map(area).sum();
    let hull =
        planar::convex_hull(&Vec::from_iter(triangles.iter().flatten().map(|corner| corner.truncate())));
    match triangles.iter().max_by(|a, b| area(a).total_cmp(&area(b))) {
        Some(largest) if whole < 0.9 * planar::ring_area(&hull) => largest.iter().sum::<DVec3>() / 3.0,
        _ => centroid,
    }
}
