//! Why a mesh file, a building model or a map cannot be written.

use crate::base::limits;
use crate::exchange::takeoff::TakeoffError;
use crate::geometry::GeometryError;
use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("cannot tell the format of {}: end its name in one of .{}", .0.display(), .1.join(", ."))]
    UnknownFormat(PathBuf, Vec<&'static str>),
    #[error("there is nothing to export: the outputs hold no faces")]
    Empty,
    #[error("cannot measure {0}")]
    Unmeasured(TakeoffError),
    #[error("cannot put item {index} of the output `{output}` on the map: {cause}")]
    Unmapped { output: String, index: usize, cause: FeatureError },
    #[error("3MF has no kilometres; choose another unit")]
    KilometresIn3mf,
    #[error("cannot make the asset `{0}`: {1}")]
    Asset(String, GeometryError),
    #[error("{0} needs a name that ends in .glb")]
    OnlyInGlb(&'static str),
    #[error("{0} keeps assets apart, so it cannot also join outputs or merge materials")]
    Regrouped(&'static str),
    #[error("{{asset}} belongs in the name of the file, and not in that of a folder")]
    AssetInFolder,
    #[error(transparent)]
    OverLimit(#[from] limits::OverLimit),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

#[derive(Debug, thiserror::Error)]
pub enum FeatureError {
    #[error("it lies too far from the imported site to have a longitude and a latitude")]
    OffTheMap,
    #[error(transparent)]
    Geometry(#[from] GeometryError),
}
