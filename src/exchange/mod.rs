//! Files for other programs, one module for each format.

mod glb;
mod obj;
pub mod schedule;
mod stl;

use crate::base::{files, limits};
use crate::geometry::Mesh;
use crate::shape::{Item, Shapes};
use glam::{DAffine3, DMat3, DVec3};
use smol_str::SmolStr;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Glb,
    Obj,
    Stl,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Glb, Self::Obj, Self::Stl];

    pub fn ending(self) -> &'static str {
        match self {
            Self::Glb => "glb",
            Self::Obj => "obj",
            Self::Stl => "stl",
        }
    }

    pub fn of(path: &Path) -> Result<Self, ExportError> {
        let format = Self::ALL.into_iter().find(|format| files::has_ending(path, format.ending()));
        format.ok_or_else(|| ExportError::UnknownFormat(path.to_owned()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Up {
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Unit {
    #[default]
    M,
    Cm,
    Mm,
    Km,
    In,
    Ft,
}

impl Unit {
    fn per_metre(self) -> f64 {
        match self {
            Self::M => 1.0,
            Self::Cm => 100.0,
            Self::Mm => 1000.0,
            Self::Km => 0.001,
            Self::In => 1.0 / 0.0254,
            Self::Ft => 1.0 / 0.3048,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The format's own, if `None`.
    pub up: Option<Up>,
    pub unit: Unit,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("cannot tell the format of {}: end its name in one of .{}", .0.display(), Format::ALL.map(Format::ending).join(", ."))]
    UnknownFormat(PathBuf),
    #[error("there is nothing to export: the outputs hold no faces")]
    Empty,
    #[error(transparent)]
    OverLimit(#[from] limits::OverLimit),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

/// An item that has faces, ready to write.
struct Part<'a> {
    output: &'a str,
    /// Its place in the output, if it is one of several.
    index: Option<usize>,
    item: &'a Item,
    mesh: &'a Mesh,
    /// From the mesh to the file's axes and unit.
    matrix: DAffine3,
}

impl Part<'_> {
    fn name(&self) -> String {
        self.index.map_or_else(|| self.output.to_owned(), |index| format!("{}.{index}", self.output))
    }
}

/// Writes the outputs, replacing the file whole or not at all. Gives the number of items that have no faces
/// and were left out.
pub fn export(outputs: &[(SmolStr, Shapes)], path: &Path, options: Options) -> Result<usize, ExportError> {
    let format = Format::of(path)?;
    let axes = match options.up.unwrap_or(if format == Format::Stl { Up::Z } else { Up::Y }) {
        Up::Y => DMat3::IDENTITY,
        Up::Z => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y),
    };
    let into_file = DAffine3::from_mat3(axes * options.unit.per_metre());
    let (mut parts, mut faceless) = (Vec::new(), 0);
    for (output, shapes) in outputs {
        for (index, item) in shapes.iter().enumerate() {
            let index = (shapes.len() > 1).then_some(index);
            match item.geometry.surface() {
                Some(mesh) => {
                    parts.push(Part { output, index, item, mesh, matrix: into_file * item.matrix() })
                }
                None => faceless += 1,
            }
        }
    }
    if parts.is_empty() {
        return Err(ExportError::Empty);
    }
    if format != Format::Glb {
        limits::BAKED_TRIANGLES.check(parts.iter().map(|part| part.mesh.triangles.len()).sum())?;
    }
    let written = match format {
        Format::Glb => files::replace(path, |file| glb::write(&parts, file)),
        Format::Obj => obj::save(&parts, path),
        Format::Stl => files::replace(path, |file| stl::write(&parts, file)),
    };
    written.map(|()| faceless).map_err(|cause| ExportError::Write(path.to_owned(), cause))
}
