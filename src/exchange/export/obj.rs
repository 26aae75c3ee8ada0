//! Wavefront OBJ, with its materials in an MTL file beside it.

use super::mtl::{Library, word};
use super::options::Provenance;
use super::palette::Palette;
use super::part::Part;
use crate::base::files::{self, Staged};
use std::io::{self, Write};
use std::path::Path;

pub fn save(parts: &[Part], palette: &Palette, path: &Path, provenance: &Provenance) -> io::Result<()> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_control, "_");
    let usable =
        |name: String| files::refuse_if_source(&path.with_file_name(&name), &provenance.files).map(|()| name);
    // A renamed OBJ file still takes its colours from the MTL file of its old name.
    let library_name = usable(format!("{stem}.mtl")).or_else(|_| usable(format!("{stem}.obj.mtl")))?;
    let library = Library::new(palette);
    // All the files are complete before any replaces an old one.
    let mut staged = vec![
        Staged::write(path, |file| {
            writeln!(file, "# Corbel")?;
            provenance.project.plain_credit().iter().try_for_each(|credit| writeln!(file, "# {credit}"))?;
            write_meshes(parts, &library_name, palette, file)
        })?,
        Staged::write(&path.with_file_name(library_name), |file| library.write(file))?,
    ];
    // A picture that the model reads under this name is the same one.
    for (name, picture) in library.pictures.iter().filter(|(name, _)| usable(name.to_string()).is_ok()) {
        staged.push(Staged::write(&path.with_file_name(name), |file| file.write_all(&picture.bytes))?);
    }
    staged.into_iter().rev().try_for_each(Staged::commit)
}

fn write_meshes(
    parts: &[Part],
    library_name: &str,
    palette: &Palette,
    file: &mut dyn Write,
) -> io::Result<()> {
    writeln!(file, "mtllib {library_name}")?;
    let mut positions = 1;
    let mut vertices = 1;
    for part in parts {
        let mesh = part.mesh.transformed(&part.matrix);
        writeln!(file, "o {}", word(part.name))?;
        for point in mesh.positions.iter().map(|point| point + 0.0) {
            writeln!(file, "v {} {} {}", point.x, point.y, point.z)?;
        }
        for vertex in &mesh.vertices {
            let uv = vertex.uv + 0.0;
            let normal = vertex.normal + 0.0;
            writeln!(file, "vt {} {}\nvn {} {} {}", uv.x, uv.y, normal.x, normal.y, normal.z)?;
        }
        for (slot, triangles) in mesh.triangles_by_slot() {
            writeln!(file, "usemtl {}", palette.paint(part.item.materials.look(slot).key_in_file()).name)?;
            for triangle in triangles {
                let corner = |vertex: u32| {
                    (positions + mesh.vertices[vertex as usize].position as usize, vertices + vertex as usize)
                };
                let [(a, i), (b, j), (c, k)] = triangle.map(corner);
                writeln!(file, "f {a}/{i}/{i} {b}/{j}/{j} {c}/{k}/{k}")?;
            }
        }
        positions += mesh.positions.len();
        vertices += mesh.vertices.len();
    }
    Ok(())
}
