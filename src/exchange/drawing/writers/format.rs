//! The drawing formats that can be written.

use super::{dxf, pdf, svg};
use crate::base::files;
use crate::exchange::drawing::error::DrawingError;
use crate::exchange::drawing::layer::Drawing;
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum DrawingFormat {
    Pdf,
    Svg,
    Dxf,
}

impl DrawingFormat {
    /// A format that is missing here can never be chosen.
    pub const ALL: [Self; 3] = [Self::Pdf, Self::Svg, Self::Dxf];

    /// The format that a file's ending names.
    pub fn of(path: &Path) -> Result<Self, DrawingError> {
        let format = Self::ALL.into_iter().find(|format| files::has_ending(path, format.ending()));
        format.ok_or_else(|| DrawingError::UnknownFormat(path.to_owned()))
    }

    /// As [`Self::of`], for so many sheets.
    pub fn of_set(path: &Path, sheets: usize) -> Result<Self, DrawingError> {
        match Self::of(path) {
            Ok(Self::Pdf) => Ok(Self::Pdf),
            one if sheets == 1 => one,
            _ => Err(DrawingError::SetIsNoPdf(path.to_owned())),
        }
    }

    pub fn ending(self) -> &'static str {
        match self {
            Self::Pdf => "pdf",
            Self::Svg => "svg",
            Self::Dxf => "dxf",
        }
    }
}

/// Replaces the file whole or not at all. Gives a warning of what it lacks.
pub fn save(drawings: &[&Drawing], path: &Path) -> Result<Option<String>, DrawingError> {
    let mut warning = None;
    let written = match DrawingFormat::of_set(path, drawings.len())? {
        DrawingFormat::Pdf => {
            files::replace(path, |file| pdf::write(drawings, file).map(|own| warning = own))
        }
        DrawingFormat::Svg => files::replace(path, |file| svg::write(drawings[0], file)),
        DrawingFormat::Dxf => files::replace(path, |file| dxf::write(drawings[0], file)),
    };
    written.map_err(|cause| DrawingError::Write(path.to_owned(), cause))?;
    Ok(warning)
}
