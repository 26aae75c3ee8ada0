//! Wavefront OBJ, with its materials in an MTL file beside it.

use super::part::Part;
use crate::base::digest::Digest;
use crate::base::files::{self, Staged};
use crate::shape::Material;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The materials in use, each under a name that no other has.
#[derive(Default)]
struct MaterialLibrary<'a> {
    materials: IndexMap<Digest, (String, &'a Material)>,
    names: FxHashSet<String>,
}

impl<'a> MaterialLibrary<'a> {
    fn name(&mut self, material: &'a Material) -> &str {
        let count = self.materials.len();
        let entry = self.materials.entry(Digest::of(material)).or_insert_with(|| {
            let mut name = word(material.label().trim_start_matches('#'));
            while name.is_empty() || !self.names.insert(name.clone()) {
                name = format!("{name}_{count}");
            }
            (name, material)
        });
        &entry.0
    }
}

/// The format has no quoting, so whatever could end a name, a line or start a comment is replaced.
fn word(name: &str) -> String {
    name.replace(|letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter), "_")
}

pub fn save(parts: &[Part], path: &Path, sources: &[PathBuf]) -> io::Result<()> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_control, "_");
    let usable = |name: String| files::refuse_if_source(&path.with_file_name(&name), sources).map(|()| name);
    // A renamed OBJ file still takes its colours from the MTL file of its old name.
    let library_name = usable(format!("{stem}.mtl")).or_else(|_| usable(format!("{stem}.obj.mtl")))?;
    let mut library = MaterialLibrary::default();
    // Both files are complete before either replaces an old one.
    let meshes = Staged::write(path, |file| write_meshes(parts, &library_name, &mut library, file))?;
    Staged::write(&path.with_file_name(library_name), |file| write_library(&library, file))?.commit()?;
    meshes.commit()
}

fn write_meshes<'a>(
    parts: &[Part<'a>],
    library_name: &str,
    library: &mut MaterialLibrary<'a>,
    file: &mut dyn Write,
) -> io::Result<()> {
    writeln!(file, "# Corbel\nmtllib {library_name}")?;
    let mut positions = 1;
    let mut vertices = 1;
    for part in parts {
        let mesh = part.mesh.transformed(&part.matrix);
        writeln!(file, "o {}", word(&part.name()))?;
        for point in mesh.positions.iter().map(|point| point + 0.0) {
            writeln!(file, "v {} {} {}", point.x, point.y, point.z)?;
        }
        for vertex in &mesh.vertices {
            let uv = vertex.uv + 0.0;
            let normal = vertex.normal + 0.0;
            writeln!(file, "vt {} {}\nvn {} {} {}", uv.x, uv.y, normal.x, normal.y, normal.z)?;
        }
        for (slot, triangles) in mesh.triangles_by_slot() {
            writeln!(file, "usemtl {}", library.name(part.item.materials.look(slot)))?;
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

fn write_library(library: &MaterialLibrary, file: &mut dyn Write) -> io::Result<()> {
    for (name, material) in library.materials.values() {
        // The format names no colour space; Blender takes it as linear.
        let colour =
            |times: f64| material.colour.linear().map(|channel| format!("{:.6}", channel * times)).join(" ");
        writeln!(file, "newmtl {name}\nKd {}\nKe {}", colour(1.0), colour(material.emissive))?;
        writeln!(file, "Ns {:.1}\nd {}", 1000.0 * (1.0 - material.roughness).powi(2), material.opacity)?;
        writeln!(file, "Pr {}\nPm {}\nillum 2\n", material.roughness, material.metallic)?;
    }
    Ok(())
}
