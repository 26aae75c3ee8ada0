//! Where the document is kept.

use crate::document::Graph;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Storage {
    pub path: Option<PathBuf>,
    /// For a document that has no file yet: the path whose name it goes by, and beside which its files lie.
    pub(super) origin: Option<PathBuf>,
    pub(super) saved: Option<Graph>,
}

impl Storage {
    /// Where the document's files are found from.
    pub fn location(&self) -> Option<&Path> {
        self.path.as_deref().or(self.origin.as_deref())
    }

    pub fn name(&self) -> String {
        self.location()
            .and_then(Path::file_name)
            .map_or_else(|| "untitled.ron".to_owned(), |name| name.to_string_lossy().into_owned())
    }

    pub fn folder(&self) -> PathBuf {
        self.location().and_then(Path::parent).map(Path::to_owned).unwrap_or_default()
    }

    /// The graph as it is on disk.
    pub fn saved(&self) -> Option<&Graph> {
        self.saved.as_ref()
    }

    /// Whether the document was last read or written as this.
    pub fn is_saved_as(&self, graph: &Graph) -> bool {
        self.saved.as_ref().is_some_and(|saved| saved.to_ron() == graph.to_ron())
    }
}
