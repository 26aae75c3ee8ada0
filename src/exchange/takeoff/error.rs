//! Why a take-off fails, and where.

use super::element::Element;
use crate::base::cancel::Cancelled;
use crate::base::words::{rounded, shortened};
use crate::geometry::GeometryError;
use crate::shape::Class;

#[derive(Debug, thiserror::Error)]
#[error("{subject}: {cause}")]
pub struct TakeoffError {
    /// What could not be worked out, in words by which the user can find it.
    subject: String,
    cause: GeometryError,
}

impl TakeoffError {
    pub fn of(element: &Element, cause: GeometryError) -> Self {
        let class = element.class.map_or("item", Class::name);
        let [x, y, z] = element.bounds.centre().to_array().map(|along| rounded(along, 2));
        let output = shortened(&element.output);
        Self { subject: format!("the {class} at ({x}, {y}, {z}) in the output `{output}`"), cause }
    }
}

impl From<GeometryError> for TakeoffError {
    fn from(cause: GeometryError) -> Self {
        Self { subject: "the model".to_owned(), cause }
    }
}

impl From<Cancelled> for TakeoffError {
    fn from(cancelled: Cancelled) -> Self {
        GeometryError::from(cancelled).into()
    }
}
