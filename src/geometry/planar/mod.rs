//! Flat figures as sets of directed edges between numbered points, with the inside on the left.
//!
//! Edges need no order and no nesting, and opposite edges cancel. That one form carries regions, the faces
//! of a boolean and sections.
//!
//! [`noding`] splits edges until they meet only at their ends. A [`sweep_line`] then passes over them, either to
//! [`overlay`] several figures or to [`triangulate`](mod@triangulate) one. An [`EdgeTree`] serves a small part of a large figure,
//! and [`lattice`] fills one with even triangles.

mod edge;
mod edge_tree;
mod lattice;
pub mod noding;
pub mod overlay;
mod plane;
mod polygon;
mod sweep_line;
#[cfg(test)]
mod tests;
mod triangulate;

pub use edge::{Edge, around, cancel, chains, reversed, ring_edges, undirected};
pub use edge_tree::EdgeTree;
pub use lattice::mesh_evenly;
pub use plane::{Plane, axes_from_behind, face_axes};
pub use polygon::{convex_hull, extent, joined_spans, rectangle, ring_area, rings, winding};
pub use triangulate::{quadrilateral, triangulate};
