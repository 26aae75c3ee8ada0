//! The limits on the work of one evaluation.
//!
//! Every result carries a [`Ledger`] of what it took to make. So a result from the memo costs what a new one does, and
//! a graph is within the limits or over them whether it is evaluated warm or cold.

use crate::base::digest::Digest;
use crate::base::limits::{self, Limit, OverLimit};
use crate::base::memory;
use crate::exchange::Location;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// The limits on items, on runs of groups and on triangles.
#[derive(Clone, Copy)]
pub struct Allowance(pub [&'static Limit; 3]);

/// In the order of an [`Allowance`].
type Cost = [usize; 3];

impl Default for Allowance {
    fn default() -> Self {
        Self([&limits::WORK, &limits::GROUP_RUNS, &limits::TRIANGLES])
    }
}

impl Allowance {
    fn check(self, cost: Cost) -> Result<(), OverLimit> {
        self.0.iter().zip(cost).try_for_each(|(limit, count)| limit.check(count))
    }

    /// Whether these results together are within it.
    pub fn covers<'a>(self, ledgers: impl Iterator<Item = &'a Ledger> + Clone) -> bool {
        let at_most = ledgers.clone().map(|ledger| ledger.at_most).fold([0; 3], sum);
        let mut count = Count::default();
        self.check(at_most).is_ok()
            || ledgers.flat_map(|ledger| &ledger.entries).all(|work| count.add(work, self).is_ok())
    }
}

/// Work with a key counts once in an evaluation, however often it is used.
#[derive(Clone)]
pub enum Work {
    Items(usize),
    Mesh {
        key: Digest,
        triangles: usize,
    },
    /// A long outline that one item has to itself, by its points.
    Outline(usize),
    File(Arc<Path>),
    /// Where an import has put the model. It costs nothing, but like a file is wanted when the result is reused.
    Located(Arc<Location>),
    /// Of a group's body.
    Run {
        key: Digest,
        ledger: Arc<Ledger>,
    },
    /// What a node did for a part of its list.
    Part(Arc<Ledger>),
}

impl Work {
    fn key(&self) -> Option<Digest> {
        match self {
            Self::Mesh { key, .. } | Self::Run { key, .. } => Some(*key),
            Self::Items(_) | Self::Outline(_) | Self::File(_) | Self::Located(_) | Self::Part(_) => None,
        }
    }

    pub fn repeats(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::File(path), Self::File(earlier)) => path == earlier,
            _ => self.key().is_some() && self.key() == earlier.key(),
        }
    }

    fn own_cost(&self) -> Cost {
        match *self {
            Self::Items(count) => [count, 0, 0],
            Self::Run { .. } => [0, 1, 0],
            Self::Mesh { triangles, .. } | Self::Outline(triangles) => [0, 0, triangles],
            Self::File(_) | Self::Located(_) | Self::Part(_) => [0; 3],
        }
    }

    fn ledger(&self) -> Option<&Ledger> {
        match self {
            Self::Run { ledger, .. } | Self::Part(ledger) => Some(ledger),
            _ => None,
        }
    }
}

fn sum(a: Cost, b: Cost) -> Cost {
    std::array::from_fn(|index| a[index].saturating_add(b[index]))
}

/// The work behind a result, in the order in which one thread would do it. While another ledger holds it, the memo
/// knows that the result is in use.
#[derive(Default)]
pub struct Ledger {
    entries: Box<[Work]>,
    /// What its parts share counts once for each.
    at_most: Cost,
    has_files: bool,
}

impl Ledger {
    pub fn new(mut entries: Vec<Work>) -> Self {
        if entries.len() > 2 {
            let mut seen = FxHashSet::default();
            entries.retain(|work| work.key().is_none_or(|key| seen.insert(key)));
        }
        entries.dedup_by(|later, earlier| match (later, earlier) {
            (Work::Items(more), Work::Items(count)) => {
                *count = count.saturating_add(*more);
                true
            }
            _ => false,
        });
        let mut ledger = Self::default();
        for work in &entries {
            let within = work.ledger();
            ledger.at_most =
                sum(ledger.at_most, sum(work.own_cost(), within.map_or([0; 3], |within| within.at_most)));
            ledger.has_files |=
                matches!(work, Work::File(_)) || within.is_some_and(|within| within.has_files);
        }
        Self { entries: memory::boxed(entries), ..ledger }
    }

    pub fn entries(&self) -> &[Work] {
        &self.entries
    }

    /// The files that these results were read from, or could not be.
    pub fn files<'a>(ledgers: impl Iterator<Item = &'a Self>) -> IndexSet<PathBuf> {
        let file = |work: &Work| if let Work::File(path) = work { Some(path.to_path_buf()) } else { None };
        Self::reading(ledgers).into_iter().filter_map(file).collect()
    }

    /// Those of the imports behind these results, the first node's first.
    pub fn locations<'a>(ledgers: impl Iterator<Item = &'a Self>) -> Vec<Location> {
        let location = |work: &Work| if let Work::Located(location) = work { Some(**location) } else { None };
        Self::reading(ledgers).into_iter().rev().filter_map(location).collect()
    }

    /// The entries of every ledger that has files, the last ledger first.
    fn reading<'a>(ledgers: impl Iterator<Item = &'a Self>) -> Vec<&'a Work> {
        let mut entries = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending: Vec<&Self> = ledgers.filter(|ledger| ledger.has_files).collect();
        while let Some(ledger) = pending.pop() {
            for work in ledger.entries.iter().filter(|work| work.key().is_none_or(|key| seen.insert(key))) {
                entries.push(work);
                pending.extend(work.ledger().filter(|within| within.has_files));
            }
        }
        entries
    }

    pub fn bytes(&self) -> usize {
        memory::of_slice(&self.entries)
    }
}

/// An exact count.
#[derive(Default)]
struct Count {
    cost: Cost,
    seen: FxHashSet<Digest>,
}

impl Count {
    fn add(&mut self, work: &Work, allowance: Allowance) -> Result<(), OverLimit> {
        if work.key().is_some_and(|key| !self.seen.insert(key)) {
            return Ok(());
        }
        self.cost = sum(self.cost, work.own_cost());
        allowance.check(self.cost)?;
        work.ledger().iter().flat_map(|ledger| &ledger.entries).try_for_each(|work| self.add(work, allowance))
    }
}

/// Stops work that has gone over the limits. Once it has refused anything, it refuses everything.
pub struct Meter {
    allowance: Allowance,
    reading: Reading,
    refusal: OnceLock<OverLimit>,
}

enum Reading {
    /// Of new work alone, on any number of threads. It keeps memory and time in bounds, but cannot say who is to blame.
    Quick([AtomicUsize; 3]),
    /// Of all work, which must come in order.
    Exact(Mutex<Count>),
}

impl Meter {
    pub fn quick(allowance: Allowance) -> Self {
        Self { allowance, reading: Reading::Quick(Default::default()), refusal: OnceLock::new() }
    }

    /// Goes on from the results that have been accepted so far.
    pub fn exact<'a>(allowance: Allowance, accepted: impl Iterator<Item = &'a Ledger>) -> Self {
        let meter = Self { reading: Reading::Exact(Mutex::default()), ..Self::quick(allowance) };
        // They were within the limits when they were accepted.
        accepted.flat_map(|ledger| &ledger.entries).try_for_each(|work| meter.recall(work)).ok();
        meter
    }

    /// Whether nodes and items must take their turns.
    pub fn needs_order(&self) -> bool {
        matches!(self.reading, Reading::Exact(_))
    }

    pub fn check(&self) -> Result<(), OverLimit> {
        self.refusal.get().cloned().map_or(Ok(()), Err)
    }

    /// Counts work that is done now.
    pub fn spend(&self, work: &Work) -> Result<(), OverLimit> {
        let Reading::Quick(spent) = &self.reading else { return self.recall(work) };
        for ((spent, cost), limit) in spent.iter().zip(work.own_cost()).zip(self.allowance.0) {
            if cost > 0 {
                self.note(limit.check(spent.fetch_add(cost, Relaxed) + cost));
            }
        }
        self.check()
    }

    /// Counts work whose result was at hand.
    pub fn recall(&self, work: &Work) -> Result<(), OverLimit> {
        if let Reading::Exact(count) = &self.reading {
            self.check()?;
            self.note(locked(count).add(work, self.allowance));
        }
        self.check()
    }

    fn note(&self, verdict: Result<(), OverLimit>) {
        if let Err(over) = verdict {
            self.refusal.get_or_init(|| over);
        }
    }
}

fn locked(count: &Mutex<Count>) -> MutexGuard<'_, Count> {
    count.lock().unwrap_or_else(PoisonError::into_inner)
}
