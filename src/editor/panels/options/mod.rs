//! Options side by side. The [`pane`] has the [`ranges`] to try, a [`sweep`] works through them, and the [`sheet`] shows
//! a card for each.

mod pane;
mod ranges;
mod sheet;
mod sweep;

pub use pane::OptionsPane;
