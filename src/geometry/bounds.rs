//! Boxes along the axes.

use glam::{DAffine3, DVec2, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// Of points in a plane, with z = 0.
    #[inline]
    pub fn of_flat(points: impl IntoIterator<Item = DVec2>) -> Self {
        let nothing = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let (min, max) =
            points.into_iter().fold(nothing, |(min, max), point| (min.min(point), max.max(point)));
        if min.x <= max.x { Self { min: min.extend(0.0), max: max.extend(0.0) } } else { Self::EMPTY }
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The same in plan, and reaching from one height to another.
    pub fn between_heights(self, low: f64, high: f64) -> Self {
        Self { min: self.min.with_y(low), max: self.max.with_y(high) }
    }

    /// All that lies over or under it.
    pub fn column(self) -> Self {
        self.between_heights(f64::MIN, f64::MAX)
    }

    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// The square of the distance to a point, which is zero within.
    pub fn gap_squared(&self, point: DVec3) -> f64 {
        (self.min - point).max(point - self.max).max(DVec3::ZERO).length_squared()
    }

    /// The square of the distance to another box, which is zero if they touch.
    pub fn gap_to_squared(&self, other: &Self) -> f64 {
        (self.min - other.max).max(other.min - self.max).max(DVec3::ZERO).length_squared()
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    /// A round place near its centre, about which to work for precision; the origin, unless that is far away.
    pub fn far_centre(&self) -> DVec3 {
        let centre = self.centre();
        if !self.is_empty() && centre.abs().max_element() > 100.0 { centre.round() } else { DVec3::ZERO }
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|corner| {
            DVec3::select(
                glam::BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0),
                self.max,
                self.min,
            )
        })
    }

    /// The largest coordinate, whatever its sign.
    pub fn reach(&self) -> f64 {
        if self.is_empty() { 0.0 } else { self.min.abs().max(self.max.abs()).max_element() }
    }

    /// The bounds of this box after a transform.
    pub fn transformed(&self, matrix: &DAffine3) -> Self {
        if self.is_empty() {
            return *self;
        }
        let centre = matrix.transform_point3(self.centre());
        let half = matrix.matrix3.abs() * self.size() / 2.0;
        Self { min: centre - half, max: centre + half }
    }
}
