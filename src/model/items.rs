//! The items of an output, as a test reads them.

use super::{Error, Evaluation};
use crate::shape::{self, Class, Scalar};
use std::fmt;

/// One thing in an output: a solid, a sheet, a region, a path or a bare frame.
#[derive(Clone)]
pub struct Item(shape::Item);

/// The value of a tag. True is the number 1, and false is 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tag {
    /// As `storey` or `sun_hours` is.
    Number(f64),
    /// As `facing` is. A number that an imported file has in quotes stays text, unless it reads back the same.
    Text(String),
}

impl Evaluation {
    /// The items of one output, in their order. An output that carries a number has none.
    pub fn items(&self, output: &str) -> Result<Vec<Item>, Error> {
        Ok(self.flow(output)?.shapes().iter().flat_map(|shapes| shapes.iter()).map(Item).collect())
    }
}

impl Item {
    /// `None` if it has no such tag.
    pub fn tag(&self, name: &str) -> Option<Tag> {
        self.0.tags.get(name).map(Tag::of)
    }

    /// All its tags, with their names.
    pub fn tags(&self) -> impl Iterator<Item = (String, Tag)> + use<> {
        self.0.tags.iter().map(|(name, value)| (name.into(), Tag::of(value)))
    }

    /// The class of the element that it is a part of, such as `"window"`.
    pub fn class(&self) -> Option<&'static str> {
        self.0.class().map(Class::name)
    }

    /// The origin of its frame.
    pub fn position(&self) -> [f64; 3] {
        self.0.frame.translation.to_array()
    }

    /// In the model's coordinates, counter-clockwise from outside. A path or a bare frame has none.
    pub fn triangles(&self) -> impl Iterator<Item = [[f64; 3]; 3]> {
        let matrix = self.0.matrix();
        let order = if matrix.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        let mesh = self.0.geometry.surface();
        let triangles =
            mesh.into_iter().flat_map(|mesh| (0..mesh.triangles.len()).map(|index| mesh.points(index)));
        triangles.map(move |corners| order.map(|corner| matrix.transform_point3(corners[corner]).to_array()))
    }
}

impl Tag {
    fn of(value: Scalar) -> Self {
        match value {
            Scalar::Number(number) => Self::Number(number),
            Scalar::Text(text) | Scalar::Numeral(text) => Self::Text(text.into()),
        }
    }

    /// `None` for a text.
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at {:?} ({})", self.0.geometry.noun(), self.position(), self.0.tags)
    }
}
