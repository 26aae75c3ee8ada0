//! A graph as plain data, and its RON text.
//!
//! The data is the file's own tree of [`value`]s, comments included, so whatever this version does not understand
//! survives a save. [`parse`] and [`print`](mod@print) go between that tree and text, and [`schema`] checks its shape.
//! [`Graph`] gives it meaning, [`edit`] and [`notes`] change it, and [`history`] undoes the changes.
//! [`views`] reads and writes a saved view.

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
mod views;
mod wire;

pub use edit::free_name;
pub use graph::{Check, Graph, KEY, Node, Parameter, RESERVED};
pub use history::History;
pub use notes::Note;
pub use parse::ReadError;
pub use schema::UNITS;
pub use value::{Table, Value};
pub use views::View;
pub use wire::Wire;
