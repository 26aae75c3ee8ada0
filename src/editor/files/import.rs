//! The node that imports a file.

use crate::base::files;
use crate::document::Table;
use crate::kinds::idioms::{IMPORTERS, Importer};
use std::path::Path;

/// The kind that reads a file, if there is one for its ending, and the fields of such a node.
pub fn importer(path: &Path, folder: &Path) -> Option<(Importer, Table)> {
    let reads_it =
        |importer: &Importer| importer.endings.iter().any(|ending| files::has_ending(path, ending));
    let importer = IMPORTERS.into_iter().find(reads_it)?;
    let fields = importer.node(&files::written_from(folder, path));
    Some((importer, fields))
}
