//! From a graph to a plan. A fault here belongs to one node, and spoils no other.
//!
//! The [`compiler`] compiles each [`node`] that has been edited and each [`group`] that is called, some from a
//! [`library`]. If the wiring has changed it then [`link`]s them, and gives each its [`lineage`].

mod compiler;
mod group;
mod library;
mod lineage;
mod link;
mod node;

pub use compiler::{Compiler, Program, documented};
pub use group::input_spec;
pub use library::{Library, bundled};
