//! Running one node: its arguments are worked out, and its function is mapped over its items.

use super::binding::{Binding, Surroundings};
use super::group;
use super::plan::{Planned, Port, Work};
use super::schedule::Run;
use crate::base::digest::{Digest, Digester};
use crate::base::{guard::guarded, limits, words::counted};
use crate::field::Field;
use crate::node::{
    Argument, Context, Flow, InputType, Mode, NodeError, PortType, Product, Products, Result, Spec, Tally,
};
use crate::shape::{Item, Scalar, Shapes};
use rayon::prelude::*;
use smallvec::SmallVec;
use std::sync::{Arc, atomic::AtomicUsize, atomic::Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How many items' messages a node tells before it only counts the rest.
const TOLD: usize = 10;

#[derive(Default)]
pub struct Outcome {
    /// Of the node and everything upstream of it.
    pub key: Digest,
    /// One for each output; none if the node failed or was blocked.
    pub flows: Vec<Flow>,
    /// Why the node failed whole.
    pub error: Option<NodeError>,
    /// Why items were left out.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    pub tally: Tally,
    pub time: Duration,
}

type Arguments = SmallVec<[Argument; 8]>;

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub run: &'a Run<'a>,
    pub node: &'a Planned,
}

impl<'a> Step<'a> {
    fn flow(self, port: Port) -> Option<&'a Flow> {
        self.run.outcome(port.node)?.flows.get(port.output)
    }

    /// The ports that the node needs, and whether that is all of them: a switch needs its condition first.
    pub fn inputs(self) -> (SmallVec<[Port; 4]>, bool) {
        let chooses = |spec: &&Spec| spec.mode == Mode::Choose && matches!(self.node.work, Work::Function);
        let (Some(spec), [condition, branches @ ..]) =
            (self.node.spec.as_deref().filter(chooses), &self.node.bindings[..])
        else {
            return (self.node.ports().collect(), true);
        };
        let mut ports: SmallVec<[Port; 4]> = condition.ports().collect();
        let is_known = ports.iter().all(|port| self.run.outcome(port.node).is_some());
        if is_known
            && let Ok(Argument::Scalar(Scalar::Number(holds))) =
                self.argument(spec, 0, &self.run.scope.origin, "")
        {
            ports.extend(branches[usize::from(holds == 0.0)].ports());
        }
        (ports, is_known)
    }

    pub fn outcome(self) -> Arc<Outcome> {
        let (inputs, _) = self.inputs();
        let key = self.run.latest.map(|_| self.key(&inputs)).unwrap_or_default();
        if let Some(known) = self.run.latest.and_then(|latest| latest.get(&key)) {
            return known.clone();
        }
        let mut outcome = Outcome { key, error: self.node.fault.clone(), ..Outcome::default() };
        let is_blocked = inputs.iter().any(|&port| self.flow(port).is_none());
        if let (Some(spec), None, false) = (&self.node.spec, &outcome.error, is_blocked) {
            let start = Instant::now();
            let within_limit = |products: Products| {
                let made: usize = products.outputs.iter().map(Product::count).sum();
                limits::WORK
                    .check(self.run.workshop.items.fetch_add(made, Relaxed) + made)
                    .map(|()| products)
                    .map_err(NodeError::TooMuch)
            };
            match self.produce(spec).and_then(within_limit) {
                Ok(products) => outcome.take(spec, products),
                Err(error) => outcome.error = Some(error),
            }
            outcome.time = start.elapsed();
            // Neither a draft nor what follows from it may be taken for the real thing.
            if outcome.tally.is_draft {
                outcome.key = Digest::of(&(key, "draft"));
            }
        }
        Arc::new(outcome)
    }

    fn key(self, inputs: &[Port]) -> Digest {
        let mut key = Digester::default();
        key.add(&self.node.name).add(&self.node.digest).add(&self.node.fault.is_some());
        key.add(&self.node.reads_files.then_some(self.run.workshop.sources.generation));
        for name in
            self.node.bindings.iter().flat_map(Binding::expressions).flat_map(|expression| expression.names())
        {
            key.add(&self.run.scope.parameters.iter().find(|parameter| parameter.0 == name.text));
        }
        inputs
            .iter()
            .fold(&mut key, |key, port| key.add(&self.run.outcome(port.node).map(|outcome| outcome.key)))
            .finish()
    }

    fn argument(self, spec: &Spec, index: usize, item: &Item, label: &str) -> Result<Argument> {
        let around = Surroundings {
            scope: self.run.scope,
            item,
            flow: &|port| self.flow(port),
            folder: &self.run.plan.folder,
            label,
            salt: self.node.salt,
        };
        let input = &spec.inputs[index];
        self.node.bindings[index]
            .work_out(input, around)
            .map_err(|error| if error.fails_whole_node() { error } else { error.in_input(&input.name) })
    }

    /// The arguments that all items share, with stand-ins for the others.
    fn shared_arguments(self, spec: &Spec) -> Result<Arguments> {
        let shared = |index: usize| {
            if self.node.varies[index] {
                Ok(Argument::Scalar(0.0.into()))
            } else {
                self.argument(spec, index, &self.run.scope.origin, "")
            }
        };
        (0..spec.inputs.len()).map(shared).collect()
    }

    fn fill_in(self, spec: &Spec, item: &Item, arguments: &mut [Argument]) -> Result {
        let mut label = smol_str::SmolStr::default();
        for (index, argument) in arguments.iter_mut().enumerate() {
            if self.node.varies[index] {
                *argument = self.argument(spec, index, item, &label)?;
            }
            if let (true, Argument::Scalar(Scalar::Text(text))) = (spec.inputs[index].keys_random, &*argument)
            {
                label = text.clone();
            }
        }
        Ok(())
    }

    fn shapes(self, spec: &Spec, input: usize) -> Result<Shapes> {
        match self.argument(spec, input, &self.run.scope.origin, "")? {
            Argument::Shapes(shapes) => Ok(shapes),
            _ => Ok(Shapes::default()),
        }
    }

    /// The first item that the node works on and the arguments for it, if it has such.
    pub fn first_call(self) -> Option<(Item, Arguments)> {
        let spec = self.node.spec.as_deref().filter(|spec| spec.inputs.len() == self.node.bindings.len())?;
        let mut arguments = self.shared_arguments(spec).ok()?;
        let item = match self.node.subject.map(|subject| &arguments[subject]) {
            Some(Argument::Shapes(items)) => items.first()?.clone(),
            _ => self.run.scope.origin.clone(),
        };
        self.fill_in(spec, &item, &mut arguments).ok()?;
        Some((item, arguments))
    }

    fn produce(self, spec: &Spec) -> Result<Products> {
        let fresh = || Products::new(spec.outputs.len());
        let passed = match self.node.work {
            Work::GroupInput(index) => Some(self.run.scope.inputs.get(index).cloned().unwrap_or_default()),
            Work::Bypass => Some(
                spec.first_shapes().map(|input| self.shapes(spec, input)).transpose()?.unwrap_or_default(),
            ),
            Work::Function | Work::Group => None,
        };
        if let Some(shapes) = passed {
            let mut products = fresh();
            products.outputs[0].add_run(shapes);
            if let Some(input) = spec.inputs.iter().position(|input| input.takes == InputType::Field)
                && let Argument::Field(field) = self.argument(spec, input, &self.run.scope.origin, "")?
            {
                products.outputs[0].field = Some(field);
            }
            return Ok(products);
        }

        // With no items nothing is worked out, so `24 / windows` is no fault when there are no windows.
        let is_empty =
            |port: Port| self.flow(port).and_then(Flow::shapes).is_none_or(|shapes| shapes.is_empty());
        if self.node.subject.is_some_and(|subject| self.node.bindings[subject].ports().all(is_empty)) {
            return Ok(fresh());
        }
        let (shared, announced) = (self.shared_arguments(spec)?, AtomicUsize::new(0));
        let run_batch = |batch: &[Item], first: Option<usize>| {
            let (mut products, mut arguments) = (fresh(), shared.clone());
            for (offset, item) in batch.iter().enumerate() {
                self.run_item(
                    spec,
                    item,
                    first.map(|first| first + offset),
                    &mut arguments,
                    &announced,
                    &mut products,
                )?;
            }
            Ok(products)
        };
        let items = match self.node.subject.map(|subject| &shared[subject]) {
            Some(Argument::Shapes(items)) if items.len() == 1 => return run_batch(items, Some(0)),
            Some(Argument::Shapes(items)) => items,
            _ => return run_batch(std::slice::from_ref(&self.run.scope.origin), None),
        };
        // Batches do not depend on the number of threads, so neither does the order of any sum.
        let size = items.len().div_ceil(64);
        // A short list of plain work is over before anyone could look.
        let task = (items.len() > 64 || self.node.body.is_some())
            .then(|| self.run.workshop.cancel.progress().begin(&self.node.name));
        let batches: Vec<Result<Products>> = items
            .par_chunks(size)
            .enumerate()
            .map(|(index, batch)| {
                let products = run_batch(batch, Some(index * size));
                task.iter().for_each(|task| task.advance(batch.len() as f64 / items.len() as f64));
                products
            })
            .collect();
        let mut all = fresh();
        for (index, output) in all.outputs.iter_mut().enumerate() {
            output
                .items
                .reserve(batches.iter().flatten().map(|batch| batch.outputs[index].items.len()).sum());
        }
        batches.into_iter().try_fold(all, |mut all, batch| {
            all.append(batch?);
            Ok(all)
        })
    }

    /// Fails only if the whole node does; an item's own fault goes into the products.
    fn run_item(
        self,
        spec: &Spec,
        item: &Item,
        index: Option<usize>,
        arguments: &mut [Argument],
        announced: &AtomicUsize,
        products: &mut Products,
    ) -> Result {
        let workshop = self.run.workshop;
        workshop.cancel.check()?;
        let before: SmallVec<[usize; 2]> = products.outputs.iter().map(|output| output.items.len()).collect();
        let filled = self.fill_in(spec, item, arguments);
        let mut cx =
            Context { name: &self.node.name, spec, arguments, item, index, workshop, announced, products };
        let work = || match &self.node.body {
            Some(body) => group::call(&mut cx, body, self.run.scope, self.node.subject),
            None => (spec.run)(&mut cx),
        };
        let own_fault =
            |message| Err(NodeError::Other(format!("a fault in Corbel itself stopped this node: {message}")));
        match filled.and_then(|()| guarded(work).unwrap_or_else(own_fault)) {
            Err(error) if index.is_some() && !error.fails_whole_node() => {
                cx.products.faults.push(cx.about_item(error));
                products
                    .outputs
                    .iter_mut()
                    .zip(before)
                    .for_each(|(output, length)| output.items.truncate(length));
                Ok(())
            }
            result => result,
        }
    }
}

impl Outcome {
    fn take(&mut self, spec: &Spec, products: Products) {
        let flow = |(output, product): (&crate::node::Output, Product)| match output.carries {
            PortType::Shapes => Flow::Shapes(product.into_shapes()),
            PortType::Field => Flow::Field(product.field.unwrap_or_else(|| Field::constant(0.0))),
            PortType::Number => Flow::Number(product.number),
        };
        let told = |mut messages: Vec<String>, noun: &str| {
            if messages.len() > TOLD + 1 {
                let more = format!("and {}", counted(messages.len() - TOLD, noun));
                messages.splice(TOLD.., [more]);
            }
            messages
        };
        self.flows = spec.outputs.iter().zip(products.outputs).map(flow).collect();
        self.faults = told(products.faults, "more fault");
        self.warnings = told(products.warnings, "more warning");
        self.tally = products.tally;
    }
}
