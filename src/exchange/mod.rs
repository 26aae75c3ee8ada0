//! Files from and for other programs, in one folder for each kind of content and one module for each format.
//!
//! [`import`] reads meshes, drawings and heightmaps. [`export`] writes meshes (and tells how to add a format),
//! [`drawing`] plans, sections and elevations, and [`quantities`] schedules. Those two and IFC
//! read the outputs through a [`takeoff`].

pub mod drawing;
mod export;
pub mod import;
mod map_position;
pub mod quantities;
pub mod takeoff;
mod units;
mod xml;

pub use export::{ExportError, Format, Grouping, Options, Provenance, export_model};
pub use map_position::MapPosition;
pub use units::{Unit, Up};
