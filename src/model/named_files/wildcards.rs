//! Paths of which some pieces are unknown.

use crate::base::files;
use std::path::{Path, PathBuf};

/// Stands for any text within one name. No file's name holds this character.
pub const WILDCARD: char = '\0';

/// The files that a path from a graph may mean. A path of which nothing is known means none.
pub fn expand(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    if pattern.replace(WILDCARD, "").trim().is_empty() {
        return Vec::new();
    }
    let mut paths = vec![PathBuf::new()];
    for component in &files::resolve(folder, pattern) {
        match component.to_str().filter(|name| name.contains(WILDCARD)) {
            Some(pattern) => paths = paths.iter().flat_map(|folder| entries(folder, pattern)).collect(),
            None => paths.iter_mut().for_each(|path| path.push(component)),
        }
    }
    paths
}

/// The entries of a folder whose names fit a pattern.
fn entries(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name());
    names.filter(|name| fits(&name.to_string_lossy(), pattern)).map(|name| folder.join(name)).collect()
}

fn fits(name: &str, pattern: &str) -> bool {
    let mut pieces = pattern.split(WILDCARD);
    let (start, end) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
    let middle = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    middle.and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}
