//! What differs between two models.
//!
//! [`renaming`] pairs the nodes of the two graphs, whatever their names, and [`edits`] lists what then differs in them.
//! [`matching`] pairs items or elements by their [`likeness`], their [`form`] and their [`labels`],
//! [`comparison`] counts them, and [`telling`] words the result.

mod comparison;
mod edits;
mod form;
mod labels;
mod likeness;
mod matching;
mod renaming;
mod telling;

pub use comparison::{Changes, Difference};
