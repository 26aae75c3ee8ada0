//! Mapping a node's function over its items.
//!
//! A long list is divided into parts, and the results for each are kept in the memo under the part's digest. The
//! smallest parts are keyed by the values of their arguments, not by what those were worked out from. So a
//! parameter that changes one house costs an expression for each house, and the work of one part.

use super::arguments::{Arguments, Run, Varying};
use super::outcome::Results;
use super::sets;
use crate::base::digest::{Digest, Digester};
use crate::base::{guard::guarded, progress::Task};
use crate::engine::plan::Compiled;
use crate::field::Field;
use crate::geometry::Bounds;
use crate::node::{
    Argument, Context, Environment, Mode, NodeError, Passage, Product, Products, Resources, Result, Setting,
    Spec, Work,
};
use crate::shape::{Item, Pick, Shapes};
use rayon::prelude::*;
use smallvec::SmallVec;
use std::sync::Arc;

/// A list is cut into this many batches for the threads, or into more if they would be longer than the longest.
const BATCHES: usize = 64;
const LONGEST_BATCH: usize = 32;

/// What an item counts toward the limit on work if it takes memory as well as time: it is in a list that is kept, or
/// in a vast one.
const LASTING_WEIGHT: usize = 4;
const VAST: usize = 100_000;

pub type Function<'a> = &'a (dyn Fn(&mut Context) -> Result + Sync);

pub struct Map<'a> {
    run: &'a Run<'a>,
    index: usize,
    node: &'a Compiled,
    spec: &'a Spec,
    shared: &'a Arguments,
    setting: Setting<'a>,
    function: Function<'a>,
    task: Option<Task<'a>>,
    /// `None` if its parts are not kept.
    keys: Option<Keys>,
}

/// What the results for a part depend on, besides its items.
struct Keys {
    /// All but the values that vary, and the fields that are read at the items.
    given_values: Digest,
    /// `given_values`, with those fields and all that the varying values are worked out from.
    whole: Digest,
}

impl<'a> Map<'a> {
    /// Runs a node for each item of its subject, or else once.
    pub fn over_subject(
        run: &'a Run<'a>,
        index: usize,
        spec: &'a Spec,
        shared: &'a Arguments,
        resources: Resources<'a>,
        function: Function<'a>,
    ) -> Results {
        let node = &*run.plan.nodes[index];
        let none = Shapes::default();
        let subject = match node.subject.map(|subject| &shared[subject]) {
            Some(Argument::Shapes(items)) => items,
            _ => &none,
        };
        let seed = run.seed(index);
        let arguments_for = |item: &Item| run.arguments_for(index, spec, shared, item);
        let argument_for = |input: usize, item: &Item| run.argument(index, spec, input, item, "");
        let setting = Setting {
            name: &node.name,
            kind: &spec.kind,
            inputs: &spec.inputs,
            outputs: &spec.outputs,
            lineage: &run.plan.links[index].lineage,
            resources,
            environment: Environment::new(seed, run.scope.to_model, resources),
            seed_mark: seed.as_mark(),
            subject,
            demand: run.demand(index),
            announced: 0.into(),
            arguments_for: &arguments_for,
            argument_for: &argument_for,
            survey: Default::default(),
        };
        let mut map = Map { run, index, node, spec, shared, setting, function, task: None, keys: None };
        if let Some(list) = node.varies_with.filter(|_| !node.varying.is_empty()) {
            return map.for_sets(list);
        }
        if node.subject.is_none() {
            return map.once();
        }
        if let Some(results) = map.deferred() {
            return results;
        }
        let is_call = node.group().is_some();
        // A short list of plain work is over before anyone could look.
        if !run.scope.is_for_each && (subject.len() > BATCHES || (is_call && subject.len() > 1)) {
            map.task = Some(resources.cancel.progress().begin(&node.name));
        }
        // Within one house, a long list is a passing thing.
        if subject.len() > Shapes::SHORT && (is_call || !run.scope.is_for_each) {
            map.keys = Some(map.keys());
        }
        map.reviewed(map.part(subject))
    }

    fn reviewed(&self, mut results: Results) -> Results {
        if let Some(review) = self.spec.review.filter(|_| results.error.is_none()) {
            let mut products = Products::new(self.spec.outputs.len());
            match review(&mut self.context(&self.run.scope.origin, None, self.shared, &mut products)) {
                Ok(()) => {
                    // A run for one item cannot tell that a remark about the whole list is true.
                    if !self.run.scope.is_for_each {
                        results.warnings.append(&products.warnings, 0);
                    }
                    results.faults.append(&products.faults, 0);
                }
                Err(error) => results = Results { ledger: results.ledger, ..Results::failed(error) },
            }
        }
        results
    }

    fn once(&self) -> Results {
        let origin = self.run.origin(self.index);
        let mut products = Products::new(self.spec.outputs.len());
        let values = self.values_for(&origin);
        products.error = self.call(&origin, None, &values, &mut self.shared.clone(), &mut products).err();
        self.finish(products, self.setting.subject)
    }

    /// Runs a call once for each set of the items of one input that give it equal arguments.
    fn for_sets(&self, input: usize) -> Results {
        let Argument::Shapes(list) = &self.shared[input] else { return self.once() };
        let mut faults = Products::new(self.spec.outputs.len());
        let sets = match sets::divide(list, |item| self.values_for(item), &mut faults.faults) {
            Ok(sets) => sets,
            Err(error) => return Results::failed(error),
        };
        let origin = self.run.origin(self.index);
        let run_set = |(values, set): (Varying, Shapes)| {
            let mut products = Products::new(self.spec.outputs.len());
            let mut arguments = self.shared.clone();
            arguments[input] = Argument::Shapes(set);
            products.error = self.call(&origin, None, &Ok(values), &mut arguments, &mut products).err();
            products
        };
        let each: Vec<Products> = if self.setting.resources.meter.needs_order() {
            sets.into_iter().map(run_set).collect()
        } else {
            sets.into_par_iter().map(run_set).collect()
        };
        self.finish(each.into_iter().fold(faults, Products::followed_by), self.setting.subject)
    }

    /// The results of a `Pass` node that does the same to every item, if that can wait until they are read.
    fn deferred(&self) -> Option<Results> {
        if self.spec.mode != Mode::Pass || !self.node.varying.is_empty() {
            return None;
        }
        let subject = self.setting.subject;
        let mut products = Products::new(self.spec.outputs.len());
        let mut cx = self.context(&self.run.scope.origin, None, self.shared, &mut products);
        (self.function)(&mut cx).ok()?;
        let Passage { output, edit } = cx.passage?;
        let list = match edit {
            Some(edit) => subject.can_defer(&edit).then(|| subject.edited(edit))?,
            None => subject.clone(),
        };
        products.outputs[output.0].add_run(list);
        Some(self.finish(products, subject))
    }

    fn keys(&self) -> Keys {
        let mut key = Digester::default();
        key.add("part").add(&self.spec.kind).add(&self.node.group().map(|group| group.digest));
        key.add(&self.setting.demand)
            .add(self.setting.lineage)
            .add(&self.node.subject)
            .add(&self.node.varying);
        key.add(&self.run.scope.outer_tags).add(&self.run.scope.to_model).add(&self.run.seed(self.index));
        self.setting.resources.feed_needed(&self.node.needs, &mut key);
        for (index, argument) in self.shared.iter().enumerate() {
            if Some(index) != self.node.subject && self.field_read_at_items(index).is_none() {
                argument.feed_whole(&mut key);
            }
        }
        // The exceptions that a call hands down are not among its arguments.
        if self.node.group().is_some() && !self.node.exceptions.is_empty() {
            self.run.feed_definition(self.node, &mut key);
        }
        let given_values = key.finish();
        self.fields_read_at_items().for_each(|field| _ = key.add(field));
        self.run.feed_definition(self.node, &mut key);
        // A value that varies may have a wired number among its terms.
        for source in &self.run.plan.links[self.index].sources {
            key.add(&self.run.flow(source.port).and_then(|flow| flow.number()));
        }
        Keys { given_values, whole: key.finish() }
    }

    fn field_read_at_items(&self, input: usize) -> Option<&Field> {
        match &self.shared[input] {
            Argument::Field(field) if self.spec.inputs[input].is_read_at_items => Some(field),
            _ => None,
        }
    }

    fn fields_read_at_items(&self) -> impl Iterator<Item = &Field> {
        (0..self.shared.len()).filter_map(|input| self.field_read_at_items(input))
    }

    fn part(&self, list: &Shapes) -> Results {
        if list.len() <= Shapes::SHORT {
            return self.short_part(list);
        }
        let key = self.keys.as_ref().map(|keys| Digest::of(&(keys.whole, list)));
        self.remembered(key, list, || {
            let parts = list.parts().unwrap_or_default();
            let map = |part: &Shapes| (part.len(), self.part(part));
            let results = match self.setting.resources.meter.needs_order() {
                true => parts.iter().map(map).collect(),
                false => parts.par_iter().map(map).collect(),
            };
            Results::joined(self.spec, results)
        })
    }

    fn short_part(&self, list: &Shapes) -> Results {
        let items = list.items();
        let values: Vec<Result<Varying>> = match self.node.varying.is_empty() {
            true => Vec::new(),
            false => items.iter().map(|item| self.values_for(item)).collect(),
        };
        let key = self.keys.as_ref().map(|keys| {
            let mut key = Digester::default();
            key.add(&keys.given_values).add(list);
            for field in self.fields_read_at_items() {
                let reach = |item: &Item| item.rough_bounds().union(Bounds::of([item.frame.translation]));
                key.add(&field.over(items.iter().map(reach).fold(Bounds::EMPTY, Bounds::union)));
            }
            for values in &values {
                key.add(&values.as_ref().err().map(NodeError::to_string));
                values.iter().flatten().for_each(|value| value.feed_whole(&mut key));
            }
            key.finish()
        });
        self.remembered(key, list, || self.finish(self.items(list, &items, &values), list))
    }

    fn remembered(&self, key: Option<Digest>, list: &Shapes, make: impl FnOnce() -> Results) -> Results {
        let Resources { memo, meter, cancel, .. } = self.setting.resources;
        let Some(key) = key else { return make() };
        if let Some(known) = memo.get::<Arc<Results>>(key) {
            self.advance(list.len());
            let recalled = meter.recall(&Work::Part(known.ledger.clone())).map_err(NodeError::Overworked);
            return match self.setting.announce(known.tally.announced).and(recalled) {
                Ok(()) => Results::clone(&known),
                Err(error) => Results { ledger: known.ledger.clone(), ..Results::failed(error) },
            };
        }
        let results = make();
        let is_interrupted = cancel.check().is_err() || meter.check().is_err();
        let is_its_own = results.error.is_none() && !results.tally.read_whole_list;
        if is_its_own && !is_interrupted && !results.tally.is_draft {
            memo.insert(key, results.kept());
        }
        results
    }

    /// `values` has an entry for each item, or none if no argument varies.
    fn items(&self, list: &Shapes, items: &[Item], values: &[Result<Varying>]) -> Products {
        let no_values = Ok(Varying::new());
        let may_pick = self.setting.subject.len() > Shapes::SHORT && list.has_room_for_edits();
        let start = || Box::new((Products::new(self.spec.outputs.len()), self.shared.clone()));
        let run_batch = |(products, arguments): &mut (Products, Arguments), first: usize, batch: &[Item]| {
            for (index, item) in (first..).zip(batch) {
                if products.error.is_none() {
                    let values = values.get(index).unwrap_or(&no_values);
                    products.error =
                        self.item(item, index, values, may_pick.then_some(first), arguments, products).err();
                }
            }
            self.advance(batch.len());
        };
        if items.len() == 1 || self.setting.resources.meter.needs_order() {
            let mut state = start();
            run_batch(&mut state, 0, items);
            return state.0;
        }
        // The batches that fall to one thread share their products, which cost as much to start as a light item.
        let size = self.setting.subject.len().div_ceil(BATCHES).min(LONGEST_BATCH);
        let states = items.par_chunks(size).enumerate().fold(start, |mut state, (index, batch)| {
            run_batch(&mut state, index * size, batch);
            state
        });
        states.map(|state| state.0).reduce_with(Products::followed_by).unwrap_or_default()
    }

    /// Fails only if the whole node does; an item's own fault goes into the products. If it may be picked rather than
    /// copied, `batch_start` is the index of the first in its batch.
    fn item(
        &self,
        item: &Item,
        index: usize,
        values: &Result<Varying>,
        batch_start: Option<usize>,
        arguments: &mut [Argument],
        products: &mut Products,
    ) -> Result {
        let before: SmallVec<[_; 2]> = products.outputs.iter().map(Product::mark).collect();
        let outcome =
            self.call(item, Some(index), values, arguments, products).and_then(|passage| match passage {
                None => Ok(()),
                Some(Passage { output, edit })
                    if let Some(start) = batch_start
                        && edit.as_ref().is_none_or(|edit| !edit.moves()) =>
                {
                    let picks = &mut products.outputs[output.0].picks;
                    // Only within a batch, since equal edits may differ in the sign of a zero, and threads must not decide that.
                    let last =
                        picks.last().filter(|pick| pick.index >= start).and_then(|pick| pick.edit.as_ref());
                    let edit = edit.map(|edit| {
                        last.filter(|last| ***last == edit).cloned().unwrap_or_else(|| Arc::new(edit))
                    });
                    picks.push(Pick { index, edit });
                    Ok(())
                }
                Some(Passage { output, edit }) => {
                    let changed = edit.map_or_else(|| Ok(item.clone()), |edit| edit.applied_to(item))?;
                    self.context(item, Some(index), arguments, products).emit_to(output, changed)
                }
            });
        match outcome {
            Err(error) if !error.fails_whole_node() => {
                products.faults.push(Some((index, item)), error);
                products.outputs.iter_mut().zip(before).for_each(|(output, mark)| output.go_back_to(mark));
                Ok(())
            }
            other => other,
        }
    }

    fn call(
        &self,
        item: &Item,
        index: Option<usize>,
        values: &Result<Varying>,
        arguments: &mut [Argument],
        products: &mut Products,
    ) -> Result<Option<Passage>> {
        self.setting.resources.cancel.check()?;
        self.setting.resources.meter.check().map_err(NodeError::Overworked)?;
        for (&input, value) in self.node.varying.iter().zip(values.as_ref().map_err(NodeError::clone)?) {
            arguments[input] = value.clone();
        }
        let mut cx = self.context(item, index, arguments, products);
        let own_fault =
            |cause| NodeError::Other(format!("a fault in Corbel itself stopped this node: {cause}"));
        guarded(|| (self.function)(&mut cx)).map_err(own_fault)??;
        Ok(cx.passage)
    }

    fn context<'c, 'p>(
        &'c self,
        item: &'c Item,
        index: Option<usize>,
        arguments: &'c [Argument],
        products: &'p mut Products,
    ) -> Context<'c, 'p> {
        Context { setting: &self.setting, arguments, item, index, products, passage: None }
    }

    fn values_for(&self, item: &Item) -> Result<Varying> {
        self.run.varying_arguments(self.index, self.spec, self.shared, item)
    }

    fn advance(&self, items: usize) {
        if let Some(task) = &self.task {
            task.advance(items as f64 / self.setting.subject.len() as f64);
        }
    }

    /// Counts what has been stored.
    fn finish(&self, mut products: Products, list: &Shapes) -> Results {
        if products.error.is_none() {
            let stored: usize = products.outputs.iter().map(Product::stored).sum();
            let takes_memory = self.keys.is_some() || stored.max(self.setting.subject.len()) > VAST;
            let work = Work::Items(if takes_memory { LASTING_WEIGHT * stored } else { stored });
            products.error = self.setting.resources.meter.spend(&work).map_err(NodeError::Overworked).err();
            products.record(work);
        }
        Results::of(self.spec, products, list)
    }
}
