//! What a file writes as code, in the words that the window shows: `names` as labels, `checks` as sentences, and the
//! `conditions` of exceptions as places. The last two take expressions apart into `clauses`.

pub mod checks;
mod clauses;
pub mod conditions;
mod names;

pub use names::{
    class_noun, edit_in_words, expression_in_words, figure, floor_name, in_words, no_number, plain, spaced,
    wire_name, with_unit, worded,
};
