//! Why a mesh file or a drawing cannot be written.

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
    #[error("the plane meets no solid")]
    NothingCut,
    #[error("cannot cut the output `{0}`: {1}")]
    Uncut(String, GeometryError),
    #[error("3MF has no kilometres; choose another unit")]
    KilometresIn3mf,
    #[error("cannot tell the format of {}: end its name in .{}", .0.display(), .1.join(" or ."))]
    UnknownDrawing(PathBuf, Vec<&'static str>),
    #[error(transparent)]
    OverLimit(#[from] limits::OverLimit),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}
