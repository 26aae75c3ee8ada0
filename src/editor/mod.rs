//! The window. Each part uses only those above it:
//!
//! | Part | Job |
//! |---|---|
//! | `background` | Work on another thread, whose panic becomes a message |
//! | `wording` | Names, checks and conditions as the window words them |
//! | `theme`, `widgets` | The design system, and the buttons, fields and rows that are made of it |
//! | `dock` | Which panes are open, and where |
//! | `evaluation` | The worker thread, and what it prepares for the view |
//! | `session` | The document, its history and the selection; no egui |
//! | `edits`, `building` | The edits that suit any graph, and those that know of buildings; no egui |
//! | `files` | Opening, saving, exporting, autosave, watching and preferences |
//! | `canvas`, `viewport` | The node graph and the 3D view |
//! | `workspace` | All of those together, as commands and panels see them |
//! | `commands` | One table of every name, key, menu and effect |
//! | `panels` | What the window shows, and where |
//! | `app`, `launch` | The order of a frame, and opening the window |
//!
//! `commands` and `panels` each say how to add one. `tests` drives the whole window by pointer and keys, and
//! `probes` lets the benchmark time it.

mod app;
mod background;
mod building;
mod canvas;
mod commands;
mod dock;
mod edits;
mod evaluation;
mod files;
mod launch;
mod panels;
#[cfg(feature = "probes")]
pub mod probes;
mod session;
#[cfg(test)]
mod tests;
mod theme;
mod viewport;
mod widgets;
mod wording;
mod workspace;

pub use launch::run;
