//! What wires carry.

use crate::base::digest::{Content, Digester};
use crate::field::Field;
use crate::shape::Shapes;
use smol_str::SmolStr;
use std::fmt;

#[derive(Clone)]
pub enum Flow {
    Shapes(Shapes),
    Field(Field),
    Number(f64),
}

impl Flow {
    /// What a wire carries from a number that has been left empty. No expression can give it otherwise.
    pub const EMPTY_NUMBER: f64 = f64::NAN;

    pub fn shapes(&self) -> Option<&Shapes> {
        if let Self::Shapes(shapes) = self { Some(shapes) } else { None }
    }

    pub fn into_shapes(self) -> Option<Shapes> {
        if let Self::Shapes(shapes) = self { Some(shapes) } else { None }
    }

    /// `None` also if it has been left empty.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) if !number.is_nan() => Some(*number),
            _ => None,
        }
    }
}

impl Content for Flow {
    fn feed(&self, digester: &mut Digester) {
        match self {
            Self::Shapes(shapes) => shapes.feed(digester),
            Self::Field(field) => field.feed(digester),
            Self::Number(number) => number.feed(digester),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortType {
    Shapes,
    Field,
    Number,
}

impl PortType {
    /// A number will do for a field: it is the same everywhere.
    pub fn accepts(self, carried: Self) -> bool {
        self == carried || (self, carried) == (Self::Field, Self::Number)
    }
}

impl fmt::Display for PortType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// One of the sockets that a node gives its results by.
#[derive(Clone, Debug)]
pub struct Output {
    pub name: SmolStr,
    pub help: SmolStr,
    pub carries: PortType,
}

/// The place of an output among a node's. A kind names it by a variant of the enum that its `node!` block declares.
#[derive(Clone, Copy, PartialEq)]
pub struct OutputId(pub usize);

impl OutputId {
    pub const FIRST: Self = Self(0);
}
