//! Binary glTF 2.0. Items that share geometry and paint share a mesh.
//!
//! The [`layout`] says what goes where and holds no geometry. Both chunks are streamed from it, the first by [`json`],
//! so writing takes little memory however large the file is.

mod json;
mod layout;
mod materials;

use crate::geometry::finish::tangents;
pub use layout::{Layout, Pictures};
use std::io::{self, BufWriter, Write};

const FILE_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// Counts bytes and drops them.
struct Counter(usize);

impl Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn write(layout: &Layout, file: &mut dyn Write) -> io::Result<()> {
    let mut text = Counter(0);
    json::write(layout, &mut text)?;
    let padded = text.0.next_multiple_of(4);
    // A file of empty nodes has no second chunk.
    let buffer_bytes = layout.buffer_bytes();
    let chunks = if buffer_bytes == 0 { 1 } else { 2 };
    let length = u32::try_from(FILE_HEADER_BYTES + chunks * CHUNK_HEADER_BYTES + padded + buffer_bytes)
        .map_err(|_| io::Error::other("a GLB holds 4 GiB at most; export fewer outputs at a time"))?;
    // The writes are tiny, and too many to pass one by one through `dyn`.
    let mut file = BufWriter::with_capacity(1 << 16, file);
    file.write_all([*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
    file.write_all([(padded as u32).to_le_bytes(), *b"JSON"].as_flattened())?;
    json::write(layout, &mut file)?;
    file.write_all(&b"   "[..padded - text.0])?;
    if buffer_bytes > 0 {
        file.write_all([(buffer_bytes as u32).to_le_bytes(), *b"BIN\0"].as_flattened())?;
        write_buffer(layout, &mut file)?;
    }
    file.flush()
}

/// Each primitive's arrays, in the order of [`layout::Array::ALL`], and then the pictures.
fn write_buffer(layout: &Layout, file: &mut impl Write) -> io::Result<()> {
    for shape in layout.shapes.values() {
        let sheared = layout::sheared_mesh(&shape.part);
        let mesh = sheared.as_ref().unwrap_or(shape.part.mesh);
        for ((_, vertices, indices), primitive) in
            mesh.batches().zip(&layout.primitives[shape.primitives.clone()])
        {
            for vertex in &vertices {
                let point = (mesh.positions[vertex.position as usize] - shape.centre).as_vec3();
                file.write_all(point.to_array().map(f32::to_le_bytes).as_flattened())?;
            }
            for vertex in &vertices {
                file.write_all(vertex.normal.to_array().map(f32::to_le_bytes).as_flattened())?;
            }
            for vertex in &vertices {
                // In glTF, v runs down.
                file.write_all([vertex.uv.x, 1.0 - vertex.uv.y].map(f32::to_le_bytes).as_flattened())?;
            }
            if primitive.has_short_indices() {
                indices.iter().try_for_each(|&index| file.write_all(&(index as u16).to_le_bytes()))?;
                pad(file, 2 * indices.len())?;
            } else {
                indices.iter().try_for_each(|index| file.write_all(&index.to_le_bytes()))?;
            }
            if primitive.arrays().any(|array| array == layout::Array::Tangents) {
                for tangent in tangents(&mesh.positions, &vertices, &indices) {
                    file.write_all(tangent.to_array().map(f32::to_le_bytes).as_flattened())?;
                }
            }
        }
    }
    for picture in layout.embedded_pictures() {
        file.write_all(picture)?;
        pad(file, picture.len())?;
    }
    Ok(())
}

/// Brings something of this many bytes up to a multiple of four.
fn pad(file: &mut impl Write, bytes: usize) -> io::Result<()> {
    file.write_all(&[0; 3][..bytes.next_multiple_of(4) - bytes])
}
