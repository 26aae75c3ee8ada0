//! What is added to the model's own lines. [`notes`](mod@notes) chooses among [`swings`], [`labels`], [`dimensions`], [`levels`]
//! and [`sections`], and [`border`] has what stands at the foot of the sheet.
//!
//! Sizes are given in millimetres on the page, and `millimetre` is how many of the model's metres one stands for.

mod border;
mod dimensions;
pub mod labels;
mod levels;
mod notes;
mod sections;
pub mod swings;

pub use border::Border;
pub use dimensions::main_direction;
pub use notes::notes;
pub use sections::SectionMark;
