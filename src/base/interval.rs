//! Bounds on a number.

use std::ops::{Add, Mul, Neg, Sub};

/// Rounding keeps order, so the arithmetic here bounds what the same arithmetic on floats gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl From<f64> for Interval {
    fn from(value: f64) -> Self {
        Self { low: value, high: value }
    }
}

impl Interval {
    pub fn between(a: f64, b: f64) -> Self {
        Self { low: a.min(b), high: a.max(b) }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn widened(self, by: f64) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    /// With room for the last digits of a function that is not rounded exactly.
    pub fn loosened(self) -> Self {
        self.widened(1e-12 * self.abs().high)
    }

    pub fn finite(self) -> Option<Self> {
        (self.low.is_finite() && self.high.is_finite()).then_some(self)
    }

    /// Through a function that only rises or only falls.
    pub fn through(self, function: impl Fn(f64) -> f64) -> Option<Self> {
        let a = function(self.low);
        let b = function(self.high);
        (a.is_finite() && b.is_finite()).then(|| Self::between(a, b))
    }

    /// Through a function of two numbers that only rises or only falls with each.
    pub fn with(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Option<Self> {
        Some(self.through(|a| function(a, other.low))?.hull(self.through(|a| function(a, other.high))?))
    }

    pub fn abs(self) -> Self {
        Self { low: self.low.max(-self.high).max(0.0), high: self.high.max(-self.low) }
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }
}

impl Sub for Interval {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { low: self.low - other.high, high: self.high - other.low }
    }
}

impl Mul<f64> for Interval {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::between(self.low * factor, self.high * factor)
    }
}
