//! The passage of arguments into a node's typed variables.

use super::{Argument, Call, Input};
use crate::expression::Formula;
use crate::field::Field;
use crate::shape::{Colour, Item, Scalar, Shapes};
use glam::{DMat4, DVec2, DVec3};
use smol_str::SmolStr;
use std::path::Path;

impl<'a> Call<'a> {
    pub fn argument<T: FromArgument<'a>>(self, index: usize) -> T {
        T::from_argument(&self.arguments[index], self).expect("a test runs every declaration")
    }
}

pub trait FromArgument<'a>: Sized {
    /// Notes on an input what having this type implies.
    fn declare(input: Input) -> Input {
        input
    }

    /// `None` if a declaration's variable does not suit its input.
    fn from_argument(argument: &'a Argument, call: Call<'a>) -> Option<Self>;
}

macro_rules! conversions {
    ($($type:ty: $pattern:pat => $value:expr;)*) => {$(
        impl<'a> FromArgument<'a> for $type {
            fn from_argument(argument: &'a Argument, _: Call<'a>) -> Option<Self> {
                if let $pattern = argument { Some($value) } else { None }
            }
        }
    )*};
}

conversions! {
    f64: Argument::Scalar(Scalar::Number(number)) => *number;
    usize: Argument::Scalar(Scalar::Number(number)) => *number as usize;
    bool: Argument::Scalar(Scalar::Number(number)) => *number != 0.0;
    &'a SmolStr: Argument::Scalar(Scalar::Text(text)) => text;
    &'a Scalar: Argument::Scalar(scalar) => scalar;
    DVec3: Argument::Vector(vector) => *vector;
    &'a DMat4: Argument::Matrix(matrix) => matrix;
    &'a [DVec3]: Argument::Points(lists) => lists.first()?;
    &'a [Vec<DVec3>]: Argument::Points(lists) => lists;
    &'a Formula: Argument::Formulas(all) => all.first()?;
    &'a [Formula; 3]: Argument::Formulas(all) => all.first_chunk()?;
    &'a Field: Argument::Field(field) => field;
    &'a Path: Argument::File(path) => path;
    Colour: Argument::Colour(colour) => *colour;
    &'a [Scalar]: Argument::Column(values) => values;
    &'a Shapes: Argument::Shapes(shapes) => shapes;
}

impl<'a> FromArgument<'a> for &'a Item {
    fn from_argument(argument: &'a Argument, call: Call<'a>) -> Option<Self> {
        matches!(argument, Argument::Shapes(_)).then_some(call.item)
    }
}

/// Points as (u, v).
pub fn flat(points: &[DVec3]) -> Vec<DVec2> {
    points.iter().map(|point| point.truncate()).collect()
}

/// For an input that the node's function does not look at.
impl FromArgument<'_> for () {
    fn from_argument(_: &Argument, _: Call) -> Option<Self> {
        Some(())
    }
}

/// For an input that may be left empty.
impl<'a, T: FromArgument<'a>> FromArgument<'a> for Option<T> {
    fn declare(input: Input) -> Input {
        Input { may_be_empty: true, ..T::declare(input) }
    }

    fn from_argument(argument: &'a Argument, call: Call<'a>) -> Option<Self> {
        if let Argument::Empty = argument { Some(None) } else { T::from_argument(argument, call).map(Some) }
    }
}
