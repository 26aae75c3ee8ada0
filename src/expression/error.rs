//! Why an expression cannot be read or run.

use crate::base::limits::OverLimit;
use crate::base::words::Unknown;
use crate::shape::Scalar;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ExpressionError {
    #[error("expected {expected} at character {column}, found {found}")]
    Syntax { expected: &'static str, column: usize, found: String },
    #[error("`{0}` takes {1}")]
    Arguments(&'static str, &'static str),
    #[error("division by zero")]
    DivisionByZero,
    #[error("{0} is not a finite number")]
    NotFinite(String),
    #[error("expected a number, found the text {0}")]
    NotANumber(String),
    #[error(transparent)]
    Unknown(#[from] Unknown),
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
}

impl Scalar {
    pub fn number(&self) -> Result<f64, ExpressionError> {
        self.as_number().ok_or_else(|| ExpressionError::NotANumber(self.quoted()))
    }
}
