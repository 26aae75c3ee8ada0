//! From a graph to a plan. A fault here belongs to one node, and spoils no other.
//!
//! The [`compiler`] compiles each [`node`] that has been edited and each [`group`] that is called, some from a
//! [`library`]. If the wiring has changed it then [`link`]s them, and gives each its [`lineage`].
//! A node may have [`exceptions`], and a group a [`role`].

mod compiler;
mod exceptions;
mod group;
mod library;
mod lineage;
mod link;
mod node;
mod role;

pub use compiler::{Compiler, Program, callable, documented};
pub use group::input_spec;
pub use library::{Library, bundled};
