//! Giving nodes a `key`, so that their items' identities and their random numbers outlive their names.

use super::state::Session;
use crate::document::{Graph, KEY, KeyPart, Node};
use crate::node::{PortType, Spec};
use smol_str::SmolStr;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

/// Keys are drawn at random from so many that none comes back after a deletion, or meets one from another branch of
/// the file.
const KEYS: Range<u64> = 100_000_000_000..1_000_000_000_000;

impl Session {
    /// Gives a new key to each of these nodes that makes items or draws numbers, or has the key of its original.
    pub(super) fn give_keys(&mut self, nodes: &[SmolStr]) {
        let has_key = |name: &str| {
            self.takes_key(name) && self.graph().node(name).is_some_and(|node| node.key().is_some())
        };
        let nodes: Vec<&SmolStr> =
            nodes.iter().filter(|name| self.goes_by_key(name) || has_key(name)).collect();
        if nodes.is_empty() {
            return;
        }
        self.edit(|graph| {
            for node in nodes {
                let key = KEYS.start + RandomState::new().hash_one(node) % (KEYS.end - KEYS.start);
                graph.set_input(node, KEY, (key as f64).into());
            }
        });
    }

    /// Whether renaming the node would change identities or random numbers, if it had no key.
    pub(super) fn goes_by_key(&self, name: &str) -> bool {
        let node = self.graph().node(name).zip(self.typed.spec(name));
        node.is_some_and(|(node, spec)| goes_by_key(node, spec))
    }

    fn takes_key(&self, name: &str) -> bool {
        self.typed.spec(name).is_some_and(|spec| spec.input(KEY).is_none())
    }
}

pub(super) fn goes_by_key(node: Node, spec: &Spec) -> bool {
    let gives_shapes = spec.outputs.iter().any(|output| output.carries == PortType::Shapes);
    let marks_items = gives_shapes && (!spec.keeps_identity() || spec.kind == "mirror");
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
