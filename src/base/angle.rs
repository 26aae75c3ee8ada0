//! Trigonometry in degrees.

/// Sine and cosine, exact at multiples of 90° so that a quarter turn leaves faces on their axes.
pub fn sin_cos(degrees: f64) -> (f64, f64) {
    let turned = degrees % 360.0;
    let quarters = (turned / 90.0).round();
    let rest = turned - 90.0 * quarters;
    let (sin, cos) = match rest.abs() {
        30.0 => (0.5_f64.copysign(rest), 0.75_f64.sqrt()),
        45.0 => (0.5_f64.sqrt().copysign(rest), 0.5_f64.sqrt()),
        _ => rest.to_radians().sin_cos(),
    };
    // Subtracting from zero avoids a negative zero.
    match (quarters as i32).rem_euclid(4) {
        0 => (sin, cos),
        1 => (cos, 0.0 - sin),
        2 => (0.0 - sin, -cos),
        _ => (-cos, sin),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn right_angles_are_exact_and_the_rest_agree_with_radians() {
        assert_eq!(sin_cos(90.0), (1.0, 0.0));
        assert_eq!(sin_cos(-540.0), (0.0, -1.0));
        assert_eq!(sin_cos(150.0).0, 0.5);
        for degrees in (-720..720).map(f64::from) {
            let (sin, cos) = sin_cos(degrees);
            let want = degrees.to_radians().sin_cos();
            assert!((sin - want.0).abs() + (cos - want.1).abs() < 1e-14);
        }
    }
}
