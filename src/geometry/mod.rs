//! Meshes, regions and paths, and the mathematics that makes and combines them. Metres, `f64`, +Y up.
//!
//! | Folder | Holds |
//! |---|---|
//! | [`bvh`] | The bounding volume hierarchy. It knows only numbered boxes, so it serves triangles, edges and items. |
//! | [`planar`] | Figures in a plane as directed edges: noding, overlay and triangulation |
//! | [`mesh`] | The triangle mesh, its builder, and what is derived from it |
//! | [`outline`] | Paths and regions, and points along and within them |
//! | [`query`] | Distances to a solid, and whether it crosses itself |
//! | [`skeleton`] | The straight skeleton, for offsets and roofs |
//! | [`boolean`] | Union, subtraction and intersection |
//! | [`build`] | Solids made from numbers, regions and paths |
//! | [`finish`] | Bevels, hulls, lighter meshes, and UVs for textures |
//! | [`hidden`] | The lines that are seen in a parallel view |

pub mod boolean;
mod bounds;
pub mod build;
pub mod bvh;
mod error;
pub mod finish;
pub mod hidden;
pub mod mesh;
pub mod outline;
mod partition;
pub mod planar;
pub mod query;
pub mod skeleton;
mod tolerance;
pub mod triangle;
pub mod weld;

pub use bounds::Bounds;
pub use bvh::{Bvh, GrowingBvh};
pub use error::{GeometryError, Result};
pub use mesh::{Closure, Face, Mesh, MeshBuilder, Topology, Vertex};
pub use outline::{Path, Region};
pub use partition::Partition;
pub use planar::{Plane, face_axes};
pub use tolerance::{FLUSH, SURVEY};
