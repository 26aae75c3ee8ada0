//! Barycentric coordinates over one triangle, which carry its UVs on over all of its plane.

use glam::{DVec2, DVec3, Vec2};

pub struct Chart {
    origin: DVec3,
    gradients: [DVec3; 2],
    uvs: [DVec2; 3],
}

impl Chart {
    #[inline]
    pub fn new([a, b, c]: [DVec3; 3], uvs: [Vec2; 3]) -> Self {
        let cross = (b - a).cross(c - a);
        let scaled = cross / cross.length_squared().max(f64::MIN_POSITIVE);
        Self {
            origin: a,
            gradients: [(c - a).cross(scaled), scaled.cross(b - a)],
            uvs: uvs.map(|uv| uv.as_dvec2()),
        }
    }

    /// The same triangle, moved so that its first corner lies at `origin`.
    #[inline]
    pub fn moved_to(&self, origin: DVec3) -> Self {
        Self { origin, ..*self }
    }

    /// Of the three corners, at the place square across from a point.
    #[inline]
    pub fn weights(&self, point: DVec3) -> DVec3 {
        let b = self.gradients[0].dot(point - self.origin);
        let c = self.gradients[1].dot(point - self.origin);
        DVec3::new(1.0 - b - c, b, c)
    }

    #[inline]
    pub fn uv(&self, weights: DVec3) -> DVec2 {
        self.uvs[0] * weights.x + self.uvs[1] * weights.y + self.uvs[2] * weights.z
    }
}
