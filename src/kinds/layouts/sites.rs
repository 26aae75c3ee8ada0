//! What lies round a region that is to have rooms: the building's outline, and a corridor.

use super::regions::Plan;
use crate::geometry::outline::contact::{TOUCHING, free_stretches};
use crate::geometry::{Bvh, Plane};
use crate::kinds::party;
use crate::node::Result;
use crate::planning::pose::Pose;
use crate::planning::rooms::Site;
use crate::planning::shapes::{self, Side, stretches_on};
use crate::shape::{Frontage, Item, Particulars, seen_from};
use std::sync::LazyLock;

/// The regions of a node's list.
pub struct Neighbourhood<'a, Tree> {
    plans: &'a [Plan<'a>],
    /// Whether each of the plans is a corridor.
    is_corridor: &'a [bool],
    /// Regions from `flats` need none.
    tree: LazyLock<Bvh, Tree>,
}

pub fn neighbourhood<'a>(
    plans: &'a [Plan],
    is_corridor: &'a [bool],
) -> Neighbourhood<'a, impl FnOnce() -> Bvh> {
    Neighbourhood {
        plans,
        is_corridor,
        tree: LazyLock::new(|| Bvh::new(plans.iter().map(|plan| plan.item.rough_bounds()))),
    }
}

/// What `flats` has recorded, unless the region has been reshaped since.
fn recorded(plan: &Plan) -> Option<Frontage> {
    let Particulars::Frontage(record) = &plan.item.record()?.particulars else { return None };
    let [facade, corridor] = [&record.facade, &record.corridor].map(|sides| stretches_on(plan.region, sides));
    let is_kept = |now: &[Side], then: &[Side]| {
        (shapes::total_length(now) - shapes::total_length(then)).abs() < TOUCHING
    };
    (is_kept(&facade, &record.facade) && is_kept(&corridor, &record.corridor)).then_some(Frontage {
        facade,
        corridor,
        is_handed: record.is_handed,
    })
}

/// The outline of the floor that a region is a part of, in its own plan.
fn floor_outline(item: &Item) -> Option<Vec<Side>> {
    let floor = &item.storey.as_ref()?.plan;
    let matrix = seen_from(&item.frame, &floor.matrix);
    Some(floor.what.region()?.sides().map(|side| side.map(|end| Plane::Plan.moved(end, &matrix))).collect())
}

impl<Tree: FnOnce() -> Bvh> Neighbourhood<'_, Tree> {
    fn found(&self, own: usize) -> Frontage {
        let Plan { item, region, .. } = self.plans[own];
        let (mut others, mut corridors) = (Vec::new(), Vec::new());
        for other in
            self.tree.near(&item.rough_bounds().grown(TOUCHING)).into_iter().filter(|&other| other != own)
        {
            let sides = party::sides_in(self.plans[other].item, &item.frame);
            corridors.extend(sides.iter().filter(|_| self.is_corridor[other]));
            others.extend(sides);
        }
        // A plan that has been moved off its floor's outline, as by an offset, has only its own to go by.
        let on_outline = floor_outline(item)
            .map(|outline| stretches_on(region, &outline))
            .filter(|sides| !sides.is_empty());
        let outer = on_outline.unwrap_or_else(|| shapes::sides_of(region));
        let facade = outer.into_iter().flat_map(|side| free_stretches(side, &others)).collect();
        Frontage { facade, corridor: stretches_on(region, &corridors), is_handed: false }
    }

    /// A region as `rooms` lays it out, in axes of its own, with no stair yet.
    pub fn site(&self, own: usize, is_core: bool) -> Result<(Site, Pose)> {
        let plan = &self.plans[own];
        let Frontage { facade, corridor, is_handed } = recorded(plan).unwrap_or_else(|| self.found(own));
        let pose = match shapes::longest(&corridor) {
            Some([from, to]) if is_handed => Pose::along([to, from], false),
            Some(side) => Pose::along(side, true),
            None => Pose::of(plan.region),
        };
        let region = pose.seen_region(plan.region)?;
        let [facade, corridor] = [facade, corridor].map(|sides| {
            stretches_on(&region, &pose.seen_sides(&sides))
                .into_iter()
                .map(|side| side.map(|end| Pose::IDENTITY.seen(end)))
                .collect()
        });
        let site = Site {
            plan: region,
            facade,
            corridor,
            is_through: is_core,
            is_upstairs: false,
            rise: 0.0,
            shafts: Vec::new(),
        };
        Ok((site, pose))
    }
}
