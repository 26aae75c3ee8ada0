//! One module for each [`format`](mod@format) of drawing.

mod dxf;
mod format;
mod pdf;
mod svg;

pub use format::{DrawingFormat, save};
