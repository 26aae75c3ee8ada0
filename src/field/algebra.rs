//! Fields made from other fields.

use super::kind::{Field, Kind};
use super::lattice::{Estimates, Lattice};
use crate::base::digest::Digest;
use crate::base::interval::Interval;
use crate::base::limits::OverLimit;
use crate::expression::Formula;
use crate::geometry::boolean::Operation;
use crate::geometry::{Bounds, Plane};
use glam::{DAffine3, DMat3, DVec2, DVec3};

pub struct Constant(pub f64);

impl Kind for Constant {
    fn is_constant(&self) -> bool {
        true
    }

    fn value(&self, _: DVec3) -> f64 {
        self.0
    }

    fn range(&self, _: &Bounds) -> Option<Interval> {
        Some(self.0.into())
    }

    fn ignores_y(&self) -> bool {
        true
    }
}

/// y less a height.
pub struct Ground(pub [Field; 1]);

impl Kind for Ground {
    fn value(&self, point: DVec3) -> f64 {
        point.y - self.0[0].value(point)
    }

    fn values(&self, points: &[DVec3]) -> Vec<f64> {
        self.0[0].values(points).into_iter().zip(points).map(|(height, point)| point.y - height).collect()
    }

    fn surface(&self, place: DVec2) -> Option<f64> {
        self.0[0].kind.ignores_y().then(|| self.0[0].value(Plane::Plan.lift(place)))
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        Some(Interval::between(within.min.y, within.max.y) - self.0[0].range(within)?)
    }

    fn parts(&self) -> &[Field] {
        &self.0
    }

    fn estimates(&self, lattice: &Lattice, _band: f64) -> Option<Estimates> {
        let heights = lattice.0[1].map(|y| y as f32);
        let highest = lattice.0[1].iter().fold(0.0, |highest, y| y.abs().max(highest));
        self.0[0].estimates(lattice, f64::INFINITY)?.mapped(1.0, highest, |y, value| heights[y] - value)
    }

    fn extent(&self) -> Bounds {
        self.0[0].shown().1
    }
}

/// A formula in x, y, z and two other fields.
pub struct Computed {
    formula: Formula,
    parts: [Field; 2],
    /// It is y less a height that depends on the place in plan alone.
    is_a_height: bool,
}

impl Computed {
    pub const NAMES: &[&str] = &["x", "y", "z", "a", "b"];

    pub fn new(formula: Formula, parts: [Field; 2]) -> Self {
        let is_a_height = formula.is_offset_from(1) && parts.iter().all(|part| part.kind.ignores_y());
        Self { formula, parts, is_a_height }
    }

    fn arguments(&self, point: DVec3) -> [f64; 5] {
        let part =
            |index: usize| if self.formula.reads(3 + index) { self.parts[index].value(point) } else { 0.0 };
        [point.x, point.y, point.z, part(0), part(1)]
    }
}

impl Kind for Computed {
    fn value(&self, point: DVec3) -> f64 {
        let values = self.arguments(point);
        if values.iter().any(|value| value.is_nan()) {
            f64::NAN
        } else {
            self.formula.run(&values).unwrap_or(f64::NAN)
        }
    }

    fn surface(&self, place: DVec2) -> Option<f64> {
        self.is_a_height.then(|| -self.value(Plane::Plan.lift(place)))
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        let [x, y, z] = [0, 1, 2].map(|axis| Interval::between(within.min[axis], within.max[axis]));
        self.formula.bounds(&[x, y, z, self.parts[0].range(within)?, self.parts[1].range(within)?])
    }

    fn parts(&self) -> &[Field] {
        &self.parts
    }

    fn fault(&self, point: DVec3) -> Option<String> {
        let of_parts = self.parts.iter().find_map(|part| part.kind.fault(point));
        of_parts.or_else(|| Some(self.formula.run(&self.arguments(point)).err()?.to_string()))
    }

    fn ignores_y(&self) -> bool {
        !self.formula.reads(1) && self.parts.iter().all(|part| part.kind.ignores_y())
    }
}

/// Two bodies combined, with the crease between them rounded over `blend`.
pub struct Blend {
    pub parts: [Field; 2],
    pub operation: Operation,
    pub blend: f64,
}

impl Blend {
    /// All three operations are a least value, with the signs of the parts and of the result set so.
    fn signs(&self) -> [f64; 2] {
        match self.operation {
            Operation::Union => [1.0, 1.0],
            Operation::Subtract => [-1.0, 1.0],
            Operation::Intersect => [-1.0, -1.0],
        }
    }

    /// A part reaches a whole blend past the other, and takes a quarter of one off it.
    fn band_of_parts(&self, band: f64) -> f64 {
        band + 1.25 * self.blend
    }

    fn of(&self, parts: [Field; 2]) -> Field {
        Field::derived(("blend", self.operation as u8, self.blend), Self { parts, ..*self })
    }

    /// `own` is the first part's value at the point.
    fn given_first(&self, point: DVec3, own: f64) -> f64 {
        let [first, second] = self.signs();
        if second > 0.0 && self.parts[1].kind.is_above(point, first * own + self.blend) {
            return own;
        }
        self.combined(own, self.parts[1].value(point))
    }

    fn combined(&self, a: f64, b: f64) -> f64 {
        let [first, second] = self.signs();
        let a = first * a;
        let b = second * b;
        let overlap = self.blend - (a - b).abs();
        if overlap > 0.0 {
            first * (a.min(b) - overlap * overlap / (4.0 * self.blend))
        } else if a.is_nan() || b.is_nan() {
            f64::NAN
        } else {
            first * a.min(b)
        }
    }
}

impl Kind for Blend {
    fn value(&self, point: DVec3) -> f64 {
        self.given_first(point, self.parts[0].value(point))
    }

    fn values(&self, points: &[DVec3]) -> Vec<f64> {
        self.parts[0]
            .values(points)
            .into_iter()
            .zip(points)
            .map(|(own, &point)| self.given_first(point, own))
            .collect()
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        let first = self.parts[0].range(within)?;
        let second = self.parts[1].range(within)?;
        Some(first.with(second, |a, b| self.combined(a, b))?.loosened())
    }

    fn parts(&self) -> &[Field] {
        &self.parts
    }

    fn narrowed(&self, within: &Bounds, band: f64) -> Option<Field> {
        let band = self.band_of_parts(band);
        let parts = self.parts.each_ref().map(|part| part.narrowed(within, band));
        let signs = self.signs();
        let [Some(a), Some(b)] = [0, 1].map(|index| Some(parts[index].range(within)? * signs[index])) else {
            return Some(self.of(parts));
        };
        let is_idle = |own: Interval, other: Interval| own.low > band.min(other.high + self.blend);
        Some(match () {
            _ if is_idle(b, a) => parts[0].clone(),
            _ if is_idle(a, b) && signs[0] == signs[1] => parts[1].clone(),
            _ => self.of(parts),
        })
    }

    fn estimates(&self, lattice: &Lattice, band: f64) -> Option<Estimates> {
        let second = self.parts[1].estimates(lattice, self.band_of_parts(band))?;
        let mut first = self.parts[0].estimates(lattice, self.band_of_parts(band))?;
        let pairs = first.rows.as_flattened_mut().iter_mut().zip(second.rows.as_flattened());
        if self.blend == 0.0 {
            // This case is plain enough for vector instructions.
            let [a, b] = self.signs().map(|sign| sign as f32);
            pairs.for_each(|(own, other)| *own = a * (a * *own).min(b * other));
        } else {
            pairs.for_each(|(own, other)| *own = self.combined(f64::from(*own), f64::from(*other)) as f32);
        }
        Estimates { error: first.error.max(second.error), reach: first.reach.max(second.reach), ..first }
            .rounded_again(self.blend)
    }
}

/// A field under a transform.
pub struct Moved {
    pub part: [Field; 1],
    /// From the world to the field's own space.
    pub back: DAffine3,
    /// Multiplies its values, so that a scaled distance is still about a distance.
    pub scale: f64,
}

impl Moved {
    fn in_own_space(&self, bounds: &Bounds) -> Bounds {
        let own = bounds.transformed(&self.back);
        own.grown(1e-14 * own.reach().max(self.back.translation.length()))
    }
}

impl Kind for Moved {
    fn value(&self, point: DVec3) -> f64 {
        self.scale * self.part[0].value(self.back.transform_point3(point))
    }

    fn surface(&self, place: DVec2) -> Option<f64> {
        let DMat3 { x_axis, y_axis, z_axis } = self.back.matrix3;
        if y_axis != DVec3::Y || x_axis.y != 0.0 || z_axis.y != 0.0 || self.scale != 1.0 {
            return None;
        }
        Some(self.part[0].kind.surface(Plane::Plan.moved(place, &self.back))? - self.back.translation.y)
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        Some(self.part[0].range(&self.in_own_space(within))? * self.scale)
    }

    fn narrowed(&self, within: &Bounds, band: f64) -> Option<Field> {
        let part = self.part[0].kind.narrowed(&self.in_own_space(within), band / self.scale.abs())?;
        Some(Field::derived(("moved", self.back, self.scale), Self { part: [part], ..*self }))
    }

    fn estimates(&self, lattice: &Lattice, band: f64) -> Option<Estimates> {
        let DAffine3 { matrix3, translation } = self.back;
        let stretch = Some(matrix3.diagonal()).filter(|stretch| matrix3 == DMat3::from_diagonal(*stretch))?;
        let own = Lattice(
            [0, 1, 2].map(|axis| lattice.0[axis].map(|along| stretch[axis] * along + translation[axis])),
        );
        self.part[0]
            .estimates(&own, band / self.scale.abs())?
            .mapped(self.scale.abs(), 0.0, |_, value| self.scale as f32 * value)
    }

    fn parts(&self) -> &[Field] {
        &self.part
    }

    fn fault(&self, point: DVec3) -> Option<String> {
        self.part[0].kind.fault(self.back.transform_point3(point))
    }

    fn extent(&self) -> Bounds {
        self.part[0].kind.extent().transformed(&self.back.inverse())
    }

    fn ignores_y(&self) -> bool {
        self.part[0].kind.ignores_y() && self.back.y_axis.x == 0.0 && self.back.y_axis.z == 0.0
    }
}

/// A body grown by a distance; or with `hollow`, only what lies within that distance inside its surface.
pub struct Thickened {
    pub part: [Field; 1],
    pub distance: f64,
    pub hollow: bool,
}

impl Kind for Thickened {
    fn value(&self, point: DVec3) -> f64 {
        let value = self.part[0].value(point);
        let half = self.distance / 2.0;
        if self.hollow { (value + half).abs() - half } else { value - self.distance }
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        let range = self.part[0].range(within)?;
        let half = Interval::from(self.distance / 2.0);
        Some(if self.hollow { (range + half).abs() - half } else { range - self.distance.into() })
    }

    fn parts(&self) -> &[Field] {
        &self.part
    }

    fn narrowed(&self, within: &Bounds, band: f64) -> Option<Field> {
        let part = self.part[0].kind.narrowed(within, band + self.distance.abs())?;
        Some(Field::derived(("thickened", self.distance, self.hollow), Self { part: [part], ..*self }))
    }

    fn estimates(&self, lattice: &Lattice, band: f64) -> Option<Estimates> {
        let half = self.distance as f32 / 2.0;
        let thickened =
            |_, value: f32| if self.hollow { (value + half).abs() - half } else { value - 2.0 * half };
        self.part[0].estimates(lattice, band + self.distance.abs())?.mapped(
            1.0,
            self.distance.abs(),
            thickened,
        )
    }

    fn extent(&self) -> Bounds {
        self.part[0].kind.extent().grown(self.distance.max(0.0))
    }
}

impl Field {
    pub fn constant(value: f64) -> Self {
        Self { key: Digest::of(&("constant", value)), ..Self::unkeyed(Constant(value)) }
    }

    /// The same field in the coordinates of a rigid frame.
    pub fn seen_from(&self, frame: &DAffine3) -> Result<Self, OverLimit> {
        // A constant keeps its key, so that it does not tell equal houses apart.
        if self.kind.is_constant() {
            return Ok(self.clone());
        }
        Self::new(
            Digest::of(&("seen from", self, frame)),
            Moved { part: [self.clone()], back: *frame, scale: 1.0 },
        )
    }

    /// A body that shows the field, and bounds that take in its features. A height is shown as its ground.
    pub fn shown(&self) -> (Self, Bounds) {
        let extent = self.kind.extent();
        let bounds = if extent.is_empty() {
            Bounds::of([DVec3::ZERO]).grown(20.0)
        } else {
            extent.grown(extent.size().max_element() / 16.0)
        };
        let ground = || Self { key: Digest::of(&("shown", self)), ..Self::unkeyed(Ground([self.clone()])) };
        match self.range(&bounds).filter(|_| self.kind.ignores_y()) {
            Some(heights) => {
                let heights = heights.widened(bounds.size().x / 32.0);
                (ground(), bounds.between_heights(heights.low, heights.high))
            }
            None => (self.clone(), bounds),
        }
    }
}
