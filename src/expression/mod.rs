//! Expressions: parsed once into a flat program, then run for each item.
//!
//! [`parse`] makes the [`program`], which [`run`] evaluates and [`bounds`] evaluates over intervals. A [`Formula`] is an
//! expression that a node runs itself, a [`Template`] is text with expressions in it, and a [`Pattern`] divides a length.

mod bounds;
mod error;
mod formula;
mod functions;
mod parse;
mod pattern;
mod program;
mod run;
mod template;
#[cfg(test)]
mod tests;

pub use error::ExpressionError;
pub use formula::Formula;
pub use functions::function_names;
#[cfg(feature = "editor")]
pub use parse::quoted;
pub use pattern::{Pattern, PatternError};
pub use program::{Expression, Name, replace_names};
pub use run::Scope;
pub use template::Template;
