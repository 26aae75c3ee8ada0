//! Which group a call means, and keeping that true when the call moves.
//!
//! A call without a `file` means the group of that name in the nearest graph that encloses it. A scope is the
//! list of those graphs, outermost first. Every edit that adds a group or moves a call goes through this file,
//! because a name can be wrong in two ways: it can replace or hide a group, or be hidden by one.

use crate::document::{BUNDLED, Graph, Node, Value, free_name};
use crate::editor::session::Session;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

/// The scope inside the group that a path of names leads to.
pub fn scope_at(file: &Graph, path: &[SmolStr]) -> Vec<Graph> {
    let mut scope = vec![file.clone()];
    for name in path {
        scope.extend(scope[scope.len() - 1].group(name));
    }
    scope
}

/// The graph on the canvas, after those around it. Empty in a library, where nothing can be edited.
pub fn on_canvas(session: &Session) -> Vec<Graph> {
    session.typed.path.as_ref().map_or_else(Vec::new, |path| scope_at(session.file(), path))
}

/// The group that a name means, after the index of the graph that holds it.
pub fn resolve(scope: &[Graph], name: &str) -> Option<(usize, Graph)> {
    scope.iter().enumerate().rev().find_map(|(depth, graph)| Some((depth, graph.group(name)?)))
}

/// Whether a new group could have this name anywhere in `file` and change what no call means.
pub fn is_unused(file: &Graph, name: &str) -> bool {
    file.group(name).is_none()
        && file.calls_of(name).next().is_none()
        && groups(file).all(|(_, group)| is_unused(&group, name))
}

/// A copy that shares nothing. The engine knows a group by its address, and would take a clone for the original.
pub fn detached(group: Graph) -> Graph {
    let mut file = Graph::default();
    file.set_group("group", group.clone());
    Graph::parse(&file.to_ron()).ok().and_then(|file| file.group("group")).unwrap_or(group)
}

/// Readies the nodes of `source`, which stands in the scope `from`, to move to the last graph of `into`.
///
/// Gives the groups to add there: those of `source` and those that it calls, unless `into` has the same under the
/// same name. One whose name is taken gets another, and its calls follow.
pub fn carry_groups(source: &mut Graph, from: &[Graph], into: &[Graph]) -> IndexMap<SmolStr, Graph> {
    let original = source.clone();
    let from = [from, std::slice::from_ref(&original)].concat();
    let mut transfer = Transfer { from: &from, into, names: FxHashMap::default(), added: IndexMap::new() };
    for name in original.group_names() {
        transfer.carry(&from, name);
    }
    for (call, node) in original.nodes() {
        if let Some(name) = callee(node) {
            source.set_input(call, "group", transfer.carry(&from, name).as_str().into());
        }
    }
    transfer.added
}

/// Keeps the calls in a library's group working once it has left its file.
pub fn point_calls_at(body: &mut Graph, library: &str) {
    body.edit_all(&|graph| {
        for (call, node) in graph.clone().nodes().filter(|(_, node)| node.is_group_call()) {
            if let Some(file) = node.get("file").and_then(Value::as_text) {
                graph.set_input(call, "file", beside(library, file).as_str().into());
            }
        }
    });
    for name in outer_callees(body) {
        edit_outer_calls(body, &name, &|graph, call| graph.set_input(call, "file", library.into()));
    }
}

/// A `file` that is written in a library, as the library's caller would write it.
pub fn beside(library: &str, file: &str) -> String {
    match library.rsplit_once(['/', '\\']) {
        Some((folder, _)) if file != BUNDLED && std::path::Path::new(file).is_relative() => {
            format!("{folder}/{file}")
        }
        _ => file.to_owned(),
    }
}

struct Transfer<'a> {
    from: &'a [Graph],
    into: &'a [Graph],
    /// Each group's new name, by the depth at which it stood and its old name.
    names: FxHashMap<(usize, SmolStr), SmolStr>,
    added: IndexMap<SmolStr, Graph>,
}

impl Transfer<'_> {
    /// Makes the group that `name` means in `scope` callable at the destination, and gives its name there.
    fn carry(&mut self, scope: &[Graph], name: &str) -> SmolStr {
        let Some((depth, mut group)) = resolve(scope, name) else { return name.into() };
        if let Some(known) = self.names.get(&(depth, name.into())) {
            return known.clone();
        }
        if means_the_same(name, scope, self.into) {
            return name.into();
        }
        let new = free_name(name, |new| {
            resolve(self.into, new).is_some()
                || self.added.contains_key(new)
                || (new != name && !self.from.iter().all(|graph| is_unused(graph, new)))
        });
        // Entered first, so that a group which calls itself is carried once.
        self.names.insert((depth, name.into()), new.clone());
        self.added.insert(new.clone(), Graph::empty_group());
        for old in outer_callees(&group) {
            let renamed = self.carry(&scope[..=depth], &old);
            edit_outer_calls(&mut group, &old, &|graph, call| {
                graph.set_input(call, "group", renamed.as_str().into());
            });
        }
        self.added.insert(new.clone(), detached(group));
        new
    }
}

/// Whether a name means equal groups in two scopes, and so do all the names that those call.
fn means_the_same(name: &str, ours: &[Graph], theirs: &[Graph]) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![(SmolStr::new(name), ours, theirs)];
    while let Some((name, ours, theirs)) = pending.pop() {
        match (resolve(ours, &name), resolve(theirs, &name)) {
            (Some((our_depth, our)), Some((their_depth, their))) if are_equal(&our, &their) => {
                if seen.insert((name, our_depth, their_depth)) {
                    for callee in outer_callees(&our) {
                        pending.push((callee, &ours[..=our_depth], &theirs[..=their_depth]));
                    }
                }
            }
            // A call that came without its group takes whichever it finds.
            (None, _) => {}
            _ => return false,
        }
    }
    true
}

fn are_equal(ours: &Graph, theirs: &Graph) -> bool {
    ours.evaluates_like(theirs)
        && (ours.for_each(), ours.varies_with()) == (theirs.for_each(), theirs.varies_with())
        && groups(ours).zip(groups(theirs)).all(|((_, our), (_, their))| are_equal(&our, &their))
}

fn groups(graph: &Graph) -> impl Iterator<Item = (&str, Graph)> {
    graph.group_names().filter_map(|name| Some((name, graph.group(name)?)))
}

/// The name that a node calls, unless it names a file too.
fn callee(node: Node<'_>) -> Option<&SmolStr> {
    if node.is_group_call() && node.get("file").is_none() { node.get("group")?.as_text() } else { None }
}

/// The names that a graph and its groups call, and leave to the graphs around it to define.
fn outer_callees(graph: &Graph) -> Vec<SmolStr> {
    let mut names: Vec<SmolStr> = graph.nodes().filter_map(|(_, node)| callee(node).cloned()).collect();
    names.extend(groups(graph).flat_map(|(_, group)| outer_callees(&group)));
    names.retain(|name| graph.group(name).is_none());
    names.sort_unstable();
    names.dedup();
    names
}

/// Edits each call of `name` that means a group outside `graph`.
fn edit_outer_calls(graph: &mut Graph, name: &str, edit: &dyn Fn(&mut Graph, &str)) {
    if graph.group(name).is_some() {
        return;
    }
    let original = graph.clone();
    for call in original.calls_of(name) {
        edit(graph, call);
    }
    for inner in original.group_names() {
        graph.edit_group(&[inner.into()], |group| edit_outer_calls(group, name, edit));
    }
}
