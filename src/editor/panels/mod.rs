//! What the window shows. `arrangement` says where each panel goes.
//!
//! | Place | Files |
//! |---|---|
//! | The 3D view | `view_pane`, with its `toolbar`, `sun` and `views`, the `next_steps` and the `welcome` page |
//! | The node graph | `graph_pane`, with the palette and a node's menu |
//! | The right-hand column | `side`, which orders `parameters`, `picked`, `inspector` with its `swatches` and `exceptions`, `problems`, `outputs` and `checks` |
//! | The bottom line | `status` |
//! | Floating windows | `changes`, `drawings` with its `sheet`, `items`, `options`, `schedule`, `shortcuts` |
//!
//! To add a panel, write a file with a `show` function and call it from `arrangement` or `side`; `problems` is a
//! short one to copy. It edits through the session, or gives back a command to be run at the end of the frame.
//! A floating window also needs a `shows_` flag in the `Workspace`, and a command that switches it.

mod arrangement;
mod changes;
mod checks;
mod drawings;
mod exceptions;
mod graph_pane;
mod inspector;
mod items;
mod next_steps;
mod options;
mod outputs;
mod parameters;
mod picked;
mod problems;
mod schedule;
mod sheet;
mod shortcuts;
mod side;
mod status;
mod sun;
mod swatches;
mod toolbar;
mod view_pane;
mod views;
mod welcome;

pub use arrangement::Panels;
