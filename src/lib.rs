//! Corbel builds solids from node graphs. This library lets a test do what the command line does: open a
//! graph, set its parameters, evaluate it, and measure or export the result. It can also read an output's
//! [items](Evaluation::items), try many [variants](Model::variants), and [compare](Model::diff) two models.
//!
//! ```
//! let mut model = corbel::Model::open("graphs/gatehouse.ron")?;
//! model.set("windows", 4)?;
//! let wall = model.evaluate()?.measure("wall")?;
//! assert!(wall.closed && wall.genus == 4);
//! assert!((wall.volume - 145.92).abs() < 1e-9);
//! # Ok::<(), corbel::Error>(())
//! ```

// What only the editor reads is still compiled without it; the full build finds whatever is truly dead.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

mod base;
mod cli;
mod document;
#[cfg(feature = "editor")]
mod editor;
mod engine;
mod exchange;
mod expression;
mod field;
mod geometry;
mod kinds;
mod model;
mod node;
mod planning;
#[cfg(feature = "editor")]
mod render;
mod shape;
mod study;
mod texture;
mod voxel;

pub use exchange::GameEngine;
pub use model::{Changes, Difference, Error, Evaluation, Item, Measures, Model, Tag, Variant};

/// The `corbel` program itself. It is no part of the API.
#[doc(hidden)]
pub use cli::main;

#[cfg(feature = "probes")]
#[doc(hidden)]
pub use editor::probes;

#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
