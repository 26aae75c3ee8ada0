//! The column on the right, which is about the selection. Its title and its first field are always in the same place.
//!
//! `column` orders the sections under the `title`. What is picked in the view shows its `sizes` and the rest of `picked`.
//! A `node` shows its inputs, its `wires`, its `exceptions` and its `results`. Either is followed by the `problems`.
//! `briefs` has the tables for a mix and a programme.

mod briefs;
mod column;
mod exceptions;
mod node;
mod picked;
mod problems;
mod results;
mod sizes;
mod title;
mod wires;

pub use column::show;
pub use problems::folded as folded_problems;
