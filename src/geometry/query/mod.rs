//! Spatial questions about meshes.
//!
//! A tree finds the candidates, and [`triangle`](super::triangle) measures each. [`solid`] and [`proximity`] give distances,
//! [`self_intersection`] searches an [`oriented`] tree for crossings, and [`shadow`] finds what lies under a shape.
//! [`silhouette`] gives what meshes cover in plan or elevation, and [`spans`] where a line runs within one.

mod oriented;
pub mod proximity;
mod self_intersection;
mod shadow;
pub mod silhouette;
mod solid;
mod spans;

pub use self_intersection::{crossing_triangles, intersects_itself, mark_self_intersection};
pub use shadow::Shadow;
pub use solid::{FAR, Solid};
pub use spans::Spans;
