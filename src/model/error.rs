//! The one error that the API gives.

use crate::base::words::Unknown;
use crate::document::ReadError;
use crate::exchange::{ExportError, drawing::DrawingError};
use std::path::PathBuf;
use std::{fmt, io};

/// Whatever went wrong. Its message names the place and the cause, one problem to a line.
#[derive(thiserror::Error)]
#[error(transparent)]
pub struct Error(pub(crate) Box<Fault>);

/// The message, so that `unwrap` and `?` in a test show it.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
    #[error("{}:{}:{}: {}", .0.display(), .1.line, .1.column, .1.cause)]
    Malformed(PathBuf, ReadError),
    #[error("cannot set `{name}`: {cause}")]
    Setting { name: String, cause: String },
    #[error(transparent)]
    Unknown(Unknown),
    /// The graph is faulty, or its checks fail.
    #[error("{}", .0.join("\n"))]
    Faulty(Vec<String>),
    #[error(transparent)]
    Export(ExportError),
    #[error(transparent)]
    Drawing(DrawingError),
    /// It is no error, but has the status of one.
    #[error("the models differ")]
    Differs,
    /// What was asked for cannot be done here.
    #[error("{0}")]
    Unavailable(String),
}

impl Error {
    /// The graph is at fault, and not the way in which it was called for.
    pub(crate) fn is_the_graphs(&self) -> bool {
        matches!(
            *self.0,
            Fault::Faulty(_)
                | Fault::Differs
                | Fault::Export(
                    ExportError::Empty
                        | ExportError::Asset(..)
                        | ExportError::Unmeasured(_)
                        | ExportError::OverLimit(_)
                )
                | Fault::Drawing(
                    DrawingError::NothingCut
                        | DrawingError::NothingSeen
                        | DrawingError::Uncut(..)
                        | DrawingError::Geometry(_)
                )
        )
    }

    /// Whether an edit to the graph's file could mend it.
    pub(crate) fn can_be_edited_away(&self) -> bool {
        self.is_the_graphs() || matches!(*self.0, Fault::Malformed(..))
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self(Box::new(fault))
    }
}
