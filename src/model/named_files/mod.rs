//! The files that a graph names, which nothing may be written over.
//!
//! An evaluation reads only the files that its outputs need. So [`search`] also goes through the graph's text, where
//! [`templates`] gives the paths that each file input may come to. A piece of a path that depends on an item is one of
//! the [`wildcards`].

mod search;
mod templates;
mod wildcards;

pub use search::NamedFiles;
