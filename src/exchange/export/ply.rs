//! Binary PLY: one mesh, with normals, UVs and a colour for each vertex.

use super::part::Part;
use crate::exchange::Project;
use std::io::{self, Write};

pub fn write(parts: &[Part], project: &Project, file: &mut dyn Write) -> io::Result<()> {
    let counts = || {
        parts
            .iter()
            .flat_map(|part| part.mesh.batches())
            .map(|(_, vertices, indices)| (vertices.len(), indices.len() / 3))
    };
    let (vertices, faces) = counts().fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1));
    writeln!(file, "ply\nformat binary_little_endian 1.0\ncomment Corbel")?;
    project.plain_credit().iter().try_for_each(|credit| writeln!(file, "comment {credit}"))?;
    writeln!(file, "element vertex {vertices}")?;
    for (kind, names) in [("double", "x y z"), ("float", "nx ny nz s t"), ("uchar", "red green blue alpha")] {
        for name in names.split(' ') {
            writeln!(file, "property {kind} {name}")?;
        }
    }
    writeln!(file, "element face {faces}\nproperty list uchar uint vertex_indices\nend_header")?;
    let mut written = 0;
    let mut triangles = Vec::with_capacity(3 * faces);
    for part in parts {
        let mesh = part.mesh.transformed(&part.matrix);
        for (slot, vertices, indices) in mesh.batches() {
            let material = part.item.materials.look(slot);
            let [red, green, blue] = material.mean_colour().0;
            for vertex in &vertices {
                file.write_all(
                    mesh.positions[vertex.position as usize].to_array().map(f64::to_le_bytes).as_flattened(),
                )?;
                file.write_all(
                    [vertex.normal.x, vertex.normal.y, vertex.normal.z, vertex.uv.x, vertex.uv.y]
                        .map(f32::to_le_bytes)
                        .as_flattened(),
                )?;
                file.write_all(&[red, green, blue, (material.mean_opacity() * 255.0).round() as u8])?;
            }
            triangles.extend(indices.into_iter().map(|index| written + index));
            written += vertices.len() as u32;
        }
    }
    for triangle in triangles.as_chunks::<3>().0 {
        file.write_all(&[3])?;
        file.write_all(triangle.map(u32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}
