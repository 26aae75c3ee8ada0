//! Files from and for other programs, in one folder for each kind of content and one module for each format.
//!
//! [`import`] reads meshes, drawings and heightmaps. [`export`] writes meshes (and tells how to add a format), with their [`assets`],
//! [`drawing`] plans, sections and elevations, and [`quantities`] schedules. Those two and IFC
//! read the outputs through a [`takeoff`]. A graph's [`location`] and its [`map_position`] tie the model to the earth,
//! by way of [`geodesy`].

mod air;
pub mod assets;
pub mod drawing;
mod export;
mod geodesy;
pub mod import;
mod location;
mod map_position;
mod project;
pub mod quantities;
pub mod takeoff;
mod units;
mod xml;

pub use assets::ExportCache;
pub use export::{
    ExportError, Exported, Format, GameEngine, Grouping, Options, PLACEHOLDER, Provenance, export_model,
    is_kit, main_file,
};
pub use location::{GeoSite, Location, MapOrigin, OPENSTREETMAP};
pub use map_position::MapPosition;
pub use project::Project;
pub use units::{Unit, Up};
