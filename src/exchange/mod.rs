//! Files from and for other programs, in one folder for each kind of content and one module for each format.
//!
//! [`import`] reads meshes, drawings and heightmaps. [`export`] writes meshes (and tells how to add a format),
//! [`drawing`] sections, and [`quantities`] schedules.

pub mod drawing;
mod export;
pub mod import;
pub mod quantities;
mod units;
mod xml;

pub use export::{ExportError, Format, Grouping, Options, export_meshes};
pub use units::{Unit, Up};
