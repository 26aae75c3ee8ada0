//! How a list is stored.

use crate::base::{digest::LazyDigest, memory::Claim};
use crate::geometry::Bvh;
use crate::shape::{Edit, Item};
use rustc_hash::FxHashSet;
use std::sync::{Arc, LazyLock, OnceLock};

#[derive(Clone)]
pub struct Shapes(pub(super) Arc<List>);

pub(super) struct List {
    pub body: Body,
    pub count: usize,
    /// The depth of the tree, which is walked by recursion.
    pub depth: u32,
    /// No item's frame is farther from the origin.
    pub reach: f64,
    /// Some item may have compass tags that await north.
    pub awaits_north: bool,
    /// Some item may be in an asset.
    pub has_assets: bool,
    pub digest: LazyDigest,
    pub derived: OnceLock<Box<Derived>>,
    pub claim: Claim,
}

pub(super) enum Body {
    Items(Box<[Item]>),
    Runs {
        runs: Box<[Shapes]>,
        /// How many items there are up to the end of each run.
        ends: Box<[usize]>,
        /// How often runs have been bundled to make it, as a chain of merges does.
        level: u8,
    },
    Edited {
        list: Shapes,
        edit: Arc<Edit>,
        /// The place of its first item in the list that the edit was made for.
        first: usize,
    },
    /// Some items of a short list.
    Picked {
        list: Shapes,
        picks: Box<[Pick]>,
    },
}

/// An item of another list, perhaps with an edit that does not move it.
pub struct Pick {
    pub index: usize,
    pub edit: Option<Arc<Edit>>,
}

/// What is asked for again and again, and so is kept.
#[derive(Default)]
pub(super) struct Derived {
    pub tree: OnceLock<Bvh>,
    pub first_not_solid: OnceLock<Option<usize>>,
    pub first_not_region: OnceLock<Option<usize>>,
    pub families: OnceLock<FxHashSet<u64>>,
    pub totals: OnceLock<Totals>,
}

/// The sums over a list that do not depend on where its items stand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub items: usize,
    /// The triangles of its meshes.
    pub triangles: usize,
    pub volume: f64,
    /// The part of the volume that is the air in rooms.
    pub air: f64,
}

impl Default for Shapes {
    fn default() -> Self {
        static EMPTY: LazyLock<Shapes> = LazyLock::new(|| Shapes::new(Body::Items(Box::default())));
        EMPTY.clone()
    }
}

impl Shapes {
    /// A list of no more items than this is short: it is stored, read and worked on in one piece.
    pub const SHORT: usize = 256;

    pub(super) fn new(body: Body) -> Self {
        let mut list = List {
            body: Body::Items(Box::default()),
            count: 0,
            depth: 0,
            reach: 0.0,
            awaits_north: false,
            has_assets: false,
            digest: LazyDigest::default(),
            derived: OnceLock::new(),
            claim: Claim::default(),
        };
        let makes_asset = |edit: &Arc<Edit>| matches!(**edit, Edit::MakeAsset(_));
        match &body {
            Body::Items(items) => {
                let distances = items.iter().map(|item| item.frame.translation.length_squared());
                list.count = items.len();
                list.reach = distances.fold(0.0, f64::max).sqrt();
                list.awaits_north = items.iter().any(|item| item.tags.awaits_north());
                list.has_assets = items.iter().any(|item| item.asset.is_some());
            }
            Body::Runs { runs, .. } => runs.iter().for_each(|run| list.take_in(run)),
            Body::Edited { list: inner, edit, .. } => {
                list.take_in(inner);
                list.reach += edit.reach();
                list.awaits_north = edit.leaves_awaiting_north(list.awaits_north);
                list.has_assets |= makes_asset(edit);
            }
            Body::Picked { list: inner, picks } => {
                list.take_in(inner);
                list.count = picks.len();
                list.has_assets |= picks.iter().filter_map(|pick| pick.edit.as_ref()).any(makes_asset);
            }
        }
        list.body = body;
        Self(Arc::new(list))
    }

    pub fn len(&self) -> usize {
        self.0.count
    }

    pub fn is_empty(&self) -> bool {
        self.0.count == 0
    }

    pub fn awaits_north(&self) -> bool {
        self.0.awaits_north
    }

    pub fn may_have_assets(&self) -> bool {
        self.0.has_assets
    }

    pub(super) fn derived(&self) -> &Derived {
        self.0.derived.get_or_init(Box::default)
    }
}

impl List {
    fn take_in(&mut self, Shapes(part): &Shapes) {
        self.count += part.count;
        self.depth = self.depth.max(part.depth + 1);
        self.reach = self.reach.max(part.reach);
        self.awaits_north |= part.awaits_north;
        self.has_assets |= part.has_assets;
    }
}

/// The value in a cell, worked out if it is missing. Nobody waits for another thread, since under work stealing
/// that could deadlock.
pub(super) fn kept<T>(cell: &OnceLock<T>, work_out: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = work_out();
        cell.get_or_init(|| value)
    })
}
