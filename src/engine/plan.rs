//! A graph made ready to run: kinds found, wires resolved, expressions parsed, loops broken.

use super::binding::Binding;
use crate::base::digest::Digest;
use crate::base::words::Unknown;
use crate::document::{Graph, Wire};
use crate::node::{NodeError, Result, Spec};
use smol_str::SmolStr;
use std::sync::Arc;

/// An output of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Port {
    pub node: usize,
    pub output: usize,
}

/// What a node does.
#[derive(Clone, Default)]
pub enum Work {
    /// Its spec's function.
    #[default]
    Function,
    /// Gives the group's Shapes input with this index.
    GroupInput(usize),
    /// Runs its `body`.
    Group,
    /// Passes on its first Shapes input.
    Bypass,
}

#[derive(Default)]
pub struct Planned {
    pub name: SmolStr,
    /// `None` if its kind or group is not known.
    pub spec: Option<Arc<Spec>>,
    pub work: Work,
    /// The group that it calls, even if the call is faulty.
    pub body: Option<Arc<Plan>>,
    /// One for each of the spec's inputs; none if the node is faulty.
    pub bindings: Vec<Binding>,
    /// For each binding, whether it differs from item to item.
    pub varies: Vec<bool>,
    /// The input whose items it works on one by one.
    pub subject: Option<usize>,
    pub salt: f64,
    /// It reads a file, or its group does.
    pub reads_files: bool,
    /// Of all that the file says of it, and of its group's body.
    pub digest: Digest,
    pub fault: Option<NodeError>,
    pub warnings: Vec<String>,
}

impl Planned {
    pub fn ports(&self) -> impl Iterator<Item = Port> + '_ {
        self.bindings.iter().flat_map(Binding::ports)
    }
}

pub struct Plan {
    pub graph: Graph,
    /// The names of the groups that lead to it in the file being evaluated; `None` if it is from a library.
    pub path: Option<Vec<SmolStr>>,
    /// What its file paths are relative to.
    pub folder: std::path::PathBuf,
    pub nodes: Vec<Planned>,
    pub outputs: Vec<(SmolStr, Result<Port>)>,
    /// The names of a group's Shapes inputs.
    pub inputs: Vec<SmolStr>,
    /// The names in its expressions that are not parameters, those of the groups that it calls included.
    pub tags_read: Vec<SmolStr>,
    pub calls_random: bool,
    /// Its result may differ when a draft is wanted.
    pub may_draft: bool,
    pub digest: Digest,
}

impl Plan {
    pub fn port(&self, wire: &Wire) -> Result<Port> {
        find_port(&self.graph, |node| self.nodes[node].spec.as_deref(), wire)
    }

    pub fn first_port(&self, node: &str) -> Option<Port> {
        Some(Port { node: self.graph.node_index(node)?, output: 0 })
    }

    pub fn output_ports(&self) -> impl Iterator<Item = Port> + '_ {
        self.outputs.iter().filter_map(|(_, port)| port.as_ref().ok().copied())
    }

    /// For each node, whether an output depends on it.
    pub fn needed(&self) -> Vec<bool> {
        let (mut needed, mut pending) =
            (vec![false; self.nodes.len()], self.output_ports().collect::<Vec<_>>());
        while let Some(Port { node, .. }) = pending.pop() {
            if !std::mem::replace(&mut needed[node], true) {
                pending.extend(self.nodes[node].ports());
            }
        }
        needed
    }
}

/// A node without a spec fails anyway, so any output of it will do.
pub fn find_port<'a>(graph: &Graph, spec: impl Fn(usize) -> Option<&'a Spec>, wire: &Wire) -> Result<Port> {
    let unknown =
        || Unknown::new("node", &wire.node, graph.nodes().map(|(name, _)| name.as_str()).take(2000));
    let node = graph.node_index(&wire.node).ok_or_else(unknown)?;
    Ok(Port { node, output: spec(node).map_or(Ok(0), |spec| spec.output(wire.output.as_deref()))? })
}

/// Makes one node of every loop faulty, which leaves it no wires. It walks without recursion.
pub fn break_loops(nodes: &mut [Planned]) {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        Not,
        Open,
        Done,
    }
    let mut visits = vec![Visit::Not; nodes.len()];
    let mut trail: Vec<(usize, Vec<Port>)> = Vec::new();
    for root in 0..nodes.len() {
        let mut next = Some(root);
        loop {
            match next.map(|node| (node, visits[node])) {
                Some((node, Visit::Not)) => {
                    visits[node] = Visit::Open;
                    trail.push((node, nodes[node].ports().collect()));
                }
                Some((node, Visit::Open)) => {
                    let members =
                        trail.iter().rev().map(|step| step.0).take_while(|&member| member != node).take(8);
                    let names: Vec<_> = [node]
                        .into_iter()
                        .chain(members)
                        .chain([node])
                        .map(|member| format!("`{}`", nodes[member].name))
                        .collect();
                    if let Some((last, ports)) = trail.last_mut() {
                        ports.clear();
                        nodes[*last].bindings.clear();
                        nodes[*last].fault =
                            Some(NodeError::Other(format!("the wires run in a loop: {}", names.join(" → "))));
                    }
                }
                _ => {}
            }
            let Some((node, ports)) = trail.last_mut() else { break };
            next = ports.pop().map(|port| port.node);
            if next.is_none() {
                visits[*node] = Visit::Done;
                trail.pop();
            }
        }
    }
}
