//! Writing meshes. [`save`] turns the outputs into a list of [`objects`], by the [`options`] that it is given, and hands
//! them as [`part`]s to the module of the chosen [`format`](mod@format). An asset's meshes are [`joining`]s of its items,
//! with the [`names`] that a [`game_engine`] knows, and a [`kit`] gives each asset a file, through [`writers`].
//! [`precision`] serves the formats that hold `f32`, and
//! [`manifold`] those that allow only two triangles on an edge. [`textured`] gives items their UVs first, and a [`palette`]
//! names their materials and has [`baking`] turn them into pictures. [`ifc`] and [`geojson`] are handed the outputs themselves.
//!
//! To add a format:
//! 1. Write its module. [`stl`] is the shortest, and [`glb`] shows how copies share a mesh.
//! 2. Add it to [`Format`] and to [`Format::ALL`]. The compiler then asks for its ending, axis and writer.
//! 3. Name it in the help of `corbel export` and in `docs/formats.md`; a test looks for it in both.
//! 4. Read it back in `tests/suite/exports.rs`, and with another program in `scripts/outside_readers.py`.

mod baking;
mod error;
mod format;
mod game_engine;
mod geojson;
mod glb;
mod ifc;
mod joining;
mod kit;
mod manifold;
mod mtl;
mod names;
mod obj;
mod objects;
mod options;
mod palette;
mod part;
mod ply;
mod precision;
mod save;
mod stl;
mod textured;
mod three_mf;
mod writers;

pub use error::ExportError;
pub use format::Format;
pub use game_engine::GameEngine;
pub use kit::{PLACEHOLDER, is_kit, main_file};
pub use options::{Exported, Grouping, Options, Provenance};
pub use save::export_model;
