//! A graph made ready to run: kinds found, expressions parsed, wires resolved, loops broken.

use super::binding::{Binding, InputWire};
use crate::base::digest::Digest;
use crate::base::words::Unknown;
use crate::document::{Graph, KeyPart, Wire};
use crate::expression::Expression;
use crate::node::{Input, Lineage, Needs, NodeError, PortType, Result, Spec};
use crate::shape::Identity;
use smallvec::SmallVec;
use smol_str::SmolStr;
use std::path::PathBuf;
use std::sync::Arc;

/// How many nodes' names are searched for one like a misspelt name.
const MOST_SUGGESTIONS: usize = 2000;

pub struct Plan {
    pub graph: Graph,
    /// The names of the groups that lead to it in the file being evaluated; `None` if it is from a library.
    pub path: Option<Vec<SmolStr>>,
    /// What its file paths are relative to.
    pub folder: PathBuf,
    pub nodes: Vec<Arc<Compiled>>,
    /// A link for each node.
    pub links: Arc<[Link]>,
    pub outputs: Vec<(SmolStr, Result<Port>)>,
}

/// What can be known of a node without looking at the others, so that it outlives edits to them.
#[derive(Default)]
pub struct Compiled {
    pub name: SmolStr,
    /// `None` if its kind or group is not known.
    pub spec: Option<Arc<Spec>>,
    pub role: Role,
    pub is_bypassed: bool,
    /// A binding for each of the spec's inputs; none if the node is faulty.
    pub bindings: Vec<Binding>,
    /// The node's wires, which the bindings refer to by their indices here.
    pub input_wires: Vec<InputWire>,
    /// A later one wins.
    pub exceptions: Vec<Arc<Exception>>,
    /// For each input, the parameters that it reads and that the exceptions of the group's call may change.
    /// It is empty if the node reads none.
    pub exceptable: Vec<Vec<SmolStr>>,
    /// Those that its own exceptions read to omit an item.
    pub exceptable_in_omissions: Vec<SmolStr>,
    /// The inputs whose values differ from item to item.
    pub varying: Vec<usize>,
    /// The inputs that have been given, and so are names in its expressions.
    pub named: Vec<usize>,
    /// The input whose items it works on one by one.
    pub subject: Option<usize>,
    /// The input for whose items a call works out its parameters, though it does not run for each.
    pub varies_with: Option<usize>,
    /// It is an `input` node that also gives the neighbours of its items.
    pub gives_neighbours: bool,
    pub salt: Option<f64>,
    /// What stands for it in identities and seeds: its `key`, or else its name.
    pub key: Vec<KeyPart>,
    /// The parameters that its expressions read.
    pub parameters: Vec<SmolStr>,
    pub needs: Needs,
    /// A digest of all that the file says of the node, and of the group that it calls.
    pub digest: Digest,
    /// A digest of just what the links depend on.
    pub wiring: Digest,
    pub fault: Option<NodeError>,
    pub warnings: Vec<String>,
}

/// What differs for the items that meet a condition.
pub struct Exception {
    pub condition: Expression,
    /// Whether it leaves its items out or brings them back, if it says.
    pub omits: Option<bool>,
    /// Each after the index of its input. None has a wire.
    pub bindings: Vec<(usize, Binding)>,
}

impl Exception {
    pub fn binding(&self, input: usize) -> Option<&Binding> {
        self.bindings.iter().find(|(own, _)| *own == input).map(|(_, binding)| binding)
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.bindings.iter().flat_map(|(_, binding)| binding.expressions()).chain([&self.condition])
    }
}

/// What a node does, unless it is bypassed.
#[derive(Default)]
pub enum Role {
    /// Runs the spec's function.
    #[default]
    Function,
    /// Gives the group's input of this name.
    Input(SmolStr),
    /// Runs a group, if that has been found.
    Call(Callee, Option<Arc<Group>>),
}

/// How a call names its group.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Callee {
    /// A group in this graph, or in one that encloses it.
    Local(SmolStr),
    File(SmolStr),
    InFile {
        file: SmolStr,
        group: SmolStr,
    },
}

/// A node's place among the others.
#[derive(Default)]
pub struct Link {
    /// A source for each of the node's input wires; none if it is faulty.
    pub sources: SmallVec<[Source; 2]>,
    /// A wire that leads nowhere, carries the wrong thing or closes a loop.
    pub fault: Option<NodeError>,
    pub lineage: Lineage,
    /// An earlier node has the same key, so its name must tell it apart.
    pub shares_key: bool,
    /// A bit for each of its first outputs that a wire takes.
    pub taken: u64,
    /// A digest of the fault, the lineage and the marks.
    pub digest: Digest,
}

/// Where a wire comes from.
#[derive(Clone, Copy)]
pub struct Source {
    pub port: Port,
    /// Set if the wire's items may have twins on an earlier wire into the same input.
    pub twin: Option<Twin>,
}

#[derive(Clone, Copy)]
pub struct Twin {
    /// The mark for the items' identities.
    pub mark: Identity,
    /// Counts the wires from this very port that have been marked, from 1.
    pub number: usize,
}

/// An output of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    pub node: usize,
    pub output: usize,
}

/// The body of a group, compiled once for all its calls.
pub struct Group {
    pub name: SmolStr,
    pub plan: Plan,
    /// The group's Shapes and Field inputs, which come first in its spec.
    pub inputs: Vec<(SmolStr, PortType)>,
    /// The inputs that an output depends on. Another, such as the bay of a window, only says where the results go.
    pub used_inputs: Vec<SmolStr>,
    pub spec: Result<Arc<Spec>>,
    pub needs: Needs,
    pub adjustments: Vec<Adjustment>,
    pub digest: Digest,
}

/// What a parameter becomes for the item that a group runs for. It is worked out before the run, so items that end up
/// with equal values still share one.
pub struct Adjustment {
    /// The parameter's place among the group's.
    pub parameter: usize,
    pub expression: Expression,
}

impl Plan {
    pub fn port(&self, wire: &Wire) -> Result<Port> {
        find_port(&self.graph, &self.nodes, wire)
    }

    pub fn output_ports(&self) -> impl Iterator<Item = Port> + '_ {
        self.outputs.iter().filter_map(|(_, port)| port.as_ref().ok().copied())
    }

    /// Why a node cannot run.
    pub fn fault(&self, node: usize) -> Option<&NodeError> {
        self.nodes[node].fault.as_ref().or(self.links[node].fault.as_ref())
    }

    /// For each node, whether an output depends on it.
    pub fn needed(&self) -> Vec<bool> {
        let mut needed = vec![false; self.nodes.len()];
        let mut pending: Vec<usize> = self.output_ports().map(|port| port.node).collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut needed[node], true) {
                pending.extend(self.links[node].upstream());
            }
        }
        needed
    }
}

/// A node without a spec fails anyway, so any output of it will do.
pub fn find_port(graph: &Graph, nodes: &[Arc<Compiled>], wire: &Wire) -> Result<Port> {
    let names = nodes.iter().map(|node| node.name.as_str()).take(MOST_SUGGESTIONS);
    let node = graph.node_index(&wire.node).ok_or_else(|| Unknown::new("node", &wire.node, names))?;
    let output = nodes[node].spec.as_ref().map_or(Ok(0), |spec| spec.output(wire.output.as_deref()))?;
    Ok(Port { node, output })
}

impl Compiled {
    /// The group that it calls, even if the call is faulty or bypassed.
    pub fn group(&self) -> Option<&Arc<Group>> {
        if let Role::Call(_, group) = &self.role { group.as_ref() } else { None }
    }

    /// Whether an input is worked out for each of some items.
    pub fn has_items_for(&self, input: &Input) -> bool {
        self.subject.or(self.varies_with).is_some() || input.for_each_of.is_some() || input.is_deferred
    }

    pub fn exceptable_in(&self, input: usize) -> &[SmolStr] {
        self.exceptable.get(input).map_or(&[], Vec::as_slice)
    }

    /// The input from which an exception omits items.
    pub fn main_list(&self) -> Option<usize> {
        let first = self.spec.as_ref()?.first_shapes();
        let is_wired = |input: &usize| self.input_wires.iter().any(|wire| wire.input == *input);
        self.subject.or(self.varies_with).or(first.filter(is_wired))
    }

    /// Whether the items that come in by an input may go out again as the same things.
    pub fn passes_on(&self, input: usize) -> bool {
        self.is_bypassed || self.spec.as_ref().is_some_and(|spec| spec.inputs[input].is_passed_on)
    }

    /// Whether all its items are new things.
    pub fn makes_identities(&self) -> bool {
        !self.is_bypassed && self.spec.as_ref().is_some_and(|spec| !spec.keeps_identity())
    }
}

impl Callee {
    pub fn name(&self) -> &SmolStr {
        match self {
            Self::Local(name) | Self::File(name) | Self::InFile { group: name, .. } => name,
        }
    }
}

impl Link {
    /// The nodes that its wires come from.
    pub fn upstream(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        self.sources.iter().map(|source| source.port.node)
    }
}

impl Group {
    /// A message of one of its nodes, as a call tells it.
    pub fn about(&self, node: usize, message: impl std::fmt::Display) -> String {
        format!("in group `{}`, node `{}`: {message}", self.name, self.plan.nodes[node].name)
    }
}
