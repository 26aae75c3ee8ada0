//! Writing drawings. [`section`] cuts each output into a [`layer`] of rings and [`lines`], and hands those to the
//! module of the chosen [`format`](mod@format).

mod dxf;
mod format;
mod layer;
mod lines;
mod section;
mod svg;

pub use section::{check_name, export_section};
