//! The weighted sum of a point's squared distances from some planes.

use glam::{DMat3, DVec3, Vec3Swizzles};
use std::ops::{Add, AddAssign};

/// `pᵀAp + 2bᵀp + c`, with `A` symmetric.
#[derive(Clone, Copy, Default)]
pub struct Quadric {
    /// xx, yy and zz.
    diagonal: DVec3,
    /// xy, yz and zx.
    mixed: DVec3,
    linear: DVec3,
    constant: f64,
}

impl Quadric {
    pub fn of_plane(normal: DVec3, point: DVec3, weight: f64) -> Self {
        let offset = -normal.dot(point);
        let weighted = normal * weight;
        Self {
            diagonal: weighted * normal,
            mixed: weighted * normal.yzx(),
            linear: weighted * offset,
            constant: weight * offset * offset,
        }
    }

    pub fn error(&self, point: DVec3) -> f64 {
        point.dot(self.diagonal * point + 2.0 * (self.mixed * point.yzx() + self.linear)) + self.constant
    }

    /// The sum of the planes' weights.
    pub fn weight(&self) -> f64 {
        self.diagonal.element_sum()
    }

    /// The point of least error. Along a plane or a crease, where any would do, it stays by `near`.
    pub fn least(&self, near: DVec3) -> DVec3 {
        let pull = 1e-4 * self.weight();
        let DVec3 { x: xx, y: yy, z: zz } = self.diagonal + pull;
        let DVec3 { x: xy, y: yz, z: zx } = self.mixed;
        let matrix = DMat3::from_cols_array(&[xx, xy, zx, xy, yy, yz, zx, yz, zz]);
        let gradient = matrix * near - pull * near + self.linear;
        Some(near - matrix.inverse() * gradient).filter(|point| point.is_finite()).unwrap_or(near)
    }
}

impl Add for Quadric {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            diagonal: self.diagonal + other.diagonal,
            mixed: self.mixed + other.mixed,
            linear: self.linear + other.linear,
            constant: self.constant + other.constant,
        }
    }
}

impl AddAssign for Quadric {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
