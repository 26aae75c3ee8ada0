//! The document being edited. Nothing here knows of egui; every panel is a view of it.
//!
//! `state` holds `Session`: the history, the selection, the group being looked at and the latest evaluation.
//! An edit goes through `Session::edit`, which records it for undo and asks for an evaluation if the model may
//! have changed. `Session::file` is the whole document, and `Session::graph` the part that is on the canvas.
//!
//! | Files | Job |
//! |---|---|
//! | `editing`, `wiring`, `exposing`, `parameters`, `checks`, `materials` | Edits to nodes, wires, parameters, checks and paint |
//! | `adding`, `arrival`, `building`, `gables` | Adding a node, wired to its building and on show |
//! | `picking`, `picked`, `widening`, `describing` | Items that are pointed at, and a condition that finds them |
//! | `grouping`, `ungrouping`, `repeating`, `adopting`, `clipboard` | Edits that move nodes between graphs |
//! | `evaluating`, `queries` | Taking in the worker's results, and asking about them |
//! | `names`, `scope`, `paths` | Keeping names in expressions, calls of groups and relative paths true |

mod adding;
mod adopting;
mod arrival;
mod building;
mod checks;
mod clipboard;
mod describing;
mod editing;
mod evaluating;
mod exposing;
mod gables;
mod grouping;
mod keys;
mod materials;
mod names;
mod parameters;
mod paths;
mod picked;
mod picking;
mod queries;
mod repeating;
mod scope;
mod state;
#[cfg(test)]
mod tests;
mod ungrouping;
mod widening;
mod wiring;

pub use arrival::Arrival;
pub use building::{bundled_call, hipped_roof};
pub use describing::PLACE_TAGS;
pub use exposing::can_expose;
pub use materials::{SWATCHES, Swatch};
pub use names::is_usable;
pub use picked::Target;
pub use state::{Notice, OpenError, Positions, Session};
pub use widening::Widening;
pub use wiring::Socket;
