//! Flat figures as sets of directed edges between numbered points, with the inside on the left.
//!
//! Edges need no order and no nesting, and opposite edges cancel. That one form carries regions, the faces
//! of a boolean and sections.
//!
//! An [`overlay`] finds the [`contacts`] of several figures, splits their edges there, and works out the [`cover`] on each
//! side. [`noding`] does such splitting for faces in space. A [`sweep_line`] serves both the cover and the
//! [`triangulate`](mod@triangulate) of a figure. An [`EdgeTree`] serves a small part of a large figure, and [`lattice`]
//! fills one with even triangles, by way of its [`delaunay`] triangulation.

mod contacts;
pub mod cover;
mod delaunay;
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

pub use delaunay::Delaunay;
pub use edge::{Edge, around, cancel, chains, reversed, ring_edges, undirected};
pub use edge_tree::EdgeTree;
pub use lattice::mesh_evenly;
pub use plane::{Plane, axes_from_behind, face_axes};
pub use polygon::{
    convex_hull, extent, joined_spans, nesting, point_key, rectangle, ring_area, rings, turn_at, winding,
};
pub use triangulate::{quadrilateral, triangulate};
