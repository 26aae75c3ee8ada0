//! The node that imports a file.

use crate::base::files;
use crate::document::Table;
use crate::expression::Template;
use std::path::Path;

/// Each kind, with the endings that it reads.
pub(super) const IMPORTERS: [(&str, &[&str]); 3] = [
    ("import_outlines", &["geojson", "json", "dxf", "svg"]),
    ("import_mesh", &["obj", "stl", "ply", "gltf", "glb"]),
    ("heightmap", &["png"]),
];

/// The kind and the fields of a node that imports a file, if there is one for its ending.
pub fn importer(path: &Path, folder: &Path) -> Option<(&'static str, Table)> {
    let (kind, _) = IMPORTERS
        .into_iter()
        .find(|(_, endings)| endings.iter().any(|ending| files::has_ending(path, ending)))?;
    Some((
        kind,
        Table::record([
            ("kind", kind.into()),
            ("path", Template::escaped(&files::written_from(folder, path)).as_str().into()),
        ]),
    ))
}
