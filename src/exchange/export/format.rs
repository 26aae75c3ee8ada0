//! The formats that can be written, and how they differ.

use super::error::ExportError;
use crate::base::files;
use crate::exchange::{Unit, Up};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Glb,
    Obj,
    Ply,
    Stl,
    ThreeMf,
    Ifc,
    GeoJson,
}

impl Format {
    /// A format that is missing here can never be chosen.
    pub const ALL: [Self; 7] =
        [Self::Glb, Self::Obj, Self::Ply, Self::Stl, Self::ThreeMf, Self::Ifc, Self::GeoJson];

    /// The format that a file's ending names.
    pub fn of(path: &Path) -> Result<Self, ExportError> {
        let format = Self::ALL.into_iter().find(|format| files::has_ending(path, format.ending()));
        format.ok_or_else(|| ExportError::UnknownFormat(path.to_owned(), Self::ALL.map(Self::ending).into()))
    }

    pub fn ending(self) -> &'static str {
        match self {
            Self::Glb => "glb",
            Self::Obj => "obj",
            Self::Ply => "ply",
            Self::Stl => "stl",
            Self::ThreeMf => "3mf",
            Self::Ifc => "ifc",
            Self::GeoJson => "geojson",
        }
    }

    /// The axis that the format's readers take to point up.
    pub fn usual_up(self) -> Up {
        match self {
            Self::Glb | Self::Obj | Self::Ply => Up::Y,
            Self::Stl | Self::ThreeMf | Self::Ifc | Self::GeoJson => Up::Z,
        }
    }

    /// Whether it holds plain meshes, and so takes a unit, an axis and a grouping.
    pub fn is_of_meshes(self) -> bool {
        !matches!(self, Self::Ifc | Self::GeoJson)
    }

    /// Whether copies share one mesh in the file. If not, every copy's triangles count towards the limit.
    pub(super) fn has_instances(self) -> bool {
        match self {
            Self::Glb | Self::ThreeMf | Self::Ifc => true,
            Self::Obj | Self::Ply | Self::Stl | Self::GeoJson => false,
        }
    }

    pub(super) fn has_uvs(self) -> bool {
        match self {
            Self::Glb | Self::Obj | Self::Ply => true,
            Self::Stl | Self::ThreeMf | Self::Ifc | Self::GeoJson => false,
        }
    }

    /// A format that names its unit in the file may have no name for one of ours.
    pub(super) fn check_unit(self, unit: Unit) -> Result<(), ExportError> {
        match (self, unit) {
            (Self::ThreeMf, Unit::Km) => Err(ExportError::KilometresIn3mf),
            _ => Ok(()),
        }
    }
}
