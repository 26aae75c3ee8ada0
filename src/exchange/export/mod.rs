//! Writing meshes. [`save`] turns the outputs into a list of [`part`]s, after [`merge`] if that is asked for, and hands
//! it to the module of the chosen [`format`](mod@format). [`precision`] serves the formats that hold `f32`, and
//! [`manifold`] those that allow only two triangles on an edge. [`textured`] gives items their UVs first, and [`baking`]
//! turns their materials into pictures. [`ifc`] and [`geojson`] are handed the outputs themselves.
//!
//! To add a format:
//! 1. Write its module. [`stl`] is the shortest, and [`glb`] shows how copies share a mesh.
//! 2. Add it to [`Format`] and to [`Format::ALL`]. The compiler then asks for its ending, axis and writer.
//! 3. Name it in the help of `corbel export` and in `docs/formats.md`; a test looks for it in both.
//! 4. Read it back in `tests/suite/exports.rs`, and with another program in `scripts/outside_readers.py`.

mod baking;
mod error;
mod format;
mod geojson;
mod glb;
mod ifc;
mod manifold;
mod merge;
mod mtl;
mod names;
mod obj;
mod part;
mod ply;
mod precision;
mod save;
mod stl;
mod textured;
mod three_mf;

pub use error::ExportError;
pub use format::Format;
pub use save::{Grouping, Options, Provenance, export_model};
