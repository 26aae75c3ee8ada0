//! Rooms round a hall, to a programme.
//!
//! A small family of layouts, each with its ways in, is fitted to the outline, as in Weber, Mueller and Reinhart,
//! "A hypergraph model shows the carbon reduction potential of effective space use in housing" (2024). In every one the hall
//! is a strip between two rows of rooms, perhaps with a room at each end and a passage through one row to the entrance.
//!
//! [`standards`] says what each room needs, and [`survey`] makes the outline quick to measure. [`scheme`] lists which room
//! may go where, and [`walls`] places the lines between them. [`search`] moves those lines to lower their [`cost`].
//! [`rules`] then holds the exact result against the brief, so no layout that breaks it is given.
//! [`stack`] keeps stairs and lifts in their places from storey to storey.

mod cost;
mod rules;
mod scheme;
mod search;
mod stack;
mod standards;
mod survey;
mod walls;

pub use rules::Fitted;
pub use stack::{Shaft, Site, lay_out, link_of, shafts_of, with_shafts_for};
pub use standards::Purpose;
