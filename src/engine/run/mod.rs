//! Running a plan.
//!
//! The [`schedule`] starts each node when its inputs are ready. A [`step`] runs one: its [`arguments`] are worked
//! out, and its function, or the [`call`] of its group, is [`map`]ped over its items to give its [`outcome`].

mod arguments;
mod call;
mod exceptions;
mod map;
mod outcome;
mod schedule;
mod sets;
mod step;

pub use arguments::Run;
pub use call::{Caller, scope_of_call};
pub use outcome::{Outcome, Results};
pub use schedule::{in_order, in_parallel};
pub use step::step;
