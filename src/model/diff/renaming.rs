//! Finding which node of a newer graph each node of an older one has become.

use crate::base::digest::{Digest, Digester};
use crate::document::{Graph, Node, Value, Wire, free_name};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

const OLD: usize = 0;
const NEW: usize = 1;

/// What becomes of nodes that a sign does not tell apart.
#[derive(Clone, Copy, PartialEq)]
enum Twins {
    Wait,
    PairInOrder,
}

/// The older graph, with the names that its nodes have in the newer. Its items then have their identities there too.
pub fn renamed_like(old: &Graph, new: &Graph) -> Graph {
    let mut pairing = Pairing { graphs: [old, new], new_names: IndexMap::new(), taken: FxHashSet::default() };
    // The surest signs come first: a key, a name, equal content, and then a place in the wiring.
    pairing.pair_by(Twins::Wait, |_, _, node| Some(Digest::of(&(node.kind(), node.key()?))));
    pairing.pair_by(Twins::Wait, |_, name, _| Some(Digest::of(name)));
    for twins in [Twins::Wait, Twins::PairInOrder] {
        let new_names = pairing.new_names.clone();
        let taken = pairing.taken.clone();
        let name_in_new =
            |side, name: &SmolStr| if side == OLD { new_names.get(name) } else { taken.get(name) }.cloned();
        pairing.pair_by(twins, |side, _, node| Some(content(node, |name| name_in_new(side, name))));
        pairing.pair_by_wires();
    }

    let Pairing { new_names, taken, .. } = pairing;
    let mut names: FxHashMap<SmolStr, SmolStr> = FxHashMap::default();
    for (name, _) in old.nodes() {
        let aside = || free_name(name, |name| old.node(name).or(new.node(name)).is_some());
        let wanted = new_names.get(name).cloned().or_else(|| taken.contains(name).then(aside));
        names.extend(wanted.filter(|wanted| wanted != name).map(|wanted| (name.clone(), wanted)));
    }
    let mut renamed = old.clone();
    renamed.rename_nodes(&names);
    for name in old.group_names() {
        if let Some((own, other)) = old.group(name).zip(new.group(name)) {
            renamed.set_group(name, renamed_like(&own, &other));
        }
    }
    renamed
}

struct Pairing<'a> {
    /// The old, and the new.
    graphs: [&'a Graph; 2],
    new_names: IndexMap<SmolStr, SmolStr>,
    taken: FxHashSet<SmolStr>,
}

impl Pairing<'_> {
    fn is_free(&self, side: usize, name: &SmolStr) -> bool {
        if side == OLD { !self.new_names.contains_key(name) } else { !self.taken.contains(name) }
    }

    fn pair(&mut self, old: &SmolStr, new: &SmolStr) {
        self.new_names.insert(old.clone(), new.clone());
        self.taken.insert(new.clone());
    }

    /// Pairs the free nodes that have one key.
    fn pair_by(&mut self, twins: Twins, key: impl Fn(usize, &SmolStr, Node) -> Option<Digest>) {
        let mut alike = IndexMap::<Digest, [Vec<&SmolStr>; 2]>::new();
        for (side, graph) in self.graphs.into_iter().enumerate() {
            for (name, node) in graph.nodes().filter(|(name, _)| self.is_free(side, name)) {
                key(side, name, node)
                    .into_iter()
                    .for_each(|key| alike.entry(key).or_default()[side].push(name));
            }
        }
        for [old, new] in alike
            .into_values()
            .filter(|[old, new]| twins == Twins::PairInOrder || old.len().max(new.len()) == 1)
        {
            old.into_iter().zip(new).for_each(|(old, new)| self.pair(old, new));
        }
    }

    /// Pairs free nodes of one kind that are wired to the same output, or to the same input of a pair.
    fn pair_by_wires(&mut self) {
        let [old, new] = self.graphs;
        for (name, wire) in old.outputs() {
            let other = new.outputs().find(|(other, _)| *other == name);
            self.pair_sources([vec![wire], other.into_iter().map(|(_, wire)| wire).collect()]);
        }
        let mut done = 0;
        while let Some((own, other)) = self.new_names.get_index(done) {
            done += 1;
            let Some((own, other)) = old.node(own).zip(new.node(other)) else { continue };
            for (field, value) in own.fields() {
                self.pair_sources([value.wires(), other.get(field).map(Value::wires).unwrap_or_default()]);
            }
        }
    }

    fn pair_sources(&mut self, wires: [Vec<Wire>; 2]) {
        let free = |side: usize| {
            wires[side].iter().map(|wire| &wire.node).filter(|name| self.is_free(side, name)).collect()
        };
        let [old, new]: [Vec<&SmolStr>; 2] = [OLD, NEW].map(free);
        for (old, new) in old.into_iter().zip(new) {
            let kinds = self.graphs[OLD].node(old).zip(self.graphs[NEW].node(new));
            let is_alike = kinds.is_some_and(|(old, new)| old.kind().eq_ignore_ascii_case(new.kind()));
            if is_alike && self.is_free(OLD, old) && self.is_free(NEW, new) {
                self.pair(old, new);
            }
        }
    }
}

/// Its kind and its fields in any order. A wire is known only by the `name` of a node that has been paired.
fn content(node: Node, name: impl Fn(&SmolStr) -> Option<SmolStr>) -> Digest {
    let known =
        |wire: &Wire| vec![Wire { node: name(&wire.node).unwrap_or_default(), output: wire.output.clone() }];
    let mut fields: Vec<_> = node.fields().map(|(field, value)| (field, value.rewired(&known))).collect();
    fields.sort_by_key(|(field, _)| *field);
    Digester::default().add(node.kind().to_lowercase().as_str()).add(&fields).finish()
}
