//! Keeping identities unique on every wire, from the graph alone.
//!
//! A node that makes new things marks them as its own. One that passes things on does not, so a list that forks and
//! is joined again would hold twins: a box, and the same box moved. The later wire of such a pair marks its items.

use crate::document::KeyPart;
use crate::engine::plan::{Compiled, Link, Port, Twin};
use crate::node::{Lineage, PortType};
use crate::shape::Identity;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use std::sync::Arc;

/// The forks that a list's items may have come through unmarked.
type Forks = Rc<FxHashSet<Port>>;

/// `order` has each node after those that it is wired to.
pub fn trace(nodes: &[Arc<Compiled>], links: &mut [Link], order: &[usize]) {
    label(nodes, links);
    let mut walk = Walk { nodes, takers: FxHashMap::default(), forks: FxHashMap::default() };
    for (node, link) in nodes.iter().zip(&*links) {
        for (input_wire, source) in node.input_wires.iter().zip(&link.sources) {
            if input_wire.wants == PortType::Shapes {
                *walk.takers.entry(walk.stream(source.port)).or_default() += 1;
            }
        }
    }
    for &node in order {
        walk.visit(node, links);
    }
}

fn label(nodes: &[Arc<Compiled>], links: &mut [Link]) {
    let mut taken = FxHashSet::default();
    for (node, link) in nodes.iter().zip(links) {
        let by_name = |name| Identity::of(&("name", name));
        let by_key = match &node.key[..] {
            [] => by_name(&node.name),
            [KeyPart::Name(name)] => by_name(name),
            parts => Identity::of(&("key", parts)),
        };
        // A node that was copied in a text editor has the key of its original.
        let label = [by_key, by_name(&node.name), by_name(&node.name).child("again")]
            .into_iter()
            .find(|label| taken.insert(*label))
            .unwrap_or(by_key);
        link.shares_key = label != by_key;
        let outputs = node.spec.iter().flat_map(|spec| &spec.outputs).filter(|_| node.makes_identities());
        let marks = outputs.map(|output| label.child(&output.name)).collect();
        let key = node.key.last().filter(|part| matches!(part, KeyPart::Number(_))).map(Identity::of);
        link.lineage = Lineage { label, marks, format_1_key: key };
    }
}

struct Walk<'a> {
    nodes: &'a [Arc<Compiled>],
    /// How many wires from each stream have yet to be visited.
    takers: FxHashMap<Port, usize>,
    /// The forks of each stream that has any.
    forks: FxHashMap<Port, Forks>,
}

impl Walk<'_> {
    /// The outputs of a node that passes items on are one stream, since an item may come out of any.
    fn stream(&self, port: Port) -> Port {
        if self.nodes[port.node].makes_identities() { port } else { Port { output: 0, ..port } }
    }

    /// The last wire from a stream gets the set itself, so a chain of merges never copies it.
    fn take(&mut self, port: Port) -> Forks {
        let stream = self.stream(port);
        let left = self.takers.entry(stream).or_insert(1);
        *left -= 1;
        if *left == 0 { self.forks.remove(&stream) } else { self.forks.get(&stream).cloned() }
            .unwrap_or_default()
    }

    fn visit(&mut self, index: usize, links: &mut [Link]) {
        let node = &self.nodes[index];
        let Some(spec) = &node.spec else { return };
        let mut passed = Forks::default();
        let mut first = 0;
        let input_wires = &node.input_wires[..links[index].sources.len()];
        for wires in input_wires.chunk_by(|a, b| a.input == b.input) {
            if wires[0].wants == PortType::Shapes {
                let joined = self.join(index, first..first + wires.len(), links);
                if node.passes_on(wires[0].input) {
                    passed = union(passed, joined);
                }
            }
            first += wires.len();
        }
        for output in 0..spec.outputs.len() {
            let stream = Port { node: index, output };
            let Some(&takers) = self.takers.get(&stream) else { continue };
            let mut forks = std::mem::take(&mut passed);
            if takers > 1 {
                Rc::make_mut(&mut forks).insert(stream);
            }
            self.forks.insert(stream, forks);
        }
    }

    /// Marks those of the wires into one input that share a fork with an earlier one.
    fn join(&mut self, node: usize, input_wires: std::ops::Range<usize>, links: &mut [Link]) -> Forks {
        let mut joined = Forks::default();
        let mut times_marked: FxHashMap<Port, usize> = FxHashMap::default();
        for input_wire in input_wires {
            let port = links[node].sources[input_wire].port;
            let forks = self.take(port);
            if forks.is_disjoint(&joined) {
                joined = union(joined, forks);
                continue;
            }
            let times = times_marked.entry(port).or_default();
            *times += 1;
            let output = self.nodes[port.node].spec.as_ref().map(|spec| &spec.outputs[port.output].name);
            let wire = (links[port.node].lineage.label, output, *times);
            links[node].sources[input_wire].twin =
                Some(Twin { mark: links[node].lineage.label.child(wire), number: *times });
        }
        joined
    }
}

fn union(a: Forks, b: Forks) -> Forks {
    let (mut larger, smaller) = if a.len() < b.len() { (b, a) } else { (a, b) };
    if !smaller.is_empty() {
        Rc::make_mut(&mut larger).extend(smaller.iter());
    }
    larger
}
