//! Bézier curves as straight pieces.

use glam::DVec3;

/// The points after the first, as many as Wang's bound asks for.
pub fn flattened(controls: &[DVec3], tolerance: f64) -> impl ExactSizeIterator<Item = DVec3> + use<'_> {
    let degree = (controls.len() - 1) as f64;
    let bend =
        controls.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).length()).fold(0.0, f64::max);
    let pieces = ((degree * (degree - 1.0) * bend / (8.0 * tolerance)).sqrt().ceil() as usize).clamp(2, 256);
    (1..pieces + 1).map(move |piece| at(controls, piece as f64 / pieces as f64))
}

/// De Casteljau's algorithm.
fn at(controls: &[DVec3], share: f64) -> DVec3 {
    let mut points = smallvec::SmallVec::<[DVec3; 4]>::from_slice(controls);
    for last in (1..points.len()).rev() {
        for index in 0..last {
            points[index] = points[index].lerp(points[index + 1], share);
        }
    }
    points[0]
}
