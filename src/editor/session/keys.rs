//! Giving nodes a `key`, so that what each makes has random numbers of its own, and an identity that outlives its name.

use super::state::Session;
use crate::document::{Graph, KEY, Node, Value};
use crate::node::{PortType, Spec};
use smol_str::SmolStr;

impl Session {
    /// Gives a key that the file has nowhere else to each of these nodes that makes new items.
    pub(super) fn give_keys(&mut self, nodes: &[SmolStr]) {
        let wants_key = |node: &&SmolStr| self.typed.spec(node).is_some_and(|spec| takes_key(spec));
        let nodes: Vec<&SmolStr> = nodes.iter().filter(wants_key).collect();
        if nodes.is_empty() {
            return;
        }
        let highest = highest_key(self.file());
        self.edit(|graph| {
            for (step, node) in (1..).zip(nodes) {
                graph.set_input(node, KEY, (highest + f64::from(step)).into());
            }
        });
    }
}

pub(super) fn takes_key(spec: &Spec) -> bool {
    let makes_items =
        spec.outputs.iter().any(|output| output.carries == PortType::Shapes) && !spec.keeps_identity();
    makes_items && spec.kind != "input" && spec.input(KEY).is_none()
}

/// The key with which a group's node draws the same numbers outside its call as it did within.
pub(super) fn composed(call: Node, member: Node) -> Option<Value> {
    let mut parts = call.key()?;
    parts.extend(member.key().unwrap_or_default());
    Some(match parts[..] {
        [only] => only.into(),
        _ => Value::list(parts.into_iter().map(Value::from)),
    })
}

fn highest_key(graph: &Graph) -> f64 {
    let own = graph.nodes().filter_map(|(_, node)| node.key()).flatten();
    let in_groups = graph.group_names().filter_map(|name| graph.group(name)).map(|group| highest_key(&group));
    // A key that was typed may be too large to count on from.
    own.chain(in_groups).filter(|key| *key < 1e15).fold(0.0, f64::max).floor()
}
