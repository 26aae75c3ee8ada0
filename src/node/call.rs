//! What one call of a node's function can see.

use super::{Argument, Input, Meter, Needs, NodeError, Output, Result};
use crate::base::cancel::Cancel;
use crate::base::digest::{Content, Digester};
use crate::base::{limits, memo::Memo, sources::Sources};
use crate::exchange::Location;
use crate::shape::{Identity, Item, Seed, Shapes};
use glam::DMat3;
use smol_str::SmolStr;
use std::any::Any;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A node's arguments for one item.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub setting: &'a Setting<'a>,
    pub arguments: &'a [Argument],
    pub item: &'a Item,
}

/// What the engine knows of where a node runs. A kind looks into it only through what it declares that it reads.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    /// The node's own seed.
    pub(super) seed: Seed,
    /// From the axes in which the node runs to the model's, unless it is in a group that never asks.
    pub(super) to_model: Option<DMat3>,
    /// A quick, coarse result is wanted first.
    pub(super) wants_draft: bool,
    pub(super) location: Option<&'a Location>,
}

impl<'a> Environment<'a> {
    pub fn new(seed: Seed, to_model: Option<DMat3>, resources: Resources<'a>) -> Self {
        Self { seed, to_model, wants_draft: resources.wants_draft, location: resources.location }
    }
}

/// What all the nodes of one evaluation share.
#[derive(Clone, Copy)]
pub struct Resources<'a> {
    pub memo: &'a Memo,
    pub cancel: &'a Cancel,
    pub sources: &'a Sources,
    pub meter: &'a Meter,
    /// A quick, coarse result is wanted first.
    pub wants_draft: bool,
    /// The graph's, once it is known.
    pub location: Option<&'a Location>,
}

impl Resources<'_> {
    /// Adds to a key as much of the resources as a node with these needs can see.
    pub fn feed_needed(self, needs: &Needs, key: &mut Digester) {
        key.add(&needs.reads_files.then_some(self.sources.generation));
        key.add(&self.location.filter(|_| needs.reads_location));
        key.add(&(needs.may_draft && self.wants_draft));
    }
}

/// How a node tells its items from those of other nodes.
#[derive(Clone, Default)]
pub struct Lineage {
    /// Stands for the node: its `key`, or else its name.
    pub label: Identity,
    /// For each output, what it adds to its items' identities; none if the node passes items on.
    pub marks: smallvec::SmallVec<[Identity; 2]>,
    /// In format 1, the number that ends its `key`. With one, what it places is seeded by identity and not by position.
    pub format_1_key: Option<Identity>,
}

impl Content for Lineage {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.label).add(&self.marks[..]).add(&self.format_1_key);
    }
}

/// What is the same for all the items of one node.
pub struct Setting<'a> {
    pub name: &'a SmolStr,
    pub kind: &'a SmolStr,
    pub inputs: &'a [Input],
    pub outputs: &'a [Output],
    pub lineage: &'a Lineage,
    pub resources: Resources<'a>,
    pub environment: Environment<'a>,
    /// What it marks the seeds of its new items with.
    pub seed_mark: Identity,
    /// The list that it works on item by item.
    pub subject: &'a Shapes,
    /// A bit for each output that it must make.
    pub demand: u64,
    /// How many items it has announced so far.
    pub announced: AtomicUsize,
    /// Works out all the arguments for any item of the subject.
    pub arguments_for: &'a (dyn Fn(&Item) -> Result<Vec<Argument>> + Sync),
    /// Works out one input for any item.
    pub argument_for: &'a (dyn Fn(usize, &Item) -> Result<Argument> + Sync),
    /// What the node has worked out from the whole subject.
    pub survey: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Setting<'_> {
    pub fn announce(&self, count: usize) -> Result {
        limits::ITEMS.check(self.announced.fetch_add(count, Relaxed) + count).map_err(NodeError::TooMuch)
    }
}
