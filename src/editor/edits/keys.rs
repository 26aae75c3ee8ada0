//! Giving nodes a `key`, so that their items' identities and their random numbers outlive their names.

use crate::document::{Graph, KEY, KeyPart, Node};
use crate::editor::session::Session;
use crate::node::{Job, PortType, Spec};
use smol_str::SmolStr;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

/// Keys are drawn at random from so many that none comes back after a deletion, or meets one from another branch of
/// the file.
const KEYS: Range<u64> = 100_000_000_000..1_000_000_000_000;

/// Gives a new key to each of these nodes that makes items or draws numbers, or has the key of its original.
pub fn give_keys(session: &mut Session, nodes: &[SmolStr]) {
    let has_key = |name: &str| {
        takes_key(session, name) && session.graph().node(name).is_some_and(|node| node.key().is_some())
    };
    let nodes: Vec<&SmolStr> =
        nodes.iter().filter(|name| name_matters(session, name) || has_key(name)).collect();
    if nodes.is_empty() {
        return;
    }
    session.edit(|graph| {
        for node in nodes {
            let key = KEYS.start + RandomState::new().hash_one(node) % (KEYS.end - KEYS.start);
            graph.set_input(node, KEY, (key as f64).into());
        }
    });
}

/// Whether renaming the node would change identities or random numbers, if it had no key.
pub fn name_matters(session: &Session, name: &str) -> bool {
    let node = session.graph().node(name).zip(session.typed.spec(name));
    node.is_some_and(|(node, spec)| goes_by_key(node, spec))
}

fn takes_key(session: &Session, name: &str) -> bool {
    session.typed.spec(name).is_some_and(|spec| spec.input(KEY).is_none())
}

pub(super) fn goes_by_key(node: Node, spec: &Spec) -> bool {
    let gives_shapes = spec.outputs.iter().any(|output| output.carries == PortType::Shapes);
    let marks_items = gives_shapes && (!spec.keeps_identity() || spec.role.job == Job::Mirrors);
    (marks_items || node.is_group_call() || node.calls_random())
        && !node.is_group_input()
        && spec.input(KEY).is_none()
}

/// What stands for a node: its key, or else its name.
pub(super) fn key_of(name: &SmolStr, node: Node) -> Vec<KeyPart> {
    node.key().unwrap_or_else(|| vec![KeyPart::Name(name.clone())])
}

/// Before a node is renamed, writes down the name that has stood for it.
pub(super) fn keep_name_as_key(graph: &mut Graph, name: &SmolStr) {
    if let Some(node) = graph.node(name) {
        graph.set_input(name, KEY, KeyPart::written(&key_of(name, node)));
    }
}
