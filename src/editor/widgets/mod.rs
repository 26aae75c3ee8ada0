//! The pieces that panels and cards are made of. They know nothing of the session.
//!
//! A widget that edits a value gives the new one when there is one, and keeps none itself. `inputs` picks the
//! field for a node's input; most are an `edit_field`, with `completion` while an expression is typed. `numbers`
//! adds scrubbing, and `focus` opens a field from a command. `layout` has rows and headings, `modal` questions,
//! and `scroll` reads the wheel.

mod completion;
mod edit_field;
mod focus;
mod inputs;
mod layout;
mod modal;
mod numbers;
mod scroll;
mod table;

pub use completion::offer_names;
pub use edit_field::EditField;
pub use focus::{is_field_opening, node_name_field, open_field, room_name_field, start_typing};
pub use inputs::{choice, colour, flag, input, written};
pub use layout::{cells, end_button, fitted, heading, in_words, plain, row};
pub use modal::{modal, question};
pub use numbers::{Scrub, number, optional_number, tuple};
pub use scroll::scrolled;
pub use table::{TableRow, table};
