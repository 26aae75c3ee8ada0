//! Drawings and maps. Each format's reader gives [`feature`]s, [`read`] brings those to metres near the origin, and
//! [`items`] makes regions and paths of them.

mod bezier;
mod dxf;
mod feature;
mod geojson;
mod items;
mod joining;
mod options;
mod read;
mod svg;

pub use options::{DrawingUnit, OutlineOptions};
pub use read::read_outlines;
