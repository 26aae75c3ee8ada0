//! What is done to a mesh before it ships.
//!
//! [`bevel`](mod@bevel), [`hull`](mod@hull) and [`simplify`](mod@simplify) change its shape, the first two by way of
//! its [`polygons`]. [`unwrap`](mod@unwrap) lays textures on it, and [`tangents`](mod@tangents) serves normal maps.
//! [`convex`] cuts it into pieces for a physics engine.

mod bevel;
mod convex;
mod hull;
mod polygons;
mod simplify;
mod tangents;
mod unwrap;

pub use bevel::{Bevel, bevel};
pub use convex::convex_pieces;
pub use hull::{hull, hull_of_points, light_hull};
pub use simplify::{Borders, simplify};
pub use tangents::tangents;
pub use unwrap::{Grain, Laying, Unwrapped, fit_uvs, tile, unwrap};
