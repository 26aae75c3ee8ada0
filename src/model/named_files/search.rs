//! Finding the files that the nodes of a graph name, and the files that those name in turn.

use super::templates::Templates;
use super::wildcards;
use crate::base::{files, limits};
use crate::document::{Exception, Graph, Node};
use crate::exchange::import;
use crate::model::bodies::Bodies;
use crate::node::InputType;
use indexmap::IndexSet;
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// The endings of the mesh files that may name others.
const WITH_COMPANIONS: [&str; 3] = ["obj", "gltf", "glb"];

/// Reads as the list of the files. That is worked out when it is first asked for, because it means opening libraries and meshes.
#[derive(Default)]
pub struct NamedFiles {
    /// Each with the folder that its paths are relative to.
    graphs: Vec<(Graph, PathBuf)>,
    /// The files that an evaluation has read. Their companions are among them.
    read: IndexSet<PathBuf>,
    found: OnceLock<Vec<PathBuf>>,
}

impl NamedFiles {
    pub fn new<'a>(graphs: impl IntoIterator<Item = &'a Graph>, folder: &Path, read: &[PathBuf]) -> Self {
        Self {
            graphs: graphs.into_iter().map(|graph| (graph.clone(), folder.to_owned())).collect(),
            read: read.iter().cloned().collect(),
            found: OnceLock::new(),
        }
    }

    pub fn joined(self, other: Self) -> Self {
        let read = self.read.into_iter().chain(other.read).collect();
        Self { graphs: [self.graphs, other.graphs].concat(), read, found: OnceLock::new() }
    }

    /// Refuses a path that is one of the files.
    pub fn spare(&self, path: &Path) -> io::Result<()> {
        if path.exists() { files::refuse_if_source(path, self) } else { Ok(()) }
    }

    fn find(&self) -> Vec<PathBuf> {
        let mut named = IndexSet::new();
        for (graph, folder) in &self.graphs {
            let bodies = Bodies::of(graph, folder);
            named.extend(bodies.libraries.iter().cloned());
            let mut templates = Templates::new(&bodies);
            for (index, body) in bodies.all.iter().enumerate() {
                for written in body.graph.nodes().flat_map(|(_, node)| written_paths(node)) {
                    let patterns = templates.texts(index, written);
                    named
                        .extend(patterns.iter().flat_map(|pattern| wildcards::expand(&body.folder, pattern)));
                }
            }
        }
        let unread: Vec<PathBuf> = named.into_iter().filter(|path| !self.read.contains(path)).collect();
        let companions: Vec<PathBuf> = unread.iter().flat_map(|path| companions(path)).collect();
        self.read.iter().cloned().chain(unread).chain(companions).collect()
    }
}

impl Deref for NamedFiles {
    type Target = [PathBuf];

    fn deref(&self) -> &[PathBuf] {
        self.found.get_or_init(|| self.find())
    }
}

/// The texts of a node's file inputs. Where its kind or an input is misspelt, any text may be meant as a path.
fn written_paths(node: Node<'_>) -> Vec<&str> {
    if node.is_group_call() || node.is_group_input() {
        return Vec::new();
    }
    let spec = crate::kinds::registry().find(node.kind()).ok();
    let may_be_path = |field: &str| {
        let input = spec.and_then(|spec| spec.input(field));
        input.is_none_or(|input| matches!(input.takes, InputType::File))
    };
    let fields = node.fields().map(|(field, value)| (field.as_str(), value));
    let fields =
        fields.chain(node.exceptions().flat_map(Exception::fields)).filter(|(field, _)| may_be_path(field));
    fields.filter_map(|(_, value)| Some(value.as_text()?.as_str())).collect()
}

/// A mesh's buffers, its material libraries, and the pictures of either.
fn companions(mesh: &Path) -> Vec<PathBuf> {
    let Some(ending) = WITH_COMPANIONS.into_iter().find(|ending| files::has_ending(mesh, ending)) else {
        return Vec::new();
    };
    let beside = |name: &str| files::resolve(mesh.parent().unwrap_or(mesh), name);
    let named_in = |path: &Path, ending: &str| {
        let bytes = files::read(path, &limits::IMPORT_BYTES).unwrap_or_default();
        import::companions(&bytes, ending)
    };
    let names = import::with_pictures(named_in(mesh, ending), |library| named_in(&beside(library), "mtl"));
    names.iter().map(|name| beside(name)).collect()
}
