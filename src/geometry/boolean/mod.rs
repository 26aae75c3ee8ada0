//! Union, subtraction and intersection that are right on coplanar faces.
//!
//! A boolean of solids has three stages:
//! 1. One of the [`routes`] finds which parts of the operands' faces remain, as directed edges.
//! 2. Where triangles were intersected, [`cleanup`] removes slivers, T-junctions and faces of no thickness.
//! 3. [`assemble`] triangulates the faces, with normals and UVs from the [`surface`] that each came from.
//!
//! Imported meshes first pass through [`rounding`]. [`section`] and [`repair`](mod@repair) are built on these stages;
//! [`regions`] needs only the planar overlay, and [`extrusion`] only the routes' eye for prisms.
//! [`through`] first deepens the cutters of windows and doors.

mod assemble;
mod cleanup;
pub mod cover;
mod extrusion;
mod operand;
mod operation;
mod regions;
mod repair;
mod rounding;
mod routes;
mod section;
mod surface;
#[cfg(test)]
mod tests;
pub mod through;

pub use extrusion::Extrusion;
pub use operand::{INHERITED_SLOT, Operand, gather};
pub use operation::Operation;
pub use regions::{combine_figures, combine_regions};
pub use repair::repair;
pub use routes::{Combined, Method, Routes, combine, combined};
pub use section::{slice, trim};
