//! The public API, which the command line also uses.

pub mod checks;
mod error;
mod evaluation;
pub mod examples;
mod loaded;
mod measures;
mod setting;

pub use error::Error;
pub(crate) use error::Fault;
pub use evaluation::Evaluation;
pub use loaded::Model;
pub use measures::Measures;
