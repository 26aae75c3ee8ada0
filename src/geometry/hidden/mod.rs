//! Exact hidden lines in a parallel view. X runs right, Y up and Z toward the viewer; what is in front of Z = 0 is cut away.
//!
//! A line is drawn wherever what is seen on its one side differs from what is seen on its other: in depth, in slope or in
//! paint. [`scene`] places the triangles, and takes the candidates from each mesh's [`creases`] and silhouettes.
//! [`occlusion`] drops those that are plainly hidden, and [`crossings`] adds the lines where bodies meet.
//! [`visibility`] clips each candidate by intervals, and [`overlaps`] leaves one of the lines that coincide.

mod creases;
mod crossings;
mod occlusion;
mod overlaps;
mod scene;
mod visibility;

pub use overlaps::{Seen, without_overlaps};
pub use scene::{Body, Scene, Segment};
pub use visibility::visible_lines;
