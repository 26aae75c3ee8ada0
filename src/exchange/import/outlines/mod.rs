//! Drawings and maps. Each format's reader gives [`feature`]s, [`anchoring`] finds the point that goes to the origin,
//! [`read`] brings them to metres about that by a [`placement`], and [`items`] makes regions and paths of them.

mod anchoring;
mod bezier;
mod dxf;
mod feature;
mod geojson;
mod items;
mod joining;
mod options;
mod osm;
mod placement;
mod properties;
mod read;
mod svg;

pub use options::{Anchor, DrawingUnit, OutlineOptions};
pub use read::read_outlines;
