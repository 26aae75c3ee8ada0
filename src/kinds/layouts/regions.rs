//! Plan regions as items: taking them in, and giving their parts back with numbers.

use crate::geometry::{Plane, Region, SURVEY};
use crate::kinds::parts;
use crate::node::{Context, NodeError};
use crate::shape::{Identity, Item, Tags, bucket, seen_from};
use glam::{DAffine2, DAffine3};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A level plan region of a node's list.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// Its place in the list.
    pub index: usize,
    pub item: &'a Item,
    pub region: &'a Region,
}

/// The items that are level plan regions. The others are rejected.
pub fn plans<'a>(cx: &mut Context, items: &'a [Item]) -> Vec<Plan<'a>> {
    let mut plans = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        let is_level =
            |region: &&Region| region.plane == Plane::Plan && item.frame.y_axis.y.abs() > 1.0 - 1e-9;
        match item.geometry.region().filter(is_level) {
            Some(region) => plans.push(Plan { index, item, region }),
            None => cx.reject(index, item, &NodeError::wrong_item("shapes", "a level plan region", item)),
        }
    }
    plans
}

impl Plan<'_> {
    /// It is the same for plans at one height.
    pub fn level(&self) -> i64 {
        bucket(self.item.frame.translation.y, 10.0 * SURVEY)
    }

    pub fn building(&self) -> Option<Identity> {
        self.item.storey.as_ref().map(|storey| storey.building)
    }

    /// A part of it, given in the plan of its frame. The part's own frame is at its centre.
    pub fn part(&self, key: Identity, region: &Region, tags: &Tags) -> Item {
        let (origin, _) = parts::origin_and_size(region);
        let frame = self.item.frame * DAffine3::from_translation(Plane::Plan.lift(origin));
        self.item.child(0, parts::about(region, origin), frame, tags).known_as(self.item, key)
    }
}

/// From the plan of one level frame to that of another.
pub fn between(from: &DAffine3, to: &DAffine3) -> DAffine2 {
    let matrix = seen_from(to, from);
    let [x, z, origin] =
        [matrix.x_axis, matrix.z_axis, matrix.translation].map(|axis| Plane::Plan.project(axis));
    DAffine2::from_cols(x, z, origin)
}

/// For each plan, the number of the first of its parts, given how many it has. They run from 1 on a building's lowest floor,
/// from 101 on the next and so on, or from 1001 if a floor has a hundred. Plans with no building are numbered together.
pub fn first_numbers(plans: &[(Plan, usize)]) -> Vec<usize> {
    let mut counts = FxHashMap::<Option<Identity>, BTreeMap<i64, usize>>::default();
    let mut count_in = |(plan, count): &(Plan, usize)| {
        let total = counts.entry(plan.building()).or_default().entry(plan.level()).or_default();
        std::mem::replace(total, *total + count)
    };
    let earlier: Vec<usize> = plans.iter().map(&mut count_in).collect();
    let firsts = |floors: BTreeMap<i64, usize>| -> BTreeMap<i64, usize> {
        let step = 10_usize.pow(floors.values().copied().fold(10, usize::max).ilog10() + 1);
        floors.into_keys().zip((1..).step_by(step)).collect()
    };
    let firsts: FxHashMap<_, _> =
        counts.into_iter().map(|(building, floors)| (building, firsts(floors))).collect();
    plans
        .iter()
        .zip(earlier)
        .map(|((plan, _), earlier)| firsts[&plan.building()][&plan.level()] + earlier)
        .collect()
}
