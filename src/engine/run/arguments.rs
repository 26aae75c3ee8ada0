//! The state of one run of a plan, and what it hands to a node.

use super::outcome::Outcome;
use crate::base::digest::{Digest, Digester};
use crate::base::sources::Sources;
use crate::engine::binding::Surroundings;
use crate::engine::plan::{Compiled, Plan, Port};
use crate::engine::scope::Scope;
use crate::node::{Argument, Flow, Mode, Result, Spec};
use crate::shape::{Edit, Item, Keyed, Scalar, Shapes};
use smallvec::SmallVec;
use smol_str::SmolStr;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

/// One for each input.
pub type Arguments = SmallVec<[Argument; 8]>;

/// One for each input that differs from item to item.
pub type Varying = SmallVec<[Argument; 2]>;

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub scope: &'a Scope,
    /// It is looked at, though nothing may be wired to it.
    pub preview: Option<Port>,
    outcomes: Vec<OnceLock<Arc<Outcome>>>,
}

/// The nodes whose outcomes a node needs.
pub struct Needed {
    pub nodes: SmallVec<[usize; 4]>,
    /// A switch knows no more than its condition until that has been evaluated.
    pub is_complete: bool,
}

impl<'a> Run<'a> {
    pub fn new(plan: &'a Plan, scope: &'a Scope) -> Self {
        Self { plan, scope, preview: None, outcomes: plan.nodes.iter().map(|_| OnceLock::new()).collect() }
    }

    pub fn previewing(mut self, preview: Option<Port>) -> Self {
        self.preview = preview;
        self
    }

    /// A bit for each output that a node must make.
    pub fn demand(&self, node: usize) -> u64 {
        if !self.plan.nodes[node].spec.as_ref().is_some_and(|spec| spec.makes_outputs_on_demand) {
            return u64::MAX;
        }
        let shown = self.plan.output_ports().chain(self.preview).filter(|port| port.node == node);
        shown.fold(self.plan.links[node].taken | 1, |demand, port| demand | 1 << port.output)
    }

    pub fn outcome(&self, node: usize) -> Option<&Arc<Outcome>> {
        self.outcomes[node].get()
    }

    /// The schedule gives out each node once.
    pub fn settle(&self, node: usize, outcome: Arc<Outcome>) {
        self.outcomes[node].set(outcome).ok();
    }

    /// Of the nodes that have run, in the file's order.
    pub fn outcomes(&self) -> impl Iterator<Item = (usize, &Arc<Outcome>)> + Clone {
        self.outcomes.iter().enumerate().filter_map(|(node, outcome)| Some((node, outcome.get()?)))
    }

    pub fn into_outcomes(self) -> Vec<Option<Arc<Outcome>>> {
        self.outcomes.into_iter().map(OnceLock::into_inner).collect()
    }

    pub fn flow(&self, port: Port) -> Option<&Flow> {
        self.outcome(port.node)?.results.flows.get(port.output)
    }

    pub fn needed_by(&self, node: usize) -> Needed {
        let compiled = &self.plan.nodes[node];
        let link = &self.plan.links[node];
        let chooses =
            |spec: &&Spec| spec.mode == Mode::Choose && !compiled.is_bypassed && !link.sources.is_empty();
        let Some(spec) = compiled.spec.as_deref().filter(chooses) else {
            return Needed { nodes: link.upstream().collect(), is_complete: true };
        };
        let feeding = |input: usize| {
            let wires = compiled.inlets.iter().zip(link.upstream());
            wires.filter(move |(inlet, _)| inlet.input == input).map(|(_, node)| node)
        };
        let mut nodes: SmallVec<[usize; 4]> = feeding(0).collect();
        let is_complete = nodes.iter().all(|&node| self.outcome(node).is_some());
        if is_complete
            && let Ok(Argument::Scalar(Scalar::Number(holds))) =
                self.argument(node, spec, 0, &self.origin(node), "")
        {
            nodes.extend(feeding(if holds == 0.0 { 2 } else { 1 }));
        }
        Needed { nodes, is_complete }
    }

    /// Of a node and everything upstream of it, once its inputs have their outcomes.
    pub fn key(&self, node: usize, sources: &Sources) -> Digest {
        let compiled = &self.plan.nodes[node];
        let mut key = Digester::default();
        key.add(&self.plan.links[node].digest).add(&compiled.needs.reads_files.then_some(sources.generation));
        key.add(&self.demand(node));
        self.feed_definition(compiled, &mut key);
        for input in self.needed_by(node).nodes {
            key.add(&self.outcome(input).map(|outcome| outcome.key));
        }
        key.finish()
    }

    /// What the file says of a node, and the values of the parameters that it reads.
    pub fn feed_definition(&self, node: &Compiled, key: &mut Digester) {
        key.add(&node.digest);
        for name in &node.parameters {
            key.add(&self.scope.parameters.iter().find(|parameter| parameter.0 == *name));
        }
    }

    /// What a node works on when it has no list. Its `key` gives it random numbers of its own.
    pub fn origin(&self, node: usize) -> Cow<'a, Item> {
        let mut origin = Cow::Borrowed(&self.scope.origin);
        for part in &self.plan.nodes[node].key {
            origin.to_mut().id = origin.id.named_child(part);
        }
        origin
    }

    fn inlet(&self, node: usize, inlet: usize) -> Option<Flow> {
        let source = self.plan.links[node].sources.get(inlet)?;
        match (self.flow(source.port)?, source.mark) {
            (Flow::Shapes(shapes), Some(mark)) => Some(Flow::Shapes(shapes.edited(Edit::Mark(mark)))),
            (flow, _) => Some(flow.clone()),
        }
    }

    pub fn argument(
        &self,
        node: usize,
        spec: &Spec,
        index: usize,
        item: &Item,
        label: &str,
    ) -> Result<Argument> {
        let compiled = &self.plan.nodes[node];
        let input = &spec.inputs[index];
        let mut locals = Vec::new();
        for &named in compiled.named.iter().filter(|_| !input.is_name) {
            if let Argument::Scalar(value) = self.argument(node, spec, named, item, label)? {
                locals.push((spec.inputs[named].name.clone(), value));
            }
        }
        let work_out = |item: &Item| {
            let around = Surroundings {
                scope: self.scope,
                item,
                flow: &|inlet| self.inlet(node, inlet),
                folder: &self.plan.folder,
                label,
                salt: compiled.salt,
                locals: &locals,
            };
            compiled.bindings[index].work_out(input, around)
        };
        let list = input.for_each_of.and_then(|list| spec.position(list));
        let argument = match list.map(|list| self.argument(node, spec, list, item, label)).transpose()? {
            Some(Argument::Shapes(list)) => column(&list, work_out),
            _ => work_out(item),
        };
        argument.map_err(|error| if error.fails_whole_node() { error } else { error.in_input(&input.name) })
    }

    /// The arguments that all items share, with stand-ins for the others.
    pub fn shared_arguments(&self, node: usize, spec: &Spec) -> Result<Arguments> {
        let shared = |index: usize| {
            if self.plan.nodes[node].varying.contains(&index) {
                Ok(Argument::Scalar(0.0.into()))
            } else {
                self.argument(node, spec, index, &self.scope.origin, "")
            }
        };
        (0..spec.inputs.len()).map(shared).collect()
    }

    pub fn varying_arguments(
        &self,
        node: usize,
        spec: &Spec,
        shared: &[Argument],
        item: &Item,
    ) -> Result<Varying> {
        let varying = &self.plan.nodes[node].varying;
        let mut values = Varying::new();
        let mut label = SmolStr::default();
        for (index, input) in spec.inputs.iter().enumerate().take(varying.last().map_or(0, |last| last + 1)) {
            let mut argument = &shared[index];
            if varying.contains(&index) {
                values.push(self.argument(node, spec, index, item, &label)?);
                argument = &values[values.len() - 1];
            }
            if let (true, Argument::Scalar(Scalar::Text(text))) = (input.keys_random, argument) {
                label = text.clone();
            }
        }
        Ok(values)
    }

    /// The first item that a node works on and all the arguments for it, if it has such.
    pub fn first_call(&self, node: usize) -> Option<(Item, Arguments)> {
        let compiled = &self.plan.nodes[node];
        let spec = compiled.spec.as_deref().filter(|_| self.plan.fault(node).is_none())?;
        let mut arguments = self.shared_arguments(node, spec).ok()?;
        let item = match compiled.subject.map(|subject| &arguments[subject]) {
            Some(Argument::Shapes(items)) => items.first()?,
            _ => self.origin(node).into_owned(),
        };
        let values = self.varying_arguments(node, spec, &arguments, &item).ok()?;
        compiled.varying.iter().zip(values).for_each(|(&index, value)| arguments[index] = value);
        Some((item, arguments))
    }
}

/// A scalar input's value for each item of a list.
fn column(list: &Shapes, work_out: impl Fn(&Item) -> Result<Argument>) -> Result<Argument> {
    let mut values = Vec::with_capacity(list.len());
    for (index, item) in list.iter().enumerate() {
        if let Argument::Scalar(value) = work_out(&item).map_err(|error| error.in_item(index, &item))? {
            values.push(value);
        }
    }
    Ok(Argument::Column(Keyed::new(Digest::of(&values), values)))
}
