//! What a node's function is handed: its arguments, the memo, and a place for its results.

use super::{Argument, FromArgument, NodeError, Result, Spec, describe_item};
use crate::base::cancel::Cancel;
use crate::base::digest::{Content, Digest, Digester};
use crate::base::limits;
use crate::base::memo::{Memo, Memoised};
use crate::base::{progress::Task, sources::Sources};
use crate::field::{Field, Kind};
use crate::geometry::{self, Mesh, boolean::Routes};
use crate::shape::{Geometry, Item, Keyed, Materials, Shapes};
use smallvec::SmallVec;
use smol_str::SmolStr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What all the nodes of one evaluation share.
pub struct Workshop<'a> {
    pub memo: &'a Memo,
    pub cancel: &'a Cancel,
    pub sources: &'a Sources,
    /// Items made, and different runs of groups, so far.
    pub items: AtomicUsize,
    pub group_runs: AtomicUsize,
    /// In the meshes built so far.
    pub triangles: AtomicUsize,
    /// A quick, coarse result is wanted first.
    pub wants_draft: bool,
}

/// The work that a node did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Meshes that were not in the memo.
    pub built: usize,
    pub routes: Routes,
    /// Some result is coarser than was asked for.
    pub is_draft: bool,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.built += other.built;
        self.routes += other.routes;
        self.is_draft |= other.is_draft;
    }
}

/// An output uses one of these.
#[derive(Default)]
pub struct Product {
    /// Lists that are passed on whole. They come before `items`.
    runs: Vec<Shapes>,
    pub items: Vec<Item>,
    pub number: f64,
    pub field: Option<Field>,
}

impl Product {
    pub fn count(&self) -> usize {
        self.items.len() + self.runs.iter().map(Shapes::len).sum::<usize>()
    }

    /// Adds a list without copying its items.
    pub fn add_run(&mut self, run: Shapes) {
        if !self.items.is_empty() {
            self.runs.push(self.items.drain(..).collect::<Vec<_>>().into());
        }
        self.runs.push(run);
    }

    pub fn into_shapes(mut self) -> Shapes {
        if self.runs.is_empty() {
            return self.items.into();
        }
        self.add_run(Shapes::default());
        Shapes::joined(self.runs)
    }
}

/// What a node has given for a run of items.
#[derive(Default)]
pub struct Products {
    pub outputs: SmallVec<[Product; 2]>,
    pub tally: Tally,
    pub warnings: Vec<String>,
    /// One message for each item that was left out.
    pub faults: Vec<String>,
}

impl Products {
    pub fn new(outputs: usize) -> Self {
        Self { outputs: (0..outputs).map(|_| Default::default()).collect(), ..Self::default() }
    }

    pub fn append(&mut self, later: Self) {
        for (ours, theirs) in self.outputs.iter_mut().zip(later.outputs) {
            theirs.runs.into_iter().for_each(|run| ours.add_run(run));
            ours.items.extend(theirs.items);
            ours.number += theirs.number;
            ours.field = theirs.field.or(ours.field.take());
        }
        self.tally += later.tally;
        self.warnings.extend(later.warnings);
        self.faults.extend(later.faults);
    }
}

pub struct Context<'a, 'b> {
    pub name: &'a SmolStr,
    pub spec: &'a Spec,
    pub arguments: &'a [Argument],
    /// The item being worked on, or the origin.
    pub item: &'a Item,
    /// Its place in its list, unless it is the origin.
    pub index: Option<usize>,
    pub workshop: &'a Workshop<'a>,
    /// How many items the node has announced, over all its runs.
    pub announced: &'a AtomicUsize,
    pub products: &'b mut Products,
}

impl<'a> Context<'a, '_> {
    pub fn argument<T: FromArgument<'a>>(&self, index: usize) -> T {
        T::from_argument(&self.arguments[index], self.item).expect("a test runs every declaration")
    }

    pub fn cancel(&self) -> &'a Cancel {
        self.workshop.cancel
    }

    /// A node that multiplies items says how many it is about to make, before it allocates them.
    pub fn announce(&self, count: usize) -> Result {
        let count = count.min(limits::ITEMS.most + 1);
        limits::ITEMS.check(self.announced.fetch_add(count, Relaxed) + count).map_err(NodeError::TooMuch)
    }

    pub fn emit(&mut self, item: Item) -> Result {
        self.emit_to(0, item)
    }

    pub fn emit_to(&mut self, output: usize, item: Item) -> Result {
        limits::COORDINATE.check(item.frame.translation.abs().max_element() as usize)?;
        self.products.outputs[output].items.push(item);
        Ok(())
    }

    pub fn emit_numbers(&mut self, numbers: &[f64]) -> Result {
        self.products.outputs.iter_mut().zip(numbers).for_each(|(output, number)| output.number += number);
        Ok(())
    }

    /// For a `Field` node. `make` may use only the arguments and `rest`.
    pub fn emit_field<K: Kind + 'static>(
        &mut self,
        rest: &impl Content,
        make: impl FnOnce() -> Result<K>,
    ) -> Result {
        self.products.outputs[0].field = Some(self.remember(rest, |key| Ok(Field::new(key, make()?)?))?.0);
        Ok(())
    }

    /// Lists the node as at work, for as long as the task lives.
    pub fn task(&self) -> Task<'a> {
        self.workshop.cancel.progress().begin(self.name)
    }

    /// Whether to make a draft: one is wanted, and the full mesh for `rest` is not at hand.
    pub fn settles_for_draft(&mut self, rest: &impl Content) -> bool {
        let settles = self.workshop.wants_draft && self.workshop.memo.get::<Built>(self.key(rest)).is_none();
        self.products.tally.is_draft |= settles;
        settles
    }

    /// A message about the item being worked on.
    pub fn about_item(&self, message: impl std::fmt::Display) -> String {
        self.index.map_or_else(
            || message.to_string(),
            |index| format!("{}: {message}", describe_item(index, self.item)),
        )
    }

    pub fn warn(&mut self, message: impl std::fmt::Display) {
        self.products.warnings.push(self.about_item(message));
    }

    /// Leaves out one item of a list that is taken whole.
    pub fn reject(&mut self, index: usize, item: &Item, error: &NodeError) {
        self.products.faults.push(format!("{}: {error}", describe_item(index, item)));
    }

    /// The kind, every keyed argument that is no list, and whatever else a result depends on.
    fn key(&self, rest: &impl Content) -> Digest {
        let keyed = self.spec.inputs.iter().zip(self.arguments).filter(|(input, _)| !input.unkeyed);
        keyed
            .fold(Digester::default().add(&self.spec.kind), |key, (_, argument)| key.add(argument))
            .add(rest)
            .finish()
    }

    /// A result from the memo, or else made and kept. `make` may use only the arguments and `rest`.
    pub fn remember<T: Memoised>(
        &mut self,
        rest: &impl Content,
        make: impl FnOnce(Digest) -> Result<T>,
    ) -> Result<(T, bool)> {
        let key = self.key(rest);
        match self.workshop.memo.get(key) {
            Some(known) => Ok((known, false)),
            None => Ok(self.workshop.memo.insert(key, make(key)?)),
        }
    }

    /// For a new mesh that did not come by way of [`Self::mesh`].
    pub fn count_as_built(&mut self, geometry: &Geometry) -> Result {
        self.products.tally.built += 1;
        let count = geometry.surface().map_or(0, |mesh| mesh.triangles.len());
        limits::TRIANGLES
            .check(self.workshop.triangles.fetch_add(count, Relaxed) + count)
            .map_err(NodeError::TooMuch)
    }

    /// As [`Self::remember`], for a mesh and the routes that made it.
    pub fn routed_mesh<E: Into<NodeError>>(
        &mut self,
        rest: &impl Content,
        make: impl FnOnce() -> std::result::Result<(Mesh, Routes), E>,
    ) -> Result<Geometry> {
        let total = &self.workshop.triangles;
        let (Built(geometry, routes), is_new) = self.remember(rest, |key| {
            let (mesh, routes) = make().map_err(E::into)?;
            limits::COORDINATE.check(mesh.bounds().reach() as usize)?;
            let count = mesh.triangles.len();
            limits::TRIANGLES.check(total.fetch_add(count, Relaxed) + count).map_err(NodeError::TooMuch)?;
            Ok(Built(Geometry::Mesh(Keyed::new(key, mesh)), routes))
        })?;
        self.products.tally += Tally { built: usize::from(is_new), routes, is_draft: false };
        Ok(geometry)
    }

    pub fn mesh(
        &mut self,
        rest: &impl Content,
        make: impl FnOnce() -> geometry::Result<Mesh>,
    ) -> Result<Geometry> {
        self.any_mesh(rest, make)
    }

    /// As [`Self::mesh`], for a maker with errors of its own.
    pub fn any_mesh<E: Into<NodeError>>(
        &mut self,
        rest: &impl Content,
        make: impl FnOnce() -> std::result::Result<Mesh, E>,
    ) -> Result<Geometry> {
        self.routed_mesh(rest, || make().map(|mesh| (mesh, Routes::default())))
    }

    /// For a `Make` node: emits new geometry in the item's frame, moved by `at`.
    pub fn make(&mut self, geometry: Geometry) -> Result {
        let mut frame = self.item.frame;
        frame.translation = frame.transform_point3(self.argument(self.arguments.len() - 1));
        self.emit(Item {
            geometry,
            stretch: None,
            frame,
            materials: Materials::default(),
            tags: self.item.tags.clone(),
            id: self.item.id,
        })
    }

    pub fn make_mesh(&mut self, make: impl FnOnce() -> geometry::Result<Mesh>) -> Result {
        let geometry = self.mesh(&(), make)?;
        self.make(geometry)
    }

    /// For a region or a path.
    pub fn make_outline<T: Into<Geometry>>(&mut self, make: impl FnOnce() -> geometry::Result<T>) -> Result {
        let (geometry, _) = self.remember(&(), |_| Ok(make()?.into()))?;
        self.make(geometry)
    }
}

#[derive(Clone)]
struct Built(Geometry, Routes);

impl Memoised for Built {
    fn bytes(&self) -> usize {
        self.0.bytes()
    }

    fn is_in_use(&self) -> bool {
        self.0.is_in_use()
    }
}
