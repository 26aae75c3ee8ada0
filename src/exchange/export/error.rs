//! Why a mesh file or a building model cannot be written.

use crate::base::limits;
use crate::geometry::GeometryError;
use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("cannot tell the format of {}: end its name in one of .{}", .0.display(), .1.join(", ."))]
    UnknownFormat(PathBuf, Vec<&'static str>),
    #[error("there is nothing to export: the outputs hold no faces")]
    Empty,
    #[error("cannot measure the elements: {0}")]
    Unmeasured(GeometryError),
    #[error("3MF has no kilometres; choose another unit")]
    KilometresIn3mf,
    #[error(transparent)]
    OverLimit(#[from] limits::OverLimit),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}
