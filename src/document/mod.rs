//! A graph as plain data, and its RON text.
//!
//! The data is the file's own tree of [`value`]s, comments included, so whatever this version does not understand
//! survives a save. [`parse`] and [`print`](mod@print) go between that tree and text, and [`schema`] checks its shape.
//! [`Graph`] gives it meaning, [`edit`] and [`notes`] change it, and [`history`] undoes the changes.
//! [`exceptions`], [`views`] and [`origin`] read and write those fields. [`read`] opens a file, which [`format_1`] rewrites if it is of that format.

mod edit;
mod exceptions;
mod format_1;
mod graph;
mod history;
mod key;
mod notes;
mod origin;
mod parse;
mod print;
mod read;
mod schema;
#[cfg(test)]
mod tests;
mod value;
mod views;
mod wire;

pub use edit::free_name;
pub use exceptions::{EXCEPT, Exception, OMIT, WHERE};
pub use graph::{BUNDLED, Check, Graph, KEY, Node, Parameter, RESERVED};
pub use history::History;
pub use key::KeyPart;
pub use notes::Note;
pub use parse::ReadError;
pub use schema::UNITS;
pub use value::{Table, Value};
pub use views::View;
pub use wire::Wire;
