//! A vertex of a face, as a GPU takes it.

/// A position, a normal, and a UV with its rise.
pub type Corner = [[f32; 3]; 3];
