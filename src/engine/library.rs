//! Graph files that groups are taken from.

use crate::base::{files, limits};
use crate::document::{Graph, Table};
use crate::node::{NodeError, Registry, Result, Spec};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The `file` that names the groups compiled into the program.
pub const BUNDLED: &str = "corbel:library";

pub fn bundled() -> &'static Graph {
    static GRAPH: LazyLock<Graph> = LazyLock::new(|| {
        Graph::parse(include_str!("../../assets/library.ron")).expect("a test reads the library")
    });
    &GRAPH
}

/// The kinds of node, and after them the bundled groups as if they were kinds too.
pub fn documented(registry: &Registry) -> Registry {
    let mut calls = Graph::default();
    for name in bundled().group_names() {
        calls.add_node(
            name,
            Table::record([("kind", "group".into()), ("file", BUNDLED.into()), ("group", name.into())]),
        );
    }
    let plan = super::compile::compile(&calls, Path::new(""), registry, &mut Library::default());
    let groups = plan.nodes.iter().filter_map(|node| node.spec.as_deref()).map(|spec| {
        let summary = format!(
            "{} Call it as `(kind: \"group\", file: \"{BUNDLED}\", group: \"{}\")`.",
            spec.summary, spec.kind
        );
        Spec { family: "Bundled groups", summary: summary.into(), ..spec.clone() }
    });
    Registry::new(registry.specs().iter().map(|spec| Spec::clone(spec)).chain(groups))
}

/// Keeps each file's graph for as long as its text stays the same.
#[derive(Default)]
pub struct Library {
    graphs: FxHashMap<PathBuf, (String, Graph)>,
    opened: indexmap::IndexSet<PathBuf>,
}

impl Library {
    /// The files that have been asked for since the last time.
    pub fn take_opened(&mut self) -> Vec<PathBuf> {
        self.opened.drain(..).collect()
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
        if let Some((_, graph)) = self.graphs.get(&path_itself).filter(|known| known.0 == text) {
            return Ok((graph.clone(), folder));
        }
        let graph = Graph::parse(&text).map_err(|cause| failed(&cause))?;
        self.graphs.insert(path_itself, (text, graph.clone()));
        Ok((graph, folder))
    }
}
