//! Why a take-off fails, and where.

use super::element::Element;
use crate::base::cancel::Cancelled;
use crate::geometry::GeometryError;

#[derive(Debug, thiserror::Error)]
#[error("{subject}: {cause}")]
pub struct TakeoffError {
    /// What could not be worked out, in words by which the user can find it.
    subject: String,
    cause: GeometryError,
}

impl TakeoffError {
    pub fn of(element: &Element, cause: GeometryError) -> Self {
        Self { subject: element.description(), cause }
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
