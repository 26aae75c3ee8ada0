//! A vertex of a face, as a GPU takes it.

/// A position, a normal, and a UV with its rise, which is the vertex's height as a texture measures it.
pub type Vertex = [[f32; 3]; 3];
