//! Meshes, regions and paths, and the mathematics that makes and combines them. Metres, `f64`, +Y up.

pub mod boolean;
mod bounds;
mod builder;
pub mod bvh;
pub mod curves;
mod error;
pub mod extrude;
pub mod loft;
mod mesh;
pub mod normals;
mod partition;
mod path;
pub mod planar;
pub mod primitives;
mod refine;
mod region;
pub mod revolve;
pub mod roof;
pub mod skeleton;
pub mod stations;
mod surfacing;
pub mod sweep;
mod topology;
pub mod wall;

pub use bounds::Bounds;
pub use builder::{MeshBuilder, face_axes};
pub use error::GeometryError;
pub use mesh::{Closure, Face, Mesh, Vertex};
pub use partition::Partition;
pub use path::Path;
pub use region::{Plane, Region};
pub use topology::Topology;

/// Things closer than this, one micrometre, touch.
pub const FLUSH: f64 = 1e-6;

pub type Result<T> = std::result::Result<T, GeometryError>;
