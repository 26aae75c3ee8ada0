//! Compiling a graph and the groups that it calls, with whatever still holds from the last time.

use super::library::{self, Library};
use super::{group, link, node};
use crate::base::{limits, words::Unknown};
use crate::document::{BUNDLED, Graph, Table};
use crate::engine::plan::{Callee, Compiled, Group, Plan, Role, find_port};
use crate::node::{NodeError, PortType, Registry, Result, Spec};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Compiles a graph, reusing the last compilation. It must be given the same registry each time.
#[derive(Default)]
pub struct Compiler {
    library: Library,
    latest: Option<Arc<Plan>>,
}

/// A compiled graph, which any engine with the same registry can evaluate.
#[derive(Clone)]
pub struct Program {
    pub(in crate::engine) plan: Arc<Plan>,
    /// The files that it takes groups from, or tried to.
    pub(in crate::engine) libraries: Vec<PathBuf>,
}

impl Compiler {
    pub fn program(&mut self, graph: &Graph, folder: &Path, registry: &Registry) -> Program {
        let plan = self.compile(graph, folder, registry);
        Program { plan, libraries: self.library.opened().cloned().collect() }
    }

    /// Starts the next compilation from another compiler's program, so that only what differs from it is compiled.
    pub(in crate::engine) fn continue_from(&mut self, program: &Program) {
        self.latest = Some(program.plan.clone());
    }

    pub(in crate::engine) fn compile(
        &mut self,
        graph: &Graph,
        folder: &Path,
        registry: &Registry,
    ) -> Arc<Plan> {
        self.library.begin();
        let mut pass = Pass {
            registry,
            library: &mut self.library,
            files: FxHashMap::default(),
            groups: FxHashMap::default(),
            calling: Vec::new(),
        };
        let lexical_scope =
            LexicalScope { graphs: vec![graph.clone()], folder: folder.to_owned(), path: Some(Vec::new()) };
        let plan = Arc::new(pass.plan(&lexical_scope, self.latest.as_deref()));
        self.latest = Some(plan.clone());
        plan
    }
}

/// The fields and the spec of a call of each of some groups, and of each group of some files. A faulty one is left out.
pub fn callable(
    own: &[(SmolStr, Graph)],
    files: &[SmolStr],
    folder: &Path,
    registry: &Registry,
) -> Vec<(Table, Arc<Spec>)> {
    let mut compiler = Compiler::default();
    let mut graph = Graph::default();
    let call = |file: Option<&str>, group: &str| {
        let file = file.map(|file| ("file", file.into()));
        Table::record([("kind", "group".into())].into_iter().chain(file).chain([("group", group.into())]))
    };
    let mut calls = Vec::new();
    for (name, body) in own {
        graph.set_group(name, body.clone());
        calls.push(call(None, name));
    }
    for file in files {
        if let Ok((library, _)) = compiler.library.open(file, folder) {
            calls.extend(library.group_names().map(|name| call(Some(file), name)));
        }
    }
    for (index, fields) in calls.iter().enumerate() {
        graph.add_node(&format!("call {index}"), fields.clone());
    }
    let plan = compiler.compile(&graph, folder, registry);
    calls
        .into_iter()
        .zip(&plan.nodes)
        .filter_map(|(fields, node)| Some((fields, node.spec.clone()?)))
        .collect()
}

/// The kinds of node, and after them `input` and the bundled groups as if they were kinds too.
pub fn documented(registry: &Registry) -> Registry {
    let groups = callable(&[], &[BUNDLED.into()], Path::new(""), registry)
        .into_iter()
        .map(|(_, spec)| {
        let summary = format!(
            "{} Call it as `(kind: \"{1}\")`, or as `(kind: \"group\", file: \"{BUNDLED}\", group: \"{1}\")`.",
            spec.summary, spec.kind
        );
        Spec { family: "Bundled groups", summary: summary.into(), ..Spec::clone(&spec) }
    });
    let input = Spec::clone(&group::input_spec(PortType::Shapes));
    Registry::new(registry.specs().iter().map(|spec| Spec::clone(spec)).chain([input]).chain(groups))
}

/// All that compiling a node may know of its graph's parameters.
fn signature(graph: &Graph) -> impl Iterator<Item = (&SmolStr, bool)> {
    graph.parameters().map(|(name, parameter)| (name, parameter.of().is_some()))
}

/// A graph within those that enclose it, outermost first, and the folder of their file.
#[derive(Clone)]
struct LexicalScope {
    graphs: Vec<Graph>,
    folder: PathBuf,
    path: Option<Vec<SmolStr>>,
}

/// One compilation.
struct Pass<'a> {
    registry: &'a Registry,
    library: &'a mut Library,
    files: FxHashMap<(PathBuf, SmolStr), Result<LexicalScope>>,
    /// The compiled groups, by the addresses of their bodies.
    groups: FxHashMap<usize, Arc<Group>>,
    /// The addresses and names of the groups being compiled, outermost first.
    calling: Vec<(usize, SmolStr)>,
}

impl Pass<'_> {
    fn plan(&mut self, lexical_scope: &LexicalScope, earlier: Option<&Plan>) -> Plan {
        let graph = &lexical_scope.graphs[lexical_scope.graphs.len() - 1];
        let earlier = earlier.filter(|earlier| {
            let has_same_parameters = signature(&earlier.graph).eq(signature(graph));
            earlier.folder == lexical_scope.folder && has_same_parameters
        });
        let nodes = self.nodes(lexical_scope, graph, earlier);
        let is_wired_alike = |earlier: &&Plan| {
            let is_alike = |(a, b): (&Arc<Compiled>, _)| Arc::ptr_eq(a, b) || a.wiring == b.wiring;
            earlier.nodes.len() == nodes.len() && earlier.nodes.iter().zip(&nodes).all(is_alike)
        };
        let links = match earlier.filter(is_wired_alike) {
            Some(earlier) => earlier.links.clone(),
            None => link::link(graph, &nodes).into(),
        };
        let outputs =
            graph.outputs().map(|(name, wire)| (name.clone(), find_port(graph, &nodes, &wire))).collect();
        Plan {
            graph: graph.clone(),
            path: lexical_scope.path.clone(),
            folder: lexical_scope.folder.clone(),
            nodes,
            links,
            outputs,
        }
    }

    fn nodes(
        &mut self,
        lexical_scope: &LexicalScope,
        graph: &Graph,
        earlier: Option<&Plan>,
    ) -> Vec<Arc<Compiled>> {
        let is_in_group = lexical_scope.graphs.len() > 1;
        let place =
            node::NodeContext { registry: self.registry, graph, folder: &lexical_scope.folder, is_in_group };
        let mut found: FxHashMap<Callee, Result<Arc<Group>>> = FxHashMap::default();
        let compile = |(index, (name, node)): (usize, (&SmolStr, _))| {
            let before = earlier.and_then(|plan| {
                let (index, written) = plan.graph.node_near(index, name)?;
                Some((&plan.nodes[index], written))
            });
            let unedited = before.filter(|(_, written)| written.is_same(node)).map(|(compiled, _)| compiled);
            let callee = match unedited.map(|compiled| (compiled, &compiled.role)) {
                Some((_, Role::Call(callee, _))) => Some(callee.clone()),
                Some((compiled, _)) => return compiled.clone(),
                None => node::callee(node).ok().flatten(),
            };
            let called_before = before.and_then(|(compiled, _)| compiled.group());
            let group = callee.map(|callee| {
                found
                    .entry(callee)
                    .or_insert_with_key(|callee| self.group(lexical_scope, callee, called_before))
                    .clone()
            });
            match (unedited, &group, called_before) {
                (Some(compiled), Some(Ok(group)), Some(before)) if Arc::ptr_eq(group, before) => {
                    compiled.clone()
                }
                _ => Arc::new(node::compile(name, node, group, &place)),
            }
        };
        graph.nodes().enumerate().map(compile).collect()
    }

    /// `earlier` is what the same call ran the last time.
    fn group(
        &mut self,
        lexical_scope: &LexicalScope,
        callee: &Callee,
        earlier: Option<&Arc<Group>>,
    ) -> Result<Arc<Group>> {
        let name = callee.name();
        let lexical_scope = self.lexical_scope_of(lexical_scope, callee)?;
        let address = lexical_scope.graphs[lexical_scope.graphs.len() - 1].address();
        if let Some(start) = self.calling.iter().position(|caller| caller.0 == address) {
            let circle = self.calling[start..].iter().map(|caller| &caller.1).chain([name]);
            let names: Vec<_> = circle.map(|name| format!("`{name}`")).collect();
            return Err(NodeError::Other(format!("the group calls itself: {}", names.join(" → "))));
        }
        if let Some(known) = self.groups.get(&address) {
            return Ok(known.clone());
        }
        limits::GROUP_DEPTH.check(self.calling.len() + 1)?;
        self.calling.push((address, name.clone()));
        let plan = self.plan(&lexical_scope, earlier.map(|group| &group.plan));
        self.calling.pop();
        let is_unchanged = |earlier: &&Arc<Group>| {
            let is_same_body = earlier.plan.graph.address() == address && earlier.plan.path == plan.path;
            let has_same_nodes = earlier.plan.nodes.iter().zip(&plan.nodes).all(|(a, b)| Arc::ptr_eq(a, b));
            earlier.name == *name && is_same_body && has_same_nodes
        };
        let group = earlier.filter(is_unchanged).cloned().unwrap_or_else(|| Arc::new(group::of(name, plan)));
        self.groups.insert(address, group.clone());
        Ok(group)
    }

    /// A whole file or a group from it, or else a group from the nearest enclosing graph that has one of that name.
    fn lexical_scope_of(&mut self, caller: &LexicalScope, callee: &Callee) -> Result<LexicalScope> {
        let name = callee.name();
        let mut lexical_scope = match callee {
            Callee::Local(_) => caller.clone(),
            Callee::File(file) | Callee::InFile { file, .. } => {
                let open = || {
                    let (graph, folder) = self.library.open(file, &caller.folder)?;
                    Ok(LexicalScope { graphs: vec![graph], folder, path: None })
                };
                self.files.entry((caller.folder.clone(), file.clone())).or_insert_with(open).clone()?
            }
        };
        let body_in = |graph: &Graph| match callee {
            Callee::File(_) => Some(graph.clone()),
            _ => graph.group(name),
        };
        let nearest = lexical_scope
            .graphs
            .iter()
            .enumerate()
            .rev()
            .find_map(|(depth, graph)| Some((depth, body_in(graph)?)));
        let Some((depth, body)) = nearest else {
            let known = lexical_scope.graphs.iter().flat_map(Graph::group_names);
            return Err(library::or_bundled(name, Unknown::new("group", name, known)));
        };
        lexical_scope.graphs.truncate(depth + 1);
        lexical_scope.graphs.push(body);
        if let Some(path) = &mut lexical_scope.path {
            path.truncate(depth);
            path.push(name.clone());
        }
        Ok(lexical_scope)
    }
}
