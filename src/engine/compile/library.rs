//! Graph files that groups are taken from.

use crate::base::{files, limits, words::Unknown};
use crate::document::{BUNDLED, Graph};
use crate::node::{NodeError, Result};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub fn bundled() -> &'static Graph {
    static GRAPH: LazyLock<Graph> = LazyLock::new(|| {
        Graph::parse(include_str!("../../../assets/library.ron")).expect("a test reads the library")
    });
    &GRAPH
}

/// The bundled group that a node's kind names, in any letter case.
pub fn bundled_as(kind: &str) -> Option<SmolStr> {
    bundled().group_names().find(|name| name.eq_ignore_ascii_case(kind)).map(SmolStr::from)
}

/// A name that is unknown in a graph may be that of a bundled group.
pub fn or_bundled(name: &str, unknown: Unknown) -> NodeError {
    match bundled().group(name) {
        Some(_) => NodeError::Other(format!(
            "`{name}` is a bundled group: write (kind: \"{name}\"), or add file: \"{BUNDLED}\""
        )),
        None => unknown.into(),
    }
}

/// Keeps each file's graph for as long as its text stays the same.
#[derive(Default)]
pub struct Library {
    /// The files that this compilation has opened.
    graphs: FxHashMap<PathBuf, (String, Graph)>,
    /// The files of the compilation before, which are forgotten unless they are opened again.
    earlier: FxHashMap<PathBuf, (String, Graph)>,
    opened: indexmap::IndexSet<PathBuf>,
}

impl Library {
    /// Starts a compilation.
    pub fn begin(&mut self) {
        self.earlier = std::mem::take(&mut self.graphs);
        self.opened.clear();
    }

    /// The files that this compilation has asked for.
    pub fn opened(&self) -> impl Iterator<Item = &PathBuf> {
        self.opened.iter()
    }

    /// A file's graph and its folder.
    pub fn open(&mut self, file: &str, folder: &Path) -> Result<(Graph, PathBuf)> {
        if file == BUNDLED {
            return Ok((bundled().clone(), PathBuf::new()));
        }
        let path = files::resolve(folder, file);
        self.opened.insert(path.clone());
        let failed = |cause: &dyn std::fmt::Display| {
            NodeError::Other(format!("cannot read the library {}: {cause}", path.display()))
        };
        let text = files::read_text(&path, &limits::FILE_BYTES).map_err(|cause| failed(&cause))?;
        let path_itself = path.canonicalize().unwrap_or_else(|_| path.clone());
        let folder = path_itself.parent().unwrap_or(folder).to_owned();
        let known = self.graphs.remove(&path_itself).or_else(|| self.earlier.remove(&path_itself));
        let graph = match known {
            Some((known_text, graph)) if known_text == text => graph,
            _ => Graph::parse(&text).map_err(|cause| failed(&cause))?,
        };
        self.graphs.insert(path_itself, (text, graph.clone()));
        Ok((graph, folder))
    }
}
