//! How the user asks for a mesh file to be read.

use crate::exchange::{Unit, Up};

pub struct MeshOptions<'a> {
    /// The format's own, if `None`.
    pub up: Option<Up>,
    pub unit: Option<Unit>,
    /// Vertices on open edges are one if they are this near, in metres; zero goes by the model's size.
    pub weld: f64,
    pub decimal_comma: bool,
    /// Reads a file that lies beside it, by the name that it is given there.
    pub companion: &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>,
}
