//! Why a field cannot be sampled or meshed.

use crate::base::cancel::Cancelled;
use crate::base::limits::OverLimit;
use crate::base::words::rounded;
use glam::DVec3;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FieldError {
    #[error("the field has no value at ({}, {}, {}): {}", rounded(.0.x, 4), rounded(.0.y, 4), rounded(.0.z, 4), .1)]
    NoValue(DVec3, String),
    #[error("`min` must be below `max`, but along {0} they are {1} and {2}")]
    NoRoom(char, f64, f64),
    #[error("`cell` is too small: the grid would be {over}. A `cell` of {fitting} would fit")]
    TooFine { over: OverLimit, fitting: f64 },
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub type Result<T> = std::result::Result<T, FieldError>;
