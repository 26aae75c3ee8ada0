//! Counts, lengths, areas and volumes: [`schedule`] sums them into rows, and [`csv`] writes those.

mod csv;
mod schedule;

pub use schedule::{Schedule, columns};
