//! Inputs once the engine has worked them out.

use super::Flow;
use crate::base::digest::{Content, Digest, Digester};
use crate::expression::Formula;
use crate::field::Field;
use crate::shape::{Colour, Keyed, Scalar, Shapes};
use glam::{DMat4, DVec3};

use std::{path::Path, sync::Arc};

pub type PointLists = Arc<Keyed<Vec<Vec<DVec3>>>>;

#[derive(Clone)]
pub enum Argument {
    Empty,
    Scalar(Scalar),
    Vector(DVec3),
    Matrix(Arc<DMat4>),
    Points(PointLists),
    Colour(Colour),
    File(Arc<Path>),
    Field(Field),
    Formulas(Arc<[Formula]>),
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
            Self::Empty => "empty".feed(digester),
            Self::Scalar(scalar) => scalar.feed(digester),
            Self::Vector(vector) => vector.feed(digester),
            Self::Matrix(matrix) => matrix.to_cols_array().feed(digester),
            Self::Points(lists) => lists.key.feed(digester),
            Self::Colour(colour) => colour.0.feed(digester),
            Self::Formulas(all) => all.iter().for_each(|formula| formula.key.feed(digester)),
            Self::Field(field) => field.feed(digester),
            Self::Shapes(_) | Self::Column(_) | Self::File(_) => {}
        }
    }
}
