//! Three routes to the same solid, from the quickest to the most general. [`choose`] picks one for each operand.
//!
//! | Route | Takes | Module |
//! |---|---|---|
//! | grid | Boxes on shared axes | [`grid`] |
//! | prism | Cuts that are really 2D | [`openings`] through any solid; [`coaxial`] for prisms on one axis |
//! | general | Any closed meshes | [`general`] |
//!
//! [`prism`] recognises the operands of the second, and [`body`] lays out an operand's triangles. Before any route,
//! [`crop`] cuts a large operand down to what a small one can reach.

mod body;
mod choose;
mod coaxial;
mod counts;
mod crop;
mod general;
mod grid;
mod openings;
mod prism;

pub use choose::{Combined, Method, combine, combined};
pub use counts::Routes;
pub(super) use prism::prisms;
