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
    pub fn shapes(&self) -> Option<&Shapes> {
        if let Self::Shapes(shapes) = self { Some(shapes) } else { None }
    }

    pub fn into_shapes(self) -> Option<Shapes> {
        if let Self::Shapes(shapes) = self { Some(shapes) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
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
