//! Rounding placements, so that one found by way of two different frames is one memo key.

use glam::{DAffine3, DMat3, DVec3};

/// Adding and taking away this number rounds to a whole one, without a call to the C library.
const WHOLE: f64 = 6_755_399_441_055_744.0;

/// A length rounded to a nanometre.
pub fn quantised(length: f64) -> f64 {
    ((length * 1e9 + WHOLE) - WHOLE) / 1e9
}

/// The number of the step that a figure lies in. The steps are offset, so that no round figure lies on an edge, where
/// noise would tip it.
pub fn bucket(figure: f64, step: f64) -> i64 {
    (figure / step + (std::f64::consts::SQRT_2 - 1.0)).floor() as i64
}

/// A matrix with its translation rounded to a nanometre, and its axes to a part in 10¹².
pub fn quantised_matrix(matrix: DAffine3) -> DAffine3 {
    let round = |vector: DVec3, steps: f64| ((vector * steps + WHOLE) - WHOLE) / steps;
    let DMat3 { x_axis, y_axis, z_axis } = matrix.matrix3;
    DAffine3::from_cols(
        round(x_axis, 1e12),
        round(y_axis, 1e12),
        round(z_axis, 1e12),
        round(matrix.translation, 1e9),
    )
}

/// A placement in the world as one within a frame, quantised.
pub fn seen_from(frame: &DAffine3, matrix: &DAffine3) -> DAffine3 {
    let back = frame.matrix3.transpose();
    // Subtracting first keeps the precision of map coordinates.
    quantised_matrix(DAffine3::from_mat3_translation(
        back * matrix.matrix3,
        back * (matrix.translation - frame.translation),
    ))
}

/// As [`seen_from`], for geometry around `centre`. If that is at map coordinates, rounding the axes about the origin
/// would move it by micrometres.
pub fn seen_from_about(frame: &DAffine3, matrix: &DAffine3, centre: DVec3) -> DAffine3 {
    if centre == DVec3::ZERO {
        return seen_from(frame, matrix);
    }
    seen_from(frame, &(*matrix * DAffine3::from_translation(centre))) * DAffine3::from_translation(-centre)
}

/// Whether a matrix keeps lengths and angles. It may mirror.
pub fn is_rigid(matrix: &DMat3, tolerance: f64) -> bool {
    (matrix.transpose() * *matrix).abs_diff_eq(DMat3::IDENTITY, tolerance)
}
