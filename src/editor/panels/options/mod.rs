//! Options side by side. The [`window`] has the [`ranges`] to try, a [`sweep`] works through them, and the [`sheet`] shows
//! a card for each.

mod ranges;
mod sheet;
mod sweep;
mod window;

pub use window::OptionsWindow;
