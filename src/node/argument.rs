//! Inputs once the engine has worked them out, and their passage into a node's typed variables.

use super::Flow;
use crate::base::digest::{Content, Digest, Digester};
use crate::expression::Formula;
use crate::field::Field;
use crate::shape::{Colour, Item, Keyed, Scalar, Shapes};
use glam::{DMat4, DVec2, DVec3};
use smol_str::SmolStr;
use std::{path::Path, sync::Arc};

pub type PointLists = Arc<Keyed<Vec<Vec<DVec3>>>>;

#[derive(Clone)]
pub enum Argument {
    Scalar(Scalar),
    Vector(DVec3),
    Matrix(Arc<DMat4>),
    Points(PointLists),
    Colour(Colour),
    File(Arc<Path>),
    Field(Field),
    Formula(Arc<Formula>),
    Shapes(Shapes),
    /// A value for each item of a list.
    Column(Arc<Keyed<Vec<Scalar>>>),
}

impl Argument {
    pub fn points(rings: Vec<Vec<DVec3>>) -> Self {
        Self::Points(Keyed::new(Digest::of(&rings), rings))
    }

    /// `None` unless it is what a Shapes or Field wire carries.
    pub fn into_flow(self) -> Option<Flow> {
        match self {
            Self::Shapes(shapes) => Some(Flow::Shapes(shapes)),
            Self::Field(field) => Some(Flow::Field(field)),
            _ => None,
        }
    }

    /// As its [`Content`], but lists and the paths of files count too.
    pub fn feed_whole(&self, digester: &mut Digester) {
        match self {
            Self::Shapes(shapes) => shapes.feed(digester),
            Self::Column(values) => values.key.feed(digester),
            Self::File(path) => path.as_os_str().as_encoded_bytes().feed(digester),
            _ => self.feed(digester),
        }
    }
}

/// Lists and files are left out: a node keys on just what it uses of them.
impl Content for Argument {
    fn feed(&self, digester: &mut Digester) {
        match self {
            Self::Scalar(scalar) => scalar.feed(digester),
            Self::Vector(vector) => vector.feed(digester),
            Self::Matrix(matrix) => matrix.to_cols_array().feed(digester),
            Self::Points(lists) => lists.key.feed(digester),
            Self::Colour(colour) => colour.0.feed(digester),
            Self::Formula(formula) => formula.key.feed(digester),
            Self::Field(field) => field.feed(digester),
            Self::Shapes(_) | Self::Column(_) | Self::File(_) => {}
        }
    }
}

pub trait FromArgument<'a>: Sized {
    /// `None` if a declaration's variable does not suit its input. `item` is the one being worked on.
    fn from_argument(argument: &'a Argument, item: &'a Item) -> Option<Self>;
}

macro_rules! conversions {
    ($($type:ty: $pattern:pat => $value:expr;)*) => {$(
        impl<'a> FromArgument<'a> for $type {
            fn from_argument(argument: &'a Argument, _: &'a Item) -> Option<Self> {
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
    &'a Formula: Argument::Formula(formula) => formula;
    &'a Field: Argument::Field(field) => field;
    &'a Path: Argument::File(path) => path;
    Colour: Argument::Colour(colour) => *colour;
    &'a [Scalar]: Argument::Column(values) => values;
    &'a Shapes: Argument::Shapes(shapes) => shapes;
}

impl<'a> FromArgument<'a> for &'a Item {
    fn from_argument(argument: &'a Argument, item: &'a Item) -> Option<Self> {
        matches!(argument, Argument::Shapes(_)).then_some(item)
    }
}

/// Points as (u, v).
pub fn flat(points: &[DVec3]) -> Vec<DVec2> {
    points.iter().map(|point| point.truncate()).collect()
}

/// For an input that the node's function does not look at.
impl FromArgument<'_> for () {
    fn from_argument(_: &Argument, _: &Item) -> Option<Self> {
        Some(())
    }
}

/// For a file that may be left out.
impl<'a> FromArgument<'a> for Option<&'a Path> {
    fn from_argument(argument: &'a Argument, item: &'a Item) -> Option<Self> {
        Some(<&Path>::from_argument(argument, item))
    }
}
