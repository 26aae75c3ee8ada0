//! All the graphs that a file's text leads to, whether or not anything calls them.

use crate::document::{Graph, Node, Value};
use crate::engine::Library;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use std::path::{Path, PathBuf};

/// The top level of a file, or a group in one.
pub struct Body {
    pub graph: Graph,
    /// What its file paths are relative to.
    pub folder: PathBuf,
    /// The group's name; `None` for the top level.
    group: Option<SmolStr>,
    /// The index of the top level of its file.
    file: usize,
}

/// A graph, its groups, the libraries that any of them names, and so on from those.
pub struct Bodies {
    /// The graph itself is first.
    pub all: Vec<Body>,
    /// Those that cannot be read are among them.
    pub libraries: Vec<PathBuf>,
    /// For each call that names a library, by its body's index and its own name: the index of that library's top level.
    called_files: FxHashMap<(usize, SmolStr), usize>,
}

impl Bodies {
    pub fn of(graph: &Graph, folder: &Path) -> Self {
        let mut library = Library::default();
        let mut all = vec![Body { graph: graph.clone(), folder: folder.to_owned(), group: None, file: 0 }];
        let mut files_by_address = FxHashMap::default();
        let mut called_files = FxHashMap::default();
        let mut index = 0;
        while let Some(body) = all.get(index) {
            let (graph, folder, file) = (body.graph.clone(), body.folder.clone(), body.file);
            all.extend(graph.group_names().filter_map(|name| {
                Some(Body {
                    graph: graph.group(name)?,
                    folder: folder.clone(),
                    group: Some(name.into()),
                    file,
                })
            }));
            for (name, call) in graph.nodes().filter(|(_, node)| node.is_group_call()) {
                let Some(Ok((graph, folder))) = text(call, "file").map(|file| library.open(file, &folder))
                else {
                    continue;
                };
                let file = *files_by_address.entry(graph.address()).or_insert_with(|| {
                    all.push(Body { graph, folder, group: None, file: all.len() });
                    all.len() - 1
                });
                called_files.insert((index, name.clone()), file);
            }
            index += 1;
        }
        Self { all, libraries: library.opened().cloned().collect(), called_files }
    }

    /// Those that are not in this library.
    pub fn outside(&self, library: &Graph) -> impl Iterator<Item = &Body> {
        let address = library.address();
        self.all.iter().filter(move |body| self.all[body.file].graph.address() != address)
    }

    pub fn may_import_a_map(&self) -> bool {
        let nodes = self.all.iter().flat_map(|body| body.graph.nodes());
        let kinds: FxHashSet<&str> = nodes.map(|(_, node)| node.kind()).collect();
        kinds.iter().any(|kind| crate::kinds::registry().find(kind).is_ok_and(|spec| spec.needs.may_locate))
    }

    /// The calls that name a body, each with the index of the body that it stands in.
    pub fn calls_of(&self, callee: usize) -> Vec<(usize, Node<'_>)> {
        let Body { group, file, .. } = &self.all[callee];
        let mut calls = Vec::new();
        for (index, body) in self.all.iter().enumerate() {
            for (name, call) in body.graph.nodes().filter(|(_, node)| node.is_group_call()) {
                let called_file = self.called_files.get(&(index, name.clone())).unwrap_or(&body.file);
                if called_file == file && text(call, "group") == group.as_ref() {
                    calls.push((index, call));
                }
            }
        }
        calls
    }
}

fn text<'a>(node: Node<'a>, field: &str) -> Option<&'a SmolStr> {
    node.get(field).and_then(Value::as_text)
}
