//! The edits that suit any graph. Each is a function that is given the session, and none knows of egui.
//!
//! | Files | Job |
//! |---|---|
//! | `nodes`, `wiring`, `exposing`, `parameters`, `checks`, `materials` | Edits to nodes, wires, parameters, checks and paint |
//! | `adding` | Adding a node so that it shows |
//! | `grouping`, `ungrouping`, `repeating`, `adopting`, `clipboard` | Edits that move nodes between graphs |
//! | `keys`, `names`, `conditions`, `scope` | Keeping identities, the names and texts in expressions, and the calls of groups true |

pub mod adding;
pub mod adopting;
pub mod checks;
pub mod clipboard;
pub mod conditions;
pub mod exposing;
pub mod grouping;
mod keys;
pub mod materials;
pub mod names;
pub mod nodes;
pub mod parameters;
pub mod repeating;
mod scope;
#[cfg(test)]
mod tests;
pub mod ungrouping;
pub mod wiring;
