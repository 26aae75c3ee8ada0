//! The model's buildings, storeys and elements, and then the graph's outputs. Each can be hidden.
//!
//! `pane` lists the open branches, `line` draws one, `outputs` is what can be done with an output, and `storeys`
//! chooses the floor that the view looks into.

mod line;
mod outputs;
mod pane;
mod storeys;

pub use pane::Outliner;
