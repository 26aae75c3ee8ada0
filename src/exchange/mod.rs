//! Files from and for other programs, one module for each format.

pub mod drawing;
mod glb;
pub mod import;
mod merge;
mod obj;
mod ply;
pub mod schedule;
mod stl;
mod three_mf;

use crate::base::{files, limits, words::counted};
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
    Ply,
    Stl,
    ThreeMf,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Glb, Self::Obj, Self::Ply, Self::Stl, Self::ThreeMf];

    pub fn ending(self) -> &'static str {
        match self {
            Self::Glb => "glb",
            Self::Obj => "obj",
            Self::Ply => "ply",
            Self::Stl => "stl",
            Self::ThreeMf => "3mf",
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

impl Up {
    /// From the world's axes to the file's.
    fn axes(self) -> DMat3 {
        match self {
            Self::Y => DMat3::IDENTITY,
            Self::Z => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y),
        }
    }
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
    pub fn per_metre(self) -> f64 {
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
    /// One mesh for each material, instead of one for each item.
    pub merge: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("cannot tell the format of {}: end its name in one of .{}", .0.display(), Format::ALL.map(Format::ending).join(", ."))]
    UnknownFormat(PathBuf),
    #[error("there is nothing to export: the outputs hold no faces")]
    Empty,
    #[error("the plane meets no solid")]
    NothingCut,
    #[error("3MF has no kilometres; choose another unit")]
    NoSuchUnit,
    #[error("cannot tell the format of {}: end its name in .svg or .dxf", .0.display())]
    UnknownDrawing(PathBuf),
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

/// Writes the outputs, replacing the file whole or not at all. Gives warnings of what the file lacks.
/// No file that it writes beside `path` is one of `sources`.
pub fn export(
    outputs: &[(SmolStr, Shapes)],
    path: &Path,
    options: Options,
    sources: &[PathBuf],
) -> Result<Vec<String>, ExportError> {
    let format = Format::of(path)?;
    let axes = options
        .up
        .unwrap_or(if matches!(format, Format::Stl | Format::ThreeMf) { Up::Z } else { Up::Y })
        .axes();
    if (format, options.unit) == (Format::ThreeMf, Unit::Km) {
        return Err(ExportError::NoSuchUnit);
    }
    let faceless = outputs
        .iter()
        .flat_map(|(_, shapes)| shapes.iter())
        .filter(|item| item.geometry.surface().is_none())
        .count();
    let merged = options.merge.then(|| merge::by_material(outputs)).transpose()?;
    let opened = if options.merge { merge::solids_opened(outputs) } else { 0 };
    let warnings = [
        (faceless > 0)
            .then(|| format!("left out {} with no faces: paths or bare frames", counted(faceless, "item"))),
        (opened > 0).then(|| {
            format!(
                "merging by material took apart {} of several paints, so not every mesh is closed",
                counted(opened, "solid")
            )
        }),
    ];
    let outputs = merged.as_deref().unwrap_or(outputs);
    let into_file = DAffine3::from_mat3(axes * options.unit.per_metre());
    let mut parts = Vec::new();
    for (output, shapes) in outputs {
        for (index, item) in shapes.iter().enumerate() {
            let index = (shapes.len() > 1).then_some(index);
            parts.extend(item.geometry.surface().map(|mesh| Part {
                output,
                index,
                item,
                mesh,
                matrix: into_file * item.matrix(),
            }));
        }
    }
    if parts.is_empty() {
        return Err(ExportError::Empty);
    }
    if !matches!(format, Format::Glb | Format::ThreeMf) {
        limits::BAKED_TRIANGLES.check(parts.iter().map(|part| part.mesh.triangles.len()).sum())?;
    }
    let written = match format {
        Format::Glb => files::replace(path, |file| glb::write(&parts, file)),
        Format::Obj => obj::save(&parts, path, sources),
        Format::Ply => files::replace(path, |file| ply::write(&parts, file)),
        Format::ThreeMf => files::replace(path, |file| three_mf::write(&parts, options.unit, file)),
        Format::Stl => files::replace(path, |file| stl::write(&parts, file)),
    };
    written
        .map(|()| warnings.into_iter().flatten().collect())
        .map_err(|cause| ExportError::Write(path.to_owned(), cause))
}

/// Text for an XML attribute. What XML cannot hold at all is replaced.
fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '&' | '<' | '>' | '"' | '\'' | '\t' | '\n' | '\r' => format!("&#{};", u32::from(letter)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => "\u{fffd}".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(letter).collect()
}
