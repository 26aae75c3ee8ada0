//! What a node's function is handed: its arguments, the memo, and a place for its results.

use super::{Argument, Call, Deferred, Draft, Lineage, NodeError, OutputId, Products, Result, Setting, Work};
use crate::base::cancel::Cancel;
use crate::base::digest::{Content, Digest, Digester};
use crate::base::limits;
use crate::base::memo::Memoised;
use crate::base::progress::Task;
use crate::field::{Field, Kind};
use crate::geometry::{self, Mesh, boolean::Routes};
use crate::shape::{
    CompassTurn, Edit, Geometry, Host, Identity, Item, Keyed, Materials, Numbering, Scalar, Seed, Shapes,
};
use std::any::Any;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

/// Where a `Pass` node sends its item, and how it changes it.
pub struct Passage {
    pub output: OutputId,
    pub edit: Option<Edit>,
}

pub struct Context<'a, 'b> {
    pub setting: &'a Setting<'a>,
    pub arguments: &'a [Argument],
    /// The item being worked on, or the origin.
    pub item: &'a Item,
    /// Its place in the part of the list that `products` are for, unless it is the origin.
    pub index: Option<usize>,
    pub products: &'b mut Products,
    pub passage: Option<Passage>,
}

/// What a node reads.
impl<'a> Context<'a, '_> {
    pub fn call(&self) -> Call<'a> {
        Call { setting: self.setting, arguments: self.arguments, item: self.item }
    }

    pub fn cancel(&self) -> &'a Cancel {
        self.setting.resources.cancel
    }

    pub fn work_out(&self, Deferred(input): Deferred, item: &Item) -> Result<Scalar> {
        Ok(match (self.setting.argument_for)(input, item)? {
            Argument::Scalar(value) => value,
            _ => Scalar::EMPTY,
        })
    }

    /// For a node that makes its outputs on demand.
    pub fn is_wanted(&self, output: impl Into<OutputId>) -> bool {
        self.setting.demand >> output.into().0 & 1 == 1
    }

    /// Lists the node as at work, for as long as the task lives.
    pub fn task(&self) -> Task<'a> {
        self.cancel().progress().begin(self.setting.name)
    }

    /// The list that the item is in. Reading it makes the node run again for every item when any of them changes.
    pub fn whole_list(&mut self) -> &'a Shapes {
        self.products.tally.read_whole_list = true;
        self.setting.subject
    }

    /// Something that is worked out once from the [whole list](Self::whole_list), for all its items. `read` is given
    /// each item whose arguments are sound.
    pub fn survey<Row, T: Any + Send + Sync>(
        &mut self,
        read: impl Fn(Call) -> Option<Row>,
        gather: impl FnOnce(Vec<Row>) -> T,
    ) -> &'a T {
        let setting = self.setting;
        let list = self.whole_list();
        let row = |item: Item| {
            read(Call { setting, arguments: &(setting.arguments_for)(&item).ok()?, item: &item })
        };
        // No thread waits for another, since under work stealing that could deadlock.
        let survey = setting.survey.get().unwrap_or_else(|| {
            let survey = Box::new(gather(list.iter().filter_map(row).collect()));
            setting.survey.get_or_init(|| survey)
        });
        survey.downcast_ref().expect("a kind makes one type of survey")
    }

    /// Of a file's bytes. The model is then known to read that file.
    pub fn digest_of_file(&mut self, path: &Path) -> std::io::Result<Digest> {
        self.products.record(Work::File(path.into()));
        self.setting.resources.sources.digest(path)
    }

    /// Whether to make a draft: one is wanted, and the full mesh for `rest` is not at hand.
    pub fn settles_for_draft(&mut self, draft: Draft, rest: &impl Content) -> bool {
        self.settles_for_draft_of::<Built>(draft, rest)
    }

    /// The same, for any result that is remembered.
    pub fn settles_for_draft_of<T: Memoised>(&mut self, draft: Draft, rest: &impl Content) -> bool {
        let settles = draft.is_wanted && self.setting.resources.memo.get::<T>(self.key(rest)).is_none();
        self.products.tally.is_draft |= settles;
        settles
    }
}

/// What a node gives.
impl Context<'_, '_> {
    /// A node that multiplies items says how many it is about to make, before it allocates them.
    pub fn announce(&mut self, count: usize) -> Result {
        let count = count.min(limits::ITEMS.most + 1);
        self.products.tally.announced += count;
        self.setting.announce(count)
    }

    pub fn emit(&mut self, item: Item) -> Result {
        self.emit_to(OutputId::FIRST, item)
    }

    /// The items that it gives for one item must differ in their identities, as [`Item::child`] sees to.
    pub fn emit_to(&mut self, output: impl Into<OutputId>, mut item: Item) -> Result {
        let OutputId(output) = output.into();
        limits::COORDINATE.check(item.frame.translation.abs().max_element() as usize)?;
        if let Some(mark) = self.setting.lineage.marks.get(output) {
            item.identity = item.identity.child(mark);
            item.seed = self.seed_of_new(item.seed, output);
        }
        // What is shared has been counted where it was made.
        if let points @ 1.. = item.geometry.triangles_worth()
            && !item.geometry.is_in_use()
        {
            self.count(Work::Outline(points), true)?;
        }
        self.products.outputs[output].items.push(item);
        Ok(())
    }

    /// The seed of a thing that the node has made from one with this seed.
    fn seed_of_new(&self, seed: Seed, output: usize) -> Seed {
        let mark = self.setting.seed_mark.within(Identity::numbered(output));
        let is_made_from_nothing = self.index.is_none() && !seed.is_of_format_1();
        if is_made_from_nothing { seed.child(mark) } else { seed.marked(mark) }
    }

    /// For a node that passes a whole list on, which is not copied.
    pub fn emit_list(&mut self, shapes: &Shapes) -> Result {
        self.products.outputs[0].add_run(shapes.clone());
        Ok(())
    }

    /// Gives what a group that runs once has made.
    pub fn emit_returned(&mut self, OutputId(output): OutputId, shapes: &Shapes) {
        let Lineage { label, marks, .. } = self.setting.lineage;
        let edit = Edit::LeaveGroup { mark: marks[output], call: *label };
        self.products.outputs[output].add_run(shapes.edited(edit));
    }

    /// Puts a list in the frame of the item being worked on, as its children.
    pub fn emit_children(&mut self, shapes: &Shapes) -> Result {
        self.emit_children_to(OutputId::FIRST, shapes, 0, None)
    }

    /// `earlier` is how many children the item has already, and `turn` settles their compass tags.
    pub fn emit_children_to(
        &mut self,
        OutputId(output): OutputId,
        shapes: &Shapes,
        earlier: usize,
        turn: Option<Arc<CompassTurn>>,
    ) -> Result {
        let Lineage { label, marks, format_1_key: key } = self.setting.lineage;
        let part = &self.setting.outputs[output].name;
        let numbering = if self.item.seed.is_of_format_1() {
            key.map_or(Numbering::Position(earlier), |key| Numbering::Identity(key.child(part)))
        } else {
            Numbering::Identity(self.setting.seed_mark.child(part))
        };
        let edit = Edit::PutOn(Host {
            frame: self.item.frame,
            tags: self.item.tags.clone(),
            seed: self.item.seed,
            identity: self.item.identity.child(marks[output]),
            call: self.item.identity.child(label),
            element: self.item.element.clone().map(Box::new),
            storey: self.item.storey.clone(),
            asset: self.item.asset.clone(),
            numbering,
            turn,
        });
        let product = &mut self.products.outputs[output];
        // Even a window's two parts take more room than a branch, but a long list of such branches is slow to read.
        let is_few_pairs = shapes.len() > 1 && self.setting.subject.len() <= Shapes::SHORT;
        if (shapes.is_worth_sharing() || is_few_pairs) && shapes.can_defer(&edit) {
            product.add_run(shapes.deferring(edit));
            return Ok(());
        }
        let before = product.items.len();
        shapes.read_into(0..shapes.len(), &mut product.items);
        let children = &mut product.items[before..];
        edit.apply(children, 0);
        let reach =
            children.iter().map(|child| child.frame.translation.abs().max_element()).fold(0.0, f64::max);
        Ok(limits::COORDINATE.check(reach as usize)?)
    }

    /// For a `Pass` node.
    pub fn pass_on(&mut self, edit: Edit) -> Result {
        self.passage = Some(Passage { output: OutputId::FIRST, edit: Some(edit) });
        Ok(())
    }

    /// For a `Pass` node that leaves its item as it is.
    pub fn pass_to(&mut self, output: impl Into<OutputId>) -> Result {
        self.passage = Some(Passage { output: output.into(), edit: None });
        Ok(())
    }

    pub fn emit_number(&mut self, output: impl Into<OutputId>, number: f64) {
        self.products.outputs[output.into().0].numbers.push(number);
    }

    /// For a `Field` node. `make` may use only the arguments and `rest`.
    pub fn emit_field<K: Kind + 'static>(
        &mut self,
        rest: &impl Content,
        make: impl FnOnce() -> Result<K>,
    ) -> Result {
        let field = self.remember(rest, |key| Ok(Field::new(key, make()?)?))?;
        self.products.outputs[0].field = Some(field);
        Ok(())
    }

    /// For a `Make` node: emits new geometry in the item's frame, moved by `at`.
    pub fn make(&mut self, geometry: Geometry) -> Result {
        self.emit(self.made(geometry))
    }

    /// The item that [`Self::make`] gives.
    pub fn made(&self, geometry: Geometry) -> Item {
        let mut frame = self.item.frame;
        frame.translation = frame.transform_point3(self.call().argument(self.arguments.len() - 1));
        Item {
            frame,
            materials: Materials::default(),
            element: None,
            asset: None,
            ..self.item.holding(geometry)
        }
    }

    pub fn make_mesh(&mut self, make: impl FnOnce() -> geometry::Result<Mesh>) -> Result {
        let geometry = self.mesh(&(), make)?;
        self.make(geometry)
    }

    /// For a region or a path.
    pub fn make_outline<T: Into<Geometry>>(&mut self, make: impl FnOnce() -> geometry::Result<T>) -> Result {
        let geometry = self.remember(&(), |_| Ok(make()?.into()))?;
        self.make(geometry)
    }

    /// About the item being worked on.
    pub fn warn(&mut self, message: impl Display) {
        self.products.warnings.push(self.index.map(|index| (index, self.item)), message);
    }

    /// About an item of another list.
    pub fn warn_of(&mut self, index: usize, item: &Item, message: impl Display) {
        self.products.warnings.push(Some((index, item)), message);
    }

    /// Says that something of the item being worked on is left out.
    pub fn fault(&mut self, message: impl Display) {
        self.products.faults.push(self.index.map(|index| (index, self.item)), message);
    }

    /// Leaves out one item of a list that is taken whole.
    pub fn reject(&mut self, index: usize, item: &Item, error: &NodeError) {
        self.products.faults.push(Some((index, item)), error);
    }
}

/// The memo.
impl Context<'_, '_> {
    /// The kind, every keyed argument that is no list, and whatever else a result depends on.
    pub fn key(&self, rest: &impl Content) -> Digest {
        let mut key = Digester::default();
        key.add(self.setting.kind);
        for (_, argument) in
            self.setting.inputs.iter().zip(self.arguments).filter(|(input, _)| !input.unkeyed)
        {
            key.add(argument);
        }
        key.add(rest).finish()
    }

    /// A result from the memo, or else made and kept. `make` may use only the arguments and `rest`.
    pub fn remember<T: Memoised>(
        &mut self,
        rest: &impl Content,
        make: impl FnOnce(Digest) -> Result<T>,
    ) -> Result<T> {
        self.look_up(rest, make).map(|(value, _)| value)
    }

    /// As [`Self::remember`], for what does not depend on the arguments, and may serve other kinds of node too.
    pub fn share<T: Memoised>(&self, key: Digest, make: impl FnOnce() -> Result<T>) -> Result<T> {
        let memo = self.setting.resources.memo;
        memo.get(key).map_or_else(|| Ok(memo.insert(key, make()?).0), Ok)
    }

    /// As [`Self::remember`], with whether it is new.
    pub fn look_up<T: Memoised>(
        &mut self,
        rest: &impl Content,
        make: impl FnOnce(Digest) -> Result<T>,
    ) -> Result<(T, bool)> {
        let key = self.key(rest);
        let memo = self.setting.resources.memo;
        let (value, is_new) = match memo.get::<T>(key) {
            Some(known) => (known, false),
            None => memo.insert(key, make(key)?),
        };
        if let triangles @ 1.. = value.triangles_worth() {
            self.count(Work::Mesh { key, triangles }, is_new)?;
        }
        Ok((value, is_new))
    }

    /// Counts a mesh that the node uses. [`Self::mesh`] and its like do this themselves.
    pub fn count_mesh(&mut self, geometry: &Geometry, is_new: bool) -> Result {
        let triangles = geometry.surface().map_or(0, |mesh| mesh.triangles.len());
        self.count(Work::Mesh { key: geometry.key(), triangles }, is_new)?;
        self.products.tally.built += usize::from(is_new);
        Ok(())
    }

    /// For a node whose items take much more memory than most: counts so many more toward the limit on work.
    pub fn count_extra_items(&mut self, count: usize) -> Result {
        self.count(Work::Items(count), true)
    }

    fn count(&mut self, work: Work, is_new: bool) -> Result {
        let meter = self.setting.resources.meter;
        if is_new { meter.spend(&work) } else { meter.recall(&work) }.map_err(NodeError::Overworked)?;
        self.products.record(work);
        Ok(())
    }

    /// As [`Self::remember`], for a mesh.
    pub fn mesh<E: Into<NodeError>>(
        &mut self,
        rest: &impl Content,
        make: impl FnOnce() -> std::result::Result<Mesh, E>,
    ) -> Result<Geometry> {
        self.routed_mesh(rest, || make().map(|mesh| (mesh, Routes::default())))
    }

    /// As [`Self::mesh`], with the routes by which a boolean made it.
    pub fn routed_mesh<E: Into<NodeError>>(
        &mut self,
        rest: &impl Content,
        make: impl FnOnce() -> std::result::Result<(Mesh, Routes), E>,
    ) -> Result<Geometry> {
        let (Built(geometry, routes), is_new) = self.look_up(rest, |key| {
            let (mesh, routes) = make().map_err(E::into)?;
            limits::COORDINATE.check(mesh.bounds().reach() as usize)?;
            Ok(Built(Geometry::Mesh(Keyed::new(key, mesh.compacted())), routes))
        })?;
        self.count_mesh(&geometry, is_new)?;
        self.products.tally.routes += routes;
        Ok(geometry)
    }
}

#[derive(Clone)]
struct Built(Geometry, Routes);

impl Memoised for Built {
    fn claim_bytes(&self) -> usize {
        self.0.claim_bytes()
    }

    fn is_in_use(&self) -> bool {
        self.0.is_in_use()
    }
}
