//! One module for each [`format`](mod@format) of drawing. [`typesetting`] serves the PDF.

mod dxf;
mod format;
mod pdf;
mod svg;
mod typesetting;

pub use format::{DrawingFormat, save};
