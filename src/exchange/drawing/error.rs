//! Why a drawing cannot be made.

use super::paper::Paper;
use crate::exchange::takeoff::TakeoffError;
use crate::geometry::GeometryError;
use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum DrawingError {
    #[error("cannot tell the format of {}: end its name in .svg, .dxf or .pdf", .0.display())]
    UnknownFormat(PathBuf),
    #[error("a set of drawings is one PDF: end the name of {} in .pdf", .0.display())]
    SetIsNoPdf(PathBuf),
    #[error("the plane meets no solid")]
    NothingCut,
    #[error("there is nothing to draw from there")]
    NothingSeen,
    #[error("cannot cut the output `{0}`: {1}")]
    Uncut(String, GeometryError),
    #[error("cannot draw {0}")]
    Geometry(#[from] TakeoffError),
    #[error("“{title}” does not fit {paper} at 1:{scale}; it fits at 1:{fitting}{}", larger.map(|paper| format!(", or on {paper}")).unwrap_or_default())]
    TooLarge { title: String, paper: Paper, scale: f64, fitting: f64, larger: Option<Paper> },
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

impl From<GeometryError> for DrawingError {
    fn from(cause: GeometryError) -> Self {
        Self::Geometry(cause.into())
    }
}
