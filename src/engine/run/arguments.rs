//! The state of one run of a plan, and what it hands to a node.

use super::exceptions;
use super::outcome::Outcome;
use crate::base::digest::{Digest, Digester};
use crate::base::sources::Sources;
use crate::document::KeyPart;
use crate::engine::binding::BindingContext;
use crate::engine::handed_down::HandedDown;
use crate::engine::plan::{Compiled, Plan, Port};
use crate::engine::scope::Scope;
use crate::exchange::Location;
use crate::node::{Argument, Flow, Mode, Remarks, Result, Spec};
use crate::shape::{Edit, Identity, Item, Keyed, Scalar, Seed, Shapes};
use smallvec::SmallVec;
use smol_str::SmolStr;

use std::sync::{Arc, OnceLock};

/// An argument for each input.
pub type Arguments = SmallVec<[Argument; 8]>;

/// An argument for each input that differs from item to item.
pub type Varying = SmallVec<[Argument; 2]>;

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub scope: &'a Scope,
    /// An output that is being looked at, though nothing may be wired to it.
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

    /// The outcomes of the nodes that have run, in the file's order.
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
            let wires = compiled.input_wires.iter().zip(link.upstream());
            wires.filter(move |(input_wire, _)| input_wire.input == input).map(|(_, node)| node)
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

    /// The memo key of a node and everything upstream of it, once its inputs have their outcomes.
    pub fn key(&self, node: usize, sources: &Sources, location: Option<&Location>) -> Digest {
        let compiled = &self.plan.nodes[node];
        let mut key = Digester::default();
        key.add(&self.plan.links[node].digest).add(&compiled.needs.reads_files.then_some(sources.generation));
        key.add(&location.filter(|_| compiled.needs.reads_location));
        key.add(&self.demand(node)).add(&self.scope.origin.seed);
        self.feed_definition(compiled, &mut key);
        for input in self.needed_by(node).nodes {
            key.add(&self.outcome(input).map(|outcome| outcome.key));
        }
        key.finish()
    }

    /// What the file says of a node, and the values of the parameters that it reads.
    pub fn feed_definition(&self, node: &Compiled, key: &mut Digester) {
        key.add(&node.digest);
        if !node.exceptable.is_empty() || !node.exceptable_in_omissions.is_empty() {
            key.add(&self.scope.handed_down.as_ref().map(|call| call.digest));
        }
        for name in &node.parameters {
            key.add(&self.scope.parameters.iter().find(|parameter| parameter.0 == *name));
        }
    }

    /// The seed of a node, which gives it random numbers of its own.
    pub fn seed(&self, node: usize) -> Seed {
        let compiled = &self.plan.nodes[node];
        let with_part = |seed: Seed, part: &KeyPart| match part {
            KeyPart::Number(number) if seed.is_of_format_1() => seed.named_child(number),
            _ => seed.marked(Identity::of(part)),
        };
        let seed = compiled.key.iter().fold(self.scope.origin.seed, with_part);
        if self.plan.links[node].shares_key { seed.marked(Identity::of(&compiled.name)) } else { seed }
    }

    /// What a node works on when it has no list.
    pub fn origin(&self, node: usize) -> Item {
        Item { seed: self.seed(node), ..Item::default() }
    }

    /// In format 1 a node's seed has no bearing on what it draws for the items of a list. The migration gives each node that
    /// draws a `salt`, so a node without one is newer, and is told from the others by its name or key.
    fn salt(&self, node: usize) -> f64 {
        let has_old_seeds = self.scope.origin.seed.is_of_format_1();
        let usual = || if has_old_seeds { Digest::of(&self.plan.nodes[node].key).share() } else { 0.0 };
        self.plan.nodes[node].salt.unwrap_or_else(usual)
    }

    fn input_wire(&self, node: usize, input_wire: usize) -> Option<Flow> {
        let source = self.plan.links[node].sources.get(input_wire)?;
        match (self.flow(source.port)?, source.twin) {
            (Flow::Shapes(shapes), Some(twin)) => {
                let seed = self.seed(source.port.node).as_mark().child((source.port.output, twin.number));
                Some(Flow::Shapes(shapes.edited(Edit::MarkTwin { identity: twin.mark, seed })))
            }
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
        let flow = |input_wire| self.input_wire(node, input_wire);
        let around = BindingContext { flow: &flow, label, ..self.around(node, item) };
        if let Some(call) = &self.scope.handed_down {
            locals.extend(exceptions::parameters(call, compiled.exceptable_in(index), around)?);
        }
        let around = BindingContext { locals: &locals, ..around };
        exceptions::binding(compiled, index, around)?
            .work_out(input, around)
            .map_err(|error| if error.fails_whole_node() { error } else { error.in_input(&input.name) })
    }

    /// What a node's expressions see for an item, but for its wires.
    fn around<'b>(&'b self, node: usize, item: &'b Item) -> BindingContext<'b> {
        let draws = self.plan.nodes[node].needs.draws_numbers;
        BindingContext {
            names: self.scope.names(),
            item,
            flow: &|_| None,
            folder: &self.plan.folder,
            label: "",
            salt: if draws { self.salt(node) } else { 0.0 },
            seed: if draws { self.seed(node) } else { Seed::default() },
            locals: &[],
        }
    }

    /// What a call hands down to its group when that runs for an item.
    pub fn handed_down(&self, node: usize, item: &Item) -> Option<Arc<HandedDown>> {
        let call = &self.plan.nodes[node];
        if call.exceptions.is_empty() {
            return None;
        }
        HandedDown::of(
            call,
            &self.scope.parameters,
            || self.scope.outer_tags.under(&item.tags),
            self.seed(node),
        )
    }

    /// A list without the items that a node's exceptions omit, or cannot be tested on.
    fn without_omitted(&self, node: usize, list: &Shapes, faults: &mut Remarks) -> Shapes {
        let kept = |(index, item): (usize, Item)| {
            let call = self.scope.handed_down.as_deref();
            let omits = exceptions::omits(&self.plan.nodes[node], call, self.around(node, &item));
            let omits = omits.map_err(|error| faults.push(Some((index, &item)), error));
            (omits == Ok(false)).then_some(item)
        };
        list.iter().enumerate().filter_map(kept).collect()
    }

    /// The arguments that all items share, with stand-ins for the others. An input that is worked out for each item of
    /// a list gives a column of values; an item whose value is faulty is taken out of that list, and noted in `faults`.
    pub fn shared_arguments(&self, node: usize, spec: &Spec, faults: &mut Remarks) -> Result<Arguments> {
        let mut arguments = Arguments::with_capacity(spec.inputs.len());
        let compiled = &self.plan.nodes[node];
        let omits = compiled.exceptions.iter().any(|exception| exception.omits.is_some());
        let shortened = if omits { compiled.main_list() } else { None };
        for (index, input) in spec.inputs.iter().enumerate() {
            let list = input.for_each_of.and_then(|list| spec.position(list));
            let argument = match list.map(|list| &mut arguments[list]) {
                Some(Argument::Shapes(list)) => {
                    column(list, faults, |item| self.argument(node, spec, index, item, ""))?
                }
                _ if input.is_deferred || compiled.varying.contains(&index) => Argument::Empty,
                _ => self.argument(node, spec, index, &self.scope.origin, "")?,
            };
            arguments.push(match argument {
                Argument::Shapes(list) if shortened == Some(index) => {
                    Argument::Shapes(self.without_omitted(node, &list, faults))
                }
                other => other,
            });
        }
        Ok(arguments)
    }

    /// All the arguments for one item.
    pub fn arguments_for(
        &self,
        node: usize,
        spec: &Spec,
        shared: &[Argument],
        item: &Item,
    ) -> Result<Vec<Argument>> {
        let mut arguments = shared.to_vec();
        let values = self.varying_arguments(node, spec, shared, item)?;
        self.plan.nodes[node].varying.iter().zip(values).for_each(|(&index, value)| arguments[index] = value);
        Ok(arguments)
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
    pub fn first_call(&self, node: usize) -> Option<(Item, Vec<Argument>)> {
        let compiled = &self.plan.nodes[node];
        let spec = compiled.spec.as_deref().filter(|_| self.plan.fault(node).is_none())?;
        let shared = self.shared_arguments(node, spec, &mut Remarks::default()).ok()?;
        let item = match compiled.subject.map(|subject| &shared[subject]) {
            Some(Argument::Shapes(items)) => items.first()?,
            _ => self.origin(node),
        };
        let arguments = match compiled.varies_with.map(|list| &shared[list]) {
            Some(Argument::Shapes(items)) if let Some(first) = items.first() => {
                self.arguments_for(node, spec, &shared, &first).ok()?
            }
            _ => self.arguments_for(node, spec, &shared, &item).ok()?,
        };
        Some((item, arguments))
    }
}

/// A scalar input's value for each item of a list, which loses the items that have none.
fn column(
    list: &mut Shapes,
    faults: &mut Remarks,
    work_out: impl Fn(&Item) -> Result<Argument>,
) -> Result<Argument> {
    let mut values = Vec::with_capacity(list.len());
    let mut faulty = Vec::new();
    for (index, item) in list.iter().enumerate() {
        match work_out(&item) {
            Ok(Argument::Scalar(value)) => values.push(value),
            Ok(_) => values.push(Scalar::EMPTY),
            Err(error) if error.fails_whole_node() => return Err(error),
            Err(error) => {
                faults.push(Some((index, &item)), error);
                faulty.push(index);
            }
        }
    }
    if !faulty.is_empty() {
        let sound = list.iter().enumerate().filter(|(index, _)| faulty.binary_search(index).is_err());
        *list = sound.map(|(_, item)| item).collect();
    }
    Ok(Argument::Column(Keyed::new(Digest::of(&values), values)))
}
