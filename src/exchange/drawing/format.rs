//! The drawing formats that can be written.

use crate::base::files;
use crate::exchange::ExportError;
use std::path::Path;

#[derive(Clone, Copy)]
pub enum DrawingFormat {
    Svg,
    Dxf,
}

impl DrawingFormat {
    /// A format that is missing here can never be chosen.
    pub const ALL: [Self; 2] = [Self::Svg, Self::Dxf];

    /// The format that a file's ending names.
    pub fn of(path: &Path) -> Result<Self, ExportError> {
        let format = Self::ALL.into_iter().find(|format| files::has_ending(path, format.ending()));
        format.ok_or_else(|| ExportError::UnknownDrawing(path.to_owned(), Self::ALL.map(Self::ending).into()))
    }

    pub fn ending(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Dxf => "dxf",
        }
    }
}
