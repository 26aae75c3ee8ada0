//! The public API, which the command line also uses.

mod bodies;
pub mod checks;
mod diff;
mod error;
mod evaluation;
pub mod examples;
mod items;
mod loaded;
mod measures;
mod named_files;
pub(crate) mod setting;
mod variants;
mod variations;

pub use diff::{Changes, Difference};
pub use error::Error;
pub(crate) use error::Fault;
pub use evaluation::Evaluation;
pub use items::{Item, Tag};
pub use loaded::Model;
pub(crate) use loaded::spare_when_saving;
pub use measures::Measures;
pub(crate) use named_files::NamedFiles;
pub use variants::Variant;
pub(crate) use variations::Variations;
