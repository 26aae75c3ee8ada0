//! Counts, lengths, areas and volumes: [`schedule`] sums those of items into rows, [`elements`] those of whole
//! elements, and [`csv`] writes the rows.

mod csv;
mod elements;
mod schedule;

pub use csv::escape_formula;
pub use schedule::{Counts, Row, Schedule, columns};
