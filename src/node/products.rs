//! What a node's function has given so far.

use super::error::describe_item;
use super::{Flow, NodeError, Work};
use crate::base::{memory, words::counted};
use crate::field::Field;
use crate::geometry::boolean::Routes;
use crate::shape::{Item, Pick, Shapes, Tags};
use smallvec::SmallVec;
use std::fmt::Display;

/// How many items' messages a node tells before it only counts the rest.
const TOLD: usize = 10;

/// For consecutive items of a node's list.
#[derive(Default)]
pub struct Products {
    pub outputs: SmallVec<[Product; 2]>,
    /// Why the node failed whole. No later item is tried.
    pub error: Option<NodeError>,
    /// One for each item that was left out.
    pub faults: Remarks,
    pub warnings: Remarks,
    pub tally: Tally,
    pub work: Vec<Work>,
}

impl Products {
    pub fn new(outputs: usize) -> Self {
        Self { outputs: (0..outputs).map(|_| Product::default()).collect(), ..Self::default() }
    }

    pub fn record(&mut self, work: Work) {
        if self.work.last().is_none_or(|last| !work.repeats(last)) {
            self.work.push(work);
        }
    }

    /// With those for the next items.
    pub fn followed_by(mut self, later: Self) -> Self {
        if self.error.is_none() {
            self.outputs.iter_mut().zip(later.outputs).for_each(|(ours, theirs)| ours.append(theirs));
            self.error = later.error;
            self.faults.append(&later.faults, 0);
            self.warnings.append(&later.warnings, 0);
            self.tally += later.tally;
            self.work.extend(later.work);
        }
        self
    }
}

/// For one output. It uses only the fields that suit its type.
#[derive(Default)]
pub struct Product {
    pub items: Vec<Item>,
    /// Lists that are passed on whole, each with the number of `items` before it.
    runs: Vec<(usize, Shapes)>,
    /// Instead of items and runs, items of the node's own list.
    pub picks: Vec<Pick>,
    /// They are summed in order at the end, so the rounding does not depend on the threads.
    pub numbers: SmallVec<[f64; 1]>,
    pub field: Option<Field>,
}

impl Product {
    /// Adds a list without copying its items.
    pub fn add_run(&mut self, run: Shapes) {
        self.runs.push((self.items.len(), run));
    }

    pub fn add_flow(&mut self, flow: Flow) {
        match flow {
            Flow::Shapes(shapes) => self.add_run(shapes),
            Flow::Field(field) => self.field = Some(field),
            Flow::Number(number) => self.numbers.push(number),
        }
    }

    /// How many items, picks and runs it stores.
    pub fn stored(&self) -> usize {
        self.items.len() + self.runs.len() + self.picks.len()
    }

    /// A state to go back to.
    pub fn mark(&self) -> [usize; 2] {
        [self.items.len(), self.runs.len()]
    }

    pub fn go_back_to(&mut self, [items, runs]: [usize; 2]) {
        self.items.truncate(items);
        self.runs.truncate(runs);
    }

    fn append(&mut self, later: Self) {
        let before = self.items.len();
        self.runs.extend(later.runs.into_iter().map(|(place, run)| (before + place, run)));
        self.items.extend(later.items);
        self.picks.extend(later.picks);
        self.numbers.extend(later.numbers);
        self.field = later.field.or(self.field.take());
    }

    /// `subject` is the list that its picks are from.
    pub fn into_shapes(self, subject: &Shapes) -> Shapes {
        if !self.picks.is_empty() {
            assert!(self.items.is_empty(), "a `Pass` node moves all of its items or none");
            return subject.picked(self.picks);
        }
        if self.runs.is_empty() {
            return self.items.into();
        }
        let mut items = self.items.into_iter();
        let mut taken = 0;
        let mut runs = Vec::with_capacity(self.runs.len() + 1);
        for (place, run) in self.runs {
            if place > taken {
                runs.push(items.by_ref().take(place - taken).collect());
                taken = place;
            }
            runs.push(run);
        }
        runs.extend((items.len() > 0).then(|| items.collect()));
        Shapes::of_runs(runs)
    }
}

/// What a node did, besides its results.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Meshes that were not in the memo.
    pub built: usize,
    pub routes: Routes,
    /// How many items it said that it would make.
    pub announced: usize,
    /// Some result is coarser than was asked for.
    pub is_draft: bool,
    /// The result for some item depends on the rest of its list.
    pub read_whole_list: bool,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.built += other.built;
        self.routes += other.routes;
        self.announced += other.announced;
        self.is_draft |= other.is_draft;
        self.read_whole_list |= other.read_whole_list;
    }
}

/// The first few of a node's warnings or faults, and a count of all.
#[derive(Clone, Default)]
pub struct Remarks {
    first: Vec<Remark>,
    count: usize,
}

#[derive(Clone)]
struct Remark {
    /// The item that it is about. The index is kept apart from the text, as it shifts when earlier items are added.
    item: Option<(usize, Tags)>,
    message: String,
}

impl Remarks {
    pub fn push(&mut self, item: Option<(usize, &Item)>, message: impl Display) {
        self.count += 1;
        if self.first.len() <= TOLD {
            let item = item.map(|(index, item)| (index, item.tags.clone()));
            self.first.push(Remark { item, message: message.to_string() });
        }
    }

    /// Adds those about a list that starts this far into ours.
    pub fn append(&mut self, later: &Self, offset: usize) {
        self.count += later.count;
        for Remark { item, message } in later.first.iter().take(TOLD + 1 - self.first.len()).cloned() {
            self.first.push(Remark { item: item.map(|(index, tags)| (offset + index, tags)), message });
        }
    }

    /// Ends with a count of the rest, such as "and 3 more faults", if they are too many to tell.
    pub fn lines(&self, noun: &str) -> Vec<String> {
        let line = |remark: &Remark| match &remark.item {
            Some((index, tags)) => format!("{}; for {}", remark.message, describe_item(*index, tags)),
            None => remark.message.clone(),
        };
        if self.count <= TOLD + 1 {
            return self.first.iter().map(line).collect();
        }
        let rest = format!("and {}", counted(self.count - TOLD, &format!("more {noun}")));
        self.first[..TOLD].iter().map(line).chain([rest]).collect()
    }

    pub fn bytes(&self) -> usize {
        memory::of_vec(&self.first) + self.first.iter().map(|remark| remark.message.capacity()).sum::<usize>()
    }
}
