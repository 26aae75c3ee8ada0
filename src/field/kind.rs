//! What each kind of field provides, and the shared handle through which it is used.

use super::error::FieldError;
use super::lattice::{Estimates, Lattice};
use crate::base::digest::{Content, Digest, Digester};
use crate::base::interval::Interval;
use crate::base::limits::{self, OverLimit};
use crate::base::memo::Memoised;
use crate::geometry::Bounds;
use glam::{DVec2, DVec3};
use std::sync::Arc;

pub trait Kind: Send + Sync {
    /// NaN where it has no value.
    fn value(&self, point: DVec3) -> f64;

    /// Just what `value` gives at each point.
    fn values(&self, points: &[DVec3]) -> Vec<f64> {
        points.iter().map(|&point| self.value(point)).collect()
    }

    /// Whether its value is sure to be over a limit, if that is far quicker to tell than the value.
    fn is_above(&self, _point: DVec3, _limit: f64) -> bool {
        false
    }

    /// `None` if nothing can be said.
    fn range(&self, within: &Bounds) -> Option<Interval>;

    /// The height h at a place in plan, if the field is known to be y − h all the way up.
    fn surface(&self, _place: DVec2) -> Option<f64> {
        None
    }

    /// The fields that it is made from.
    fn parts(&self) -> &[Field] {
        &[]
    }

    /// A simpler field, if there is one. Within the box it has just the same values where those are no farther from zero
    /// than `band`, and elsewhere ones that are farther, on the same side. Its key stands for all that it depends on.
    fn narrowed(&self, _within: &Bounds, _band: f64) -> Option<Field> {
        None
    }

    /// `None` unless they cost far less than the values would. As in narrowing, those past `band` need only stay past it.
    fn estimates(&self, _lattice: &Lattice, _band: f64) -> Option<Estimates> {
        None
    }

    /// Why it has no value at a point.
    fn fault(&self, point: DVec3) -> Option<String> {
        self.parts().iter().find_map(|part| part.kind.fault(point))
    }

    /// Where there is something to see.
    fn extent(&self) -> Bounds {
        self.parts().iter().fold(Bounds::EMPTY, |all, part| all.union(part.kind.extent()))
    }

    /// It is the same all the way up, as a height is.
    fn ignores_y(&self) -> bool {
        false
    }

    fn is_constant(&self) -> bool {
        false
    }

    fn bytes(&self) -> usize {
        0
    }
}

#[derive(Clone)]
pub struct Field {
    /// Of how it was made.
    pub(super) key: Digest,
    /// How many fields one value takes; a shared one counts each time.
    pub(super) size: usize,
    pub(super) kind: Arc<dyn Kind>,
}

impl Field {
    pub fn new(key: Digest, kind: impl Kind + 'static) -> Result<Self, OverLimit> {
        let size = 1 + kind.parts().iter().map(|part| part.size).sum::<usize>();
        limits::FIELD_SIZE.check(size)?;
        Ok(Self { key, size, kind: Arc::new(kind) })
    }

    /// One that never enters a memo key.
    pub(super) fn unkeyed(kind: impl Kind + 'static) -> Self {
        Self { key: Digest::default(), size: 1, kind: Arc::new(kind) }
    }

    /// One that narrowing has made. `recipe` stands for all of it but its parts.
    pub(super) fn derived(recipe: impl Content, kind: impl Kind + 'static) -> Self {
        Self { key: Digest::of(&(recipe, kind.parts())), ..Self::unkeyed(kind) }
    }

    /// Whether both are one value in memory.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.kind, &other.kind)
    }

    /// Whether both were made in the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        self.key == other.key
    }

    pub fn estimates(&self, lattice: &Lattice, band: f64) -> Option<Estimates> {
        match self.kind.ignores_y() {
            true => Estimates::of_heights(lattice, |point| self.value(point)),
            false => self.kind.estimates(lattice, band),
        }
    }

    /// Whether it is zero everywhere, as a field is that is not wired.
    pub fn is_unwired(&self) -> bool {
        self.kind.is_constant() && self.value(DVec3::ZERO) == 0.0
    }

    pub fn value(&self, point: DVec3) -> f64 {
        self.kind.value(point)
    }

    pub fn values(&self, points: &[DVec3]) -> Vec<f64> {
        self.kind.values(points)
    }

    /// A finite value, or why there is none.
    pub fn sample(&self, point: DVec3) -> Result<f64, FieldError> {
        match self.kind.value(point) {
            value if value.is_finite() => Ok(value),
            _ => Err(FieldError::NoValue(
                point,
                self.kind.fault(point).unwrap_or_else(|| "it is not a finite number".to_owned()),
            )),
        }
    }

    /// Finite values, or why the first that lacks one does.
    pub fn samples(&self, points: &[DVec3]) -> Result<Vec<f64>, FieldError> {
        let values = self.values(points);
        if let Some(index) = values.iter().position(|value| !value.is_finite()) {
            self.sample(points[index])?;
        }
        Ok(values)
    }

    /// The way in which it rises.
    pub fn rising(&self, probe: Probe) -> Option<DVec3> {
        let [x, y, z] = probe.steps();
        probe.rising([self.value(x), self.value(y), self.value(z)])
    }

    pub fn risings(&self, probes: &[Probe]) -> Vec<Option<DVec3>> {
        let steps: Vec<[DVec3; 3]> = probes.iter().map(Probe::steps).collect();
        let values = self.values(steps.as_flattened());
        probes.iter().zip(values.as_chunks().0).map(|(probe, &values)| probe.rising(values)).collect()
    }

    pub fn range(&self, within: &Bounds) -> Option<Interval> {
        self.kind.range(within)
    }

    /// Whether a box is all inside or all outside, if it is known to be either.
    pub fn fills(&self, within: &Bounds) -> Option<bool> {
        let range = self.range(within)?;
        if range.high < 0.0 {
            Some(true)
        } else if range.low >= 0.0 {
            Some(false)
        } else {
            None
        }
    }

    /// Without the parts that make no difference within a box to the values that are within `band` of zero.
    pub fn narrowed(&self, within: &Bounds, band: f64) -> Self {
        self.kind.narrowed(within, band).unwrap_or_else(|| self.clone())
    }
}

/// A point whose value is known, and a small step along each axis to find the slopes by.
pub struct Probe {
    pub point: DVec3,
    pub value: f64,
    pub step: DVec3,
}

impl Probe {
    #[inline]
    fn steps(&self) -> [DVec3; 3] {
        let along = |axis: DVec3| self.point + axis * self.step;
        [along(DVec3::X), along(DVec3::Y), along(DVec3::Z)]
    }

    #[inline]
    fn rising(&self, at_steps: [f64; 3]) -> Option<DVec3> {
        ((DVec3::from(at_steps) - self.value) / self.step).try_normalize()
    }
}

impl Content for Field {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.key);
    }
}

impl Memoised for Field {
    fn claim_bytes(&self) -> usize {
        size_of_val(&*self.kind) + self.kind.bytes()
    }
}
