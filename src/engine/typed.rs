//! What an editor must know of a graph's nodes at once, without evaluating them.

use super::compile::Program;
use crate::document::Graph;
use crate::node::{Input, Spec};
use smol_str::SmolStr;
use std::sync::Arc;

/// A graph with the spec of each node.
#[derive(Default)]
pub struct TypedGraph {
    /// The file's graph, or a group's body.
    pub graph: Graph,
    /// The names of the groups that lead to it in the file; `None` if it is from a library.
    pub path: Option<Vec<SmolStr>>,
    /// Each node's spec; `None` if its kind is not known.
    pub specs: Vec<Option<Arc<Spec>>>,
    /// For each node, the input whose items it works on one by one.
    subjects: Vec<Option<usize>>,
    /// For each node, whether its inputs are worked out for each of some items.
    have_items: Vec<bool>,
}

impl TypedGraph {
    /// The name of the input whose items a node works on one by one.
    pub fn subject(&self, node: &str) -> Option<&SmolStr> {
        Some(&self.spec(node)?.inputs.get(self.subjects[self.graph.node_index(node)?]?)?.name)
    }

    /// Whether an exception can set an input of a node for some items only.
    pub fn can_except(&self, node: &str, input: &Input) -> bool {
        input.of.is_some() || self.graph.node_index(node).is_some_and(|index| self.have_items[index])
    }

    pub fn spec(&self, node: &str) -> Option<&Arc<Spec>> {
        self.specs.get(self.graph.node_index(node)?)?.as_ref()
    }
}

impl Program {
    /// Follows a trail of group calls, and cuts it short where it no longer leads anywhere.
    pub fn typed(&self, trail: &mut Vec<SmolStr>) -> TypedGraph {
        let mut plan = &*self.plan;
        let mut depth = 0;
        while let Some(group) =
            trail.get(depth).and_then(|call| plan.nodes[plan.graph.node_index(call)?].group())
        {
            plan = &group.plan;
            depth += 1;
        }
        trail.truncate(depth);
        TypedGraph {
            graph: plan.graph.clone(),
            path: plan.path.clone(),
            subjects: plan.nodes.iter().map(|node| node.subject).collect(),
            have_items: plan.nodes.iter().map(|node| node.subject.or(node.varies_with).is_some()).collect(),
            specs: plan.nodes.iter().map(|node| node.spec.clone()).collect(),
        }
    }
}
