//! The slopes of the roofs that a roof plan shows.

use super::beyond::Beyond;
use super::picture::Slope;
use crate::geometry::triangle;
use crate::shape::Class;
use glam::DVec3;

/// In square metres of plan. A smaller face is part of a gutter or a ridge.
const LEAST_AREA: f64 = 2.0;
/// In degrees.
const PITCHES: std::ops::Range<f64> = 0.5..80.0;

/// Each with the overlay that tells whether its middle is seen.
pub fn lay(beyond: &mut Beyond) -> Vec<(usize, Slope)> {
    let mut faces = Vec::new();
    for (_, item, matrix) in beyond.items.iter().filter(|(_, item, _)| item.class() == Some(Class::Roof)) {
        let Some(mesh) = item.geometry.surface() else { continue };
        for face in 0..mesh.faces.len() {
            let (mut cross, mut moment) = (DVec3::ZERO, DVec3::ZERO);
            for corners in mesh.face_triangles(face).map(|index| mesh.points(index)) {
                let corners = corners.map(|corner| matrix.transform_point3(corner));
                let own = triangle::cross(corners) * matrix.matrix3.determinant().signum();
                cross += own;
                moment += corners.into_iter().sum::<DVec3>() / 3.0 * own.z;
            }
            let pitch = cross.angle_between(DVec3::Z).to_degrees();
            if cross.z > 2.0 * LEAST_AREA && PITCHES.contains(&pitch) {
                faces.push((moment / cross.z, cross.truncate().normalize(), pitch));
            }
        }
    }
    let laid = |(middle, downhill, pitch): (DVec3, _, _)| {
        let slope = Slope { middle: middle.truncate() + beyond.offset, downhill, pitch };
        (beyond.add_probes([middle]), slope)
    };
    faces.into_iter().map(laid).collect()
}
