//! Sorting what has been drawn into floors: the regions, paths and frames that lie at one level of one building.

use crate::geometry::outline::contact::TOUCHING;
use crate::geometry::{Bounds, Bvh, Partition, Plane, SURVEY};
use crate::shape::{Item, Storey, bucket};
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

pub struct Drawn<'a> {
    /// Each after its place in the node's list. The regions come first.
    pub members: Vec<(usize, &'a Item)>,
    /// Level, and near the members.
    pub frame: DAffine3,
    pub bounds: Bounds,
}

impl<'a> Drawn<'a> {
    pub fn first(&self) -> &'a Item {
        self.members[0].1
    }

    pub fn regions(&self) -> impl Iterator<Item = &'a Item> {
        self.members.iter().map(|(_, item)| *item).filter(|item| item.geometry.region().is_some())
    }
}

/// Where an item lies in the world. A bare frame is a point.
pub fn reach(item: &Item) -> Bounds {
    Some(item.rough_bounds())
        .filter(|bounds| !bounds.is_empty())
        .unwrap_or(Bounds::of([item.frame.translation]))
}

/// The items must be level. The floors are in the order of their first items.
pub fn sort<'a>(items: &[(usize, &'a Item)]) -> Vec<Drawn<'a>> {
    let reaches: Vec<Bounds> = items.iter().map(|(_, item)| reach(item)).collect();
    let tree = Bvh::new(reaches.iter().copied());
    let near = |index: usize| tree.near(&reaches[index].grown(TOUCHING));
    let storey = |index: usize| items[index].1.storey.as_ref();
    // What was drawn by hand belongs to the recorded floor that it lies on.
    let host = |index: usize| {
        let is_host =
            |&other: &usize| storey(other).is_some() && holds(items[other].1, reaches[index].centre());
        if storey(index).is_some() { None } else { near(index).into_iter().find(is_host) }
    };
    let hosts: Vec<Option<usize>> = (0..items.len()).map(host).collect();

    let mut sets = Partition::new(items.len());
    let mut firsts = FxHashMap::default();
    for index in 0..items.len() {
        let mut join = |other: usize| sets.join(index as u32, other as u32);
        if let Some(own) = storey(index) {
            join(*firsts.entry((own.building, bucket(reaches[index].min.y, 10.0 * SURVEY))).or_insert(index));
            let is_room_beside = |&other: &usize| {
                is_whole_floor(items[index].1)
                    && storey(other).is_some_and(|theirs| theirs.maker == own.maker)
            };
            near(index).into_iter().filter(is_room_beside).for_each(join);
        } else if let Some(host) = hosts[index] {
            join(host);
        } else {
            near(index).into_iter().filter(|&other| hosts[other].is_none()).for_each(join);
        }
    }
    let floor = |set: Vec<u32>| {
        let bounds = set.iter().map(|&index| reaches[index as usize]).fold(Bounds::EMPTY, Bounds::union);
        let mut members: Vec<(usize, &Item)> = set.into_iter().map(|index| items[index as usize]).collect();
        members.sort_by_key(|(_, item)| (item.geometry.region().is_none(), item.geometry.paths().is_empty()));
        Drawn { frame: level_frame(members[0].1), members, bounds }
    };
    sets.sets().into_iter().map(floor).collect()
}

/// Rooms that are drawn one by one and then given to `storeys` are each the whole of a recorded floor.
fn is_whole_floor(item: &Item) -> bool {
    item.storey.as_ref().is_some_and(|storey: &Storey| storey.plan.what.key() == item.geometry.key())
}

pub fn holds(item: &Item, point: DVec3) -> bool {
    let point = Plane::Plan.project(item.frame.inverse().transform_point3(point));
    item.geometry.region().is_some_and(|region| region.contains(point))
}

/// It is mirrored if the item is, and lies at the item's lowest point.
pub fn level_frame(item: &Item) -> DAffine3 {
    let mut frame = if item.frame.y_axis.y > 1.0 - 1e-9 { item.frame } else { item.upright_frame() };
    if !item.geometry.bounds().is_empty() {
        frame.translation = item.matrix().transform_point3(item.geometry.bounds().far_centre());
        frame.translation.y += item.geometry.bounds().transformed(&item.matrix_in(&frame)).min.y;
    }
    frame
}
