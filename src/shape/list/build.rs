//! Making lists from items and from other lists. A tree's shape depends only on how it was made, never on the memo.

use super::tree::{Body, Pick, Shapes};
use crate::base::{limits, memory};
use crate::shape::{Edit, Item};
use std::sync::Arc;

/// Fewer items than this are quicker to copy than to read through a branch.
const WORTH_SHARING: usize = 8;
/// How many runs a chain of merges bundles into one.
const BUNDLE: usize = 16;
/// How many parts a long list is divided into.
const PARTS: usize = 4;
/// Reading an item takes a step for each level, so no edit waits above this many.
const DEEPEST_EDIT: u32 = 32;
/// Trees are walked by recursion.
const DEEPEST: u32 = 64;

impl From<Vec<Item>> for Shapes {
    fn from(items: Vec<Item>) -> Self {
        if items.len() <= Self::SHORT {
            return Self::new(Body::Items(memory::boxed(items)));
        }
        let mut items = items.into_iter();
        let mut leaves = Vec::new();
        while let count @ 1.. = first_leaf(items.as_slice()) {
            leaves.push(Self::new(Body::Items(items.by_ref().take(count).collect())));
        }
        Self::of_runs(leaves)
    }
}

/// How many items go into the next leaf: from half of [`Shapes::SHORT`] to all, ending with the greatest identity.
/// This is content-defined chunking, so adding or removing an item changes only a leaf or two.
fn first_leaf(items: &[Item]) -> usize {
    if items.len() <= Shapes::SHORT {
        return items.len();
    }
    let counts = Shapes::SHORT / 2 + 1..=Shapes::SHORT;
    counts.max_by_key(|&count| items[count - 1].identity.bits()).unwrap_or(Shapes::SHORT)
}

impl FromIterator<Item> for Shapes {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl Shapes {
    /// Lists end to end, each a branch of the new one.
    pub fn of_runs(mut runs: Vec<Self>) -> Self {
        runs.retain(|run| !run.is_empty());
        if runs.len() < 2 { runs.pop().unwrap_or_default() } else { Self::bundle(runs, 0) }
    }

    fn bundle(runs: Vec<Self>, level: u8) -> Self {
        let ends = runs.iter().scan(0, |end, run| {
            *end += run.len();
            Some(*end)
        });
        Self::new(Body::Runs { ends: memory::boxed(ends.collect()), runs: memory::boxed(runs), level })
    }

    /// As [`Self::of_runs`], but a chain of joins stays shallow. The deepest list is opened, and runs of one level
    /// are bundled as the digits of a counter carry.
    pub fn joined(mut lists: Vec<Self>) -> Self {
        lists.retain(|list| !list.is_empty());
        let deepest = (0..lists.len()).max_by_key(|&index| lists[index].0.depth);
        let Some(deepest) = deepest.filter(|_| lists.len() > 1) else { return Self::of_runs(lists) };
        if let Body::Runs { runs, level: 0, .. } = &lists[deepest].clone().0.body {
            lists.splice(deepest..=deepest, runs.iter().cloned());
        }
        let mut runs: Vec<Self> = Vec::new();
        for list in lists {
            runs.push(list);
            while let Some(start) = runs.len().checked_sub(BUNDLE)
                && let level = runs[start].level()
                && runs[start..].iter().all(|run| run.level() == level)
            {
                let bundle = Self::bundle(runs.split_off(start), level + 1);
                runs.push(bundle);
            }
        }
        Self::of_runs(runs)
    }

    fn level(&self) -> u8 {
        if let Body::Runs { level, .. } = self.0.body { level } else { 0 }
    }

    /// Whether an edit can wait: it is rigid, and sure to leave every item within the limit on coordinates.
    pub fn can_defer(&self, edit: &Edit) -> bool {
        self.has_room_for_edits()
            && edit.is_rigid()
            && self.0.reach + edit.reach() <= limits::COORDINATE.most as f64
    }

    pub fn has_room_for_edits(&self) -> bool {
        self.0.depth < DEEPEST_EDIT
    }

    /// Whether a branch that stands for it serves better than copies of its items.
    pub fn is_worth_sharing(&self) -> bool {
        self.len() >= WORTH_SHARING
    }

    /// Every item after a rigid edit.
    pub fn edited(&self, edit: Edit) -> Self {
        if self.is_worth_sharing() {
            return self.deferring(edit);
        }
        let mut items = self.items().into_owned();
        edit.apply(&mut items, 0);
        items.into()
    }

    /// As [`Self::edited`], but always as a branch.
    pub fn deferring(&self, edit: Edit) -> Self {
        Self::new(Body::Edited { list: self.clone(), edit: Arc::new(edit), first: 0 })
    }

    /// Some items of a short list, in their order.
    pub fn picked(&self, picks: Vec<Pick>) -> Self {
        if picks.is_empty() {
            Self::default()
        } else if picks.len() == self.len() && picks.iter().all(|pick| pick.edit.is_none()) {
            self.clone()
        } else {
            Self::new(Body::Picked { list: self.clone(), picks: picks.into() })
        }
    }

    /// Whether its items must be stored anew before more is built on it.
    pub fn is_too_deep(&self) -> bool {
        self.0.depth > DEEPEST
    }

    /// A long list as a few shorter ones; `None` for a short list. It divides along its branches, so an edit that adds
    /// items to one part leaves the digests of the others as they were.
    pub fn parts(&self) -> Option<Vec<Self>> {
        match &self.0.body {
            _ if self.len() <= Self::SHORT => None,
            Body::Runs { runs, .. } => Some(
                runs.chunks(runs.len().div_ceil(PARTS)).map(|runs| Self::of_runs(runs.to_vec())).collect(),
            ),
            Body::Edited { list, edit, first } => {
                let mut next = *first;
                let edited = |list: Self| {
                    let first = next;
                    next += list.len();
                    Self::new(Body::Edited { list, edit: edit.clone(), first })
                };
                Some(list.parts()?.into_iter().map(edited).collect())
            }
            Body::Items(_) | Body::Picked { .. } => None,
        }
    }
}
