//! What is done to a mesh before it ships.
//!
//! [`bevel`](mod@bevel), [`hull`](mod@hull) and [`simplify`](mod@simplify) change its shape, the first two by way of
//! its [`polygons`]. [`unwrap`](mod@unwrap) lays textures on it, and [`tangents`](mod@tangents) serves normal maps.

mod bevel;
mod hull;
mod polygons;
mod simplify;
mod tangents;
mod unwrap;

pub use bevel::{Bevel, bevel};
pub use hull::{hull, hull_of_points};
pub use simplify::simplify;
pub use tangents::tangents;
pub use unwrap::{Unwrapped, tile, unwrap};
