//! Mesh files. Each format's reader gives a triangle [`soup`], [`welding`] closes its cracks, [`shells`] sorts it into
//! solids and sheets, and [`read`] places those as items.

mod gltf;
mod obj;
mod options;
mod ply;
mod read;
mod shells;
mod soup;
mod stl;
mod welding;

pub use options::MeshOptions;
pub use read::{companions, read_mesh, with_pictures};
