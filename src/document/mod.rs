//! A graph as plain data, and its RON text.
//!
//! The data is the file's own tree of values, comments included, so whatever this version does not understand
//! survives a save. [`Graph`] gives it meaning.

mod edit;
mod graph;
mod history;
mod notes;
mod parse;
mod print;
mod schema;
#[cfg(test)]
mod tests;
mod value;

pub use graph::{Check, Graph, Node, Parameter, RESERVED, Wire};
pub use parse::ReadError;
pub use value::{Table, Value};
pub use {edit::free_name, history::History, notes::Note};

/// The version of the file format that is written, and the newest that is read.
pub const FORMAT: u32 = 1;
