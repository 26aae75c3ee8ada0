//! The functions of numbers, and the units.

use crate::base::angle::sin_cos;
use std::ops::RangeInclusive;

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub counts: RangeInclusive<usize>,
    /// Its arguments, in words.
    pub takes: &'static str,
    pub apply: fn(&[f64]) -> f64,
    pub trend: Trend,
}

/// How a function's value goes with its arguments, which is what bounds it.
#[derive(Clone, Copy, Debug)]
pub enum Trend {
    /// It only rises with all of them, or only falls.
    Monotonic,
    /// It rises with their sizes.
    Magnitude,
    /// A cosine that is highest at this angle.
    Wave {
        crest: f64,
    },
    Tangent,
    /// The direction of a point.
    Bearing,
    Mix,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

const fn unary(name: &'static str, apply: fn(&[f64]) -> f64) -> Function {
    Function { name, counts: 1..=1, takes: "one number", apply, trend: Trend::Monotonic }
}

const fn many(name: &'static str, apply: fn(&[f64]) -> f64) -> Function {
    Function { name, counts: 1..=usize::MAX, takes: "one or more numbers", apply, trend: Trend::Monotonic }
}

pub static FUNCTIONS: &[Function] = &[
    many("min", |x| x.iter().copied().fold(f64::INFINITY, f64::min)),
    many("max", |x| x.iter().copied().fold(f64::NEG_INFINITY, f64::max)),
    Function { trend: Trend::Magnitude, ..many("hypot", |x| x.iter().map(|x| x * x).sum::<f64>().sqrt()) },
    Function { trend: Trend::Magnitude, ..unary("abs", |x| x[0].abs()) },
    unary("sign", |x| f64::from(i8::from(x[0] > 0.0) - i8::from(x[0] < 0.0))),
    unary("floor", |x| x[0].floor()),
    unary("ceil", |x| x[0].ceil()),
    unary("round", |x| x[0].round()),
    unary("sqrt", |x| x[0].sqrt()),
    unary("exp", |x| x[0].exp()),
    unary("ln", |x| x[0].ln()),
    Function { trend: Trend::Wave { crest: 90.0 }, ..unary("sin", |x| sin_cos(x[0]).0) },
    Function { trend: Trend::Wave { crest: 0.0 }, ..unary("cos", |x| sin_cos(x[0]).1) },
    Function { trend: Trend::Tangent, ..unary("tan", |x| sin_cos(x[0]).0 / sin_cos(x[0]).1) },
    unary("asin", |x| x[0].asin().to_degrees()),
    unary("acos", |x| x[0].acos().to_degrees()),
    unary("atan", |x| x[0].atan().to_degrees()),
    Function {
        name: "atan2",
        counts: 2..=2,
        takes: "y and x",
        apply: |x| x[0].atan2(x[1]).to_degrees(),
        trend: Trend::Bearing,
    },
    Function {
        name: "clamp",
        counts: 3..=3,
        takes: "a value, a low and a high",
        apply: |x| x[0].max(x[1]).min(x[2]),
        trend: Trend::Monotonic,
    },
    Function {
        name: "mix",
        counts: 3..=3,
        takes: "two values and a share",
        apply: |x| x[0] * (1.0 - x[2]) + x[1] * x[2],
        trend: Trend::Mix,
    },
];

/// Each unit in metres, as a fraction, so that `90cm` is exactly what `0.9` is.
pub const UNITS: [(&str, f64, f64); 6] = [
    ("mm", 1.0, 1000.0),
    ("cm", 1.0, 100.0),
    ("m", 1.0, 1.0),
    ("km", 1000.0, 1.0),
    ("in", 254.0, 10_000.0),
    ("ft", 3048.0, 10_000.0),
];

pub fn function_names() -> impl Iterator<Item = &'static str> {
    ["if", "choose", "random", "nonzero", "tag", "contains", "starts_with"]
        .into_iter()
        .chain(FUNCTIONS.iter().map(|function| function.name))
}
