//! What is added to the model's own lines.
//!
//! [`notes`](mod@notes) chooses among [`swings`], [`stairs`], [`rooms`], [`marks`], [`dimensions`] in their [`chains`],
//! [`materials`], [`levels`], the [`site`] and [`sections`]. Each is given the [`context`], and [`border`] has what
//! stands at the foot of the sheet. Sizes are given in millimetres on the page.

mod border;
mod chains;
mod context;
mod dimensions;
mod falls;
mod levels;
mod marks;
mod materials;
mod notes;
pub mod rooms;
mod sections;
mod site;
pub mod stairs;
pub mod swings;

pub use border::Border;
pub use dimensions::main_direction;
pub use notes::notes;
pub use sections::SectionMark;
