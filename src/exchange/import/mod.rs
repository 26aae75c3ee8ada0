//! Reading other programs' files. Nothing here opens a file or reaches the network: readers are handed bytes.
//!
//! [`meshes`] become solids and sheets, [`outlines`] regions and paths, and a [`heightmap`] a field. The other files hold
//! what those share.

mod error;
mod heightmap;
mod imported;
mod meshes;
mod numbers;
mod outlines;

pub use error::ImportError;
pub use heightmap::{Encoding, read_heightmap};
pub use imported::Imported;
pub use meshes::{MeshOptions, companions, read_mesh, with_pictures};
pub use outlines::{Anchor, DrawingUnit, OutlineOptions, read_outlines};
