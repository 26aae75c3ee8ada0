//! The floor on which an item stands.

use super::construction::Placed;
use super::frame::quantised_matrix;
use super::{Geometry, Identity, Seed};
use crate::base::digest::{Content, Digest, Digester, LazyDigest};
use crate::base::memo::Memoised;
use crate::base::memory::{self, Claim};
use crate::geometry::{Region, SURVEY};
use glam::DAffine3;
use std::ops::Deref;
use std::sync::Arc;

/// `storeys` records it, and whatever is made from a floor inherits it. It moves when its item is moved or copied.
#[derive(Clone)]
pub struct Storey(Arc<Shared>);

struct Shared {
    floor: Floor,
    digest: LazyDigest,
    claim: Claim,
}

#[derive(Clone)]
pub struct Floor {
    /// A plan region, in the world.
    pub plan: Placed<Geometry>,
    /// From 0. The roof stands on the one whose number is the `count`.
    pub number: usize,
    pub count: usize,
    /// To the next floor.
    pub height: f64,
    /// Of the whole building, from its lowest floor to its top.
    pub building_height: f64,
    /// The node that made it.
    pub maker: Identity,
    pub building: Identity,
    /// For random numbers that are the same throughout the building.
    pub seed: Seed,
    /// How many groups it has entered since it was made. Only a building that a group has made is new when it comes out.
    pub depth: u8,
}

impl Floor {
    pub fn level(&self) -> f64 {
        self.plan.matrix.translation.y
    }

    pub fn area(&self) -> f64 {
        self.plan.what.region().map_or(0.0, Region::area)
    }

    pub fn is_top(&self) -> bool {
        self.number == self.count
    }

    /// Whether this is a floor of an extension to the other's building, if the two touch. An extension comes from
    /// another `storeys` node than its house, and is lower, or else smaller. The houses of a terrace come from one node.
    pub fn extends(&self, house: &Self) -> bool {
        let lower_by = house.building_height - self.building_height;
        let is_lesser = lower_by > SURVEY || (lower_by > -SURVEY && self.area() < house.area() - SURVEY);
        self.maker != house.maker && is_lesser
    }
}

impl From<Floor> for Storey {
    fn from(floor: Floor) -> Self {
        Self(Arc::new(Shared { floor, digest: LazyDigest::default(), claim: Claim::default() }))
    }
}

impl Deref for Storey {
    type Target = Floor;

    fn deref(&self) -> &Floor {
        &self.0.floor
    }
}

impl Storey {
    /// Whether both are clones of one value, which is quicker to tell than equality.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn moved(&self, change: &DAffine3) -> Self {
        Floor { plan: self.plan.moved(change), ..Floor::clone(self) }.into()
    }

    /// The same floor in the copy of its building that has this key.
    pub fn copy(&self, key: impl Content, change: &DAffine3) -> Self {
        let building = self.building.child(&key);
        Floor { plan: self.plan.moved(change), building, seed: self.seed.child(key), ..Floor::clone(self) }
            .into()
    }

    /// `into_run` leads from the world to the frame in which the group runs.
    pub(super) fn entering_group(&self, into_run: &DAffine3) -> Self {
        let matrix = quantised_matrix(*into_run * self.plan.matrix);
        let plan = Placed { what: self.plan.what.clone(), matrix };
        Floor { plan, depth: self.depth.saturating_add(1), ..Floor::clone(self) }.into()
    }

    /// `call` tells this run from others. `host` is the frame and the seed of the item for which it ran.
    pub(super) fn leaving_group(&self, call: Identity, host: Option<(&DAffine3, Seed)>) -> Self {
        let mut floor = Floor::clone(self);
        match floor.depth.checked_sub(1) {
            Some(depth) => floor.depth = depth,
            None => {
                floor.seed = host.map_or(floor.seed, |(_, seed)| seed.named_child(floor.building));
                floor.building = floor.building.within(call);
            }
        }
        if let Some((frame, _)) = host {
            floor.plan.matrix = *frame * floor.plan.matrix;
        }
        floor.into()
    }

    pub(super) fn claim_bytes(&self) -> usize {
        self.0.claim.once(|| memory::of_arc(&self.0) + self.plan.what.claim_bytes())
    }
}

impl Content for Storey {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.0.digest.get_or(|| {
            let Floor { plan, number, count, height, building_height, maker, building, seed, depth } =
                &**self;
            let sizes = ([number, count], [height, building_height]);
            Digest::of(&((&plan.what, &plan.matrix), sizes, ([maker, building], seed, depth)))
        }));
    }
}

impl PartialEq for Storey {
    fn eq(&self, other: &Self) -> bool {
        self.is_clone_of(other) || Digest::of(self) == Digest::of(other)
    }
}
