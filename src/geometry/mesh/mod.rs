//! The triangle mesh: flat faces over shared positions.
//!
//! [`data`] defines it, and [`builder`] makes one of faces and [`facet`]s. It never changes after that, so [`derived`]
//! caches its measures and its [`topology`]. [`normals`], [`refine`] and [`displace`] each make a new mesh from
//! an old one, [`parts`] takes one apart, and [`half_edges`] walks over it. A [`chart`] finds UVs between its points.

mod builder;
mod chart;
mod cuboid;
mod data;
mod derived;
mod displace;
mod facet;
mod half_edges;
pub mod normals;
mod parts;
mod refine;
mod topology;

pub use builder::MeshBuilder;
pub use chart::Chart;
pub use cuboid::cuboid;
pub use data::{Closure, Face, Mesh, Vertex};
pub use derived::{Prism, Topology};
pub use facet::{Warped, shortfall};
pub use half_edges::HalfEdges;
pub use parts::{Crease, FlatFace};
pub use topology::connected_positions;
