//! The document being edited. Nothing here knows of egui; every panel is a view of it.
//!
//! `state` holds `Session`: the history, the selection, the group being looked at and the latest evaluation.
//! An edit goes through `Session::edit`, which records it for undo and asks for an evaluation if the model may
//! have changed. `Session::file` is the whole document, and `Session::graph` the part that is on the canvas.
//! The edits themselves are functions in `editor::edits` and `editor::building`.
//!
//! | Files | Job |
//! |---|---|
//! | `queries` | What the nodes on the canvas are, and what their wires carry |
//! | `build` | How far the evaluation has come |
//! | `storage`, `disk`, `paths` | The document's file; opening and saving it, with its relative paths kept true |
//! | `libraries` | The groups that can be added |
//! | `picked`, `widening` | The items that have been pointed at |

mod build;
pub mod disk;
mod libraries;
mod paths;
mod picked;
mod queries;
mod state;
mod storage;
mod widening;

pub use disk::OpenError;
pub use libraries::is_same_template;
pub use picked::{Awaited, Hosts, Picked, Target};
pub use state::{Notice, Positions, Session};
pub use widening::Widening;
