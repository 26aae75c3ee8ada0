//! Reading other programs' files. Nothing here opens a file or reaches the network: readers are handed bytes.

mod drawing;
mod dxf;
mod geojson;
mod gltf;
mod heightmap;
mod joining;
mod obj;
mod ply;
mod shells;
mod soup;
mod stl;
mod svg;

pub use drawing::{DrawingUnit, OutlineOptions, read_outlines};
pub use heightmap::{Encoding, read_heightmap};
pub use soup::{MeshOptions, companions, read_mesh};

use crate::base::limits::OverLimit;
use crate::base::words::{counted, shortened};
use crate::shape::Item;
use indexmap::IndexMap;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ImportError {
    #[error("its name must end in one of .{}", .0.join(", ."))]
    UnknownEnding(&'static [&'static str]),
    #[error("it is not {0}, or it is cut off or damaged: {1}")]
    Malformed(&'static str, String),
    #[error("line {0} has a number with a comma; if that is a decimal comma, set `decimal_comma`")]
    DecimalComma(usize),
    /// It may be sound, but cannot be read as it is asked for.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
}

type Result<T> = std::result::Result<T, ImportError>;

#[derive(Default)]
pub struct Imported {
    pub items: Vec<Item>,
    pub warnings: Vec<String>,
    /// The east and north, in the file's own coordinates, that now lie at the origin.
    pub origin: [f64; 2],
}

/// Counts of what a reader has left out, by what it is.
#[derive(Default)]
struct Skipped(IndexMap<String, usize>);

impl Skipped {
    fn add(&mut self, noun: &str, count: usize) {
        if count > 0 {
            *self.0.entry(noun.to_owned()).or_default() += count;
        }
    }

    fn warning(&self) -> Option<String> {
        let counts: Vec<String> = self.0.iter().map(|(noun, count)| counted(*count, noun)).collect();
        (!counts.is_empty()).then(|| format!("left out {}", counts.join(", ")))
    }
}

/// Wraps a reader's own error.
fn malformed<E: ToString>(format: &'static str) -> impl Fn(E) -> ImportError {
    move |cause| ImportError::Malformed(format, shortened(&cause.to_string().replace('\n', " ")))
}

/// Runs a crate's reader that may panic on a damaged file.
fn guarded<T>(format: &'static str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    crate::base::guard::guarded(read)
        .unwrap_or_else(|_| Err(malformed(format)("its parts do not fit together")))
}

/// A line of numbers with any decimal commas as points, if they are allowed.
fn with_points(line: &str, number: usize, decimal_comma: bool) -> Result<std::borrow::Cow<'_, str>> {
    match line.contains(',') {
        false => Ok(line.into()),
        true if decimal_comma => Ok(line.replace(',', ".").into()),
        true => Err(ImportError::DecimalComma(number)),
    }
}
