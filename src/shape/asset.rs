//! An item's share in an asset: one object of a game engine.

use super::{ElementPart, Geometry, Identity, Materials};
use crate::base::digest::{Content, Digest, Digester};
use crate::base::memo::Memoised;
use crate::base::memory;
use glam::DAffine3;
use smol_str::SmolStr;
use std::sync::Arc;

/// The most lighter levels that an asset has.
pub const MOST_LEVELS: usize = 4;

/// What an `asset` node has said of one set of items.
#[derive(Clone, Default)]
pub struct Asset {
    pub identity: Identity,
    pub name: SmolStr,
    /// How many lighter levels it is to have.
    pub levels: usize,
    pub collision: Collision,
    pub brought: Arc<Brought>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Collision {
    #[default]
    None,
    Box,
    Hull,
    Mesh,
}

/// What the designer has modelled for an asset, in the coordinates in which its node ran.
#[derive(Clone, Default)]
pub struct Brought {
    /// Each lighter level from the first, where it is given.
    pub numbered_levels: [Vec<BroughtShape>; MOST_LEVELS],
    /// The lightest level, whichever number that has.
    pub last_level: Vec<BroughtShape>,
    pub collider: Vec<BroughtShape>,
    /// Stands for all of the above.
    pub key: Digest,
}

/// As much of an item as is drawn.
#[derive(Clone)]
pub struct BroughtShape {
    pub(super) geometry: Geometry,
    pub(super) matrix: DAffine3,
    pub(super) materials: Materials,
    /// For the path that a texture may follow.
    pub(super) element: Option<ElementPart>,
}

/// It is shared, so that it costs the items that are in no asset only a pointer.
#[derive(Clone)]
pub struct AssetPart(Arc<Membership>);

#[derive(Clone, Default)]
pub struct Membership {
    pub asset: Arc<Asset>,
    /// Of this copy of the asset.
    pub identity: Identity,
    /// Which way the item has come, where a list has forked and joined again. Items of one identity that have come two
    /// ways are two assets if they have a `part` in common, and otherwise two halves of one.
    pub wire: Identity,
    /// The item's identity when the node ran.
    pub part: Identity,
    /// The item's frame when the node ran. How it differs from the present one is how the asset has moved.
    pub first_frame: DAffine3,
    /// How many groups it has entered since. An asset that is made in a group gets a new identity for each call of
    /// that group, and one that only passes through keeps its own.
    depth: u8,
    /// The item is the one for which a `for_each` group runs. It gets its true membership back afterwards, so that
    /// equal items of different assets share that run.
    is_subject: bool,
}

impl Asset {
    /// How many lighter levels it has, whether they are made or brought.
    pub fn level_count(&self) -> usize {
        let numbered = self
            .brought
            .numbered_levels
            .iter()
            .rposition(|level| !level.is_empty())
            .map_or(0, |index| index + 1);
        (numbered + usize::from(!self.brought.last_level.is_empty())).clamp(self.levels, MOST_LEVELS)
    }

    pub fn has_collider(&self) -> bool {
        self.collision != Collision::None || !self.brought.collider.is_empty()
    }
}

impl Brought {
    fn lists(&self) -> impl Iterator<Item = &Vec<BroughtShape>> {
        self.numbered_levels.iter().chain([&self.last_level, &self.collider])
    }

    pub fn is_empty(&self) -> bool {
        self.lists().all(Vec::is_empty)
    }

    pub fn shapes_mut(&mut self) -> impl Iterator<Item = &mut BroughtShape> {
        self.numbered_levels.iter_mut().chain([&mut self.last_level, &mut self.collider]).flatten()
    }

    pub fn claim_bytes(&self) -> usize {
        let meshes = self.lists().flatten().map(|shape| shape.geometry.claim_bytes());
        self.lists().map(memory::of_vec).chain(meshes).sum()
    }
}

impl std::ops::Deref for AssetPart {
    type Target = Membership;

    fn deref(&self) -> &Membership {
        &self.0
    }
}

impl AssetPart {
    /// For the item that has this identity and frame.
    pub fn new(asset: Arc<Asset>, part: Identity, first_frame: DAffine3) -> Self {
        Self(Arc::new(Membership {
            identity: asset.identity,
            asset,
            part,
            first_frame,
            ..Membership::default()
        }))
    }

    /// What a group's run sees of any item that is in an asset.
    pub fn of_subject() -> Self {
        Self(Arc::new(Membership { is_subject: true, ..Membership::default() }))
    }

    fn changed(&self, change: impl FnOnce(&mut Membership)) -> Self {
        let mut own = Membership::clone(self);
        change(&mut own);
        Self(Arc::new(own))
    }

    /// How the asset has moved since its node ran, given the item's present frame.
    pub fn motion(&self, frame: &DAffine3) -> DAffine3 {
        *frame * self.first_frame.inverse()
    }

    /// The same part of the same copy, for an asset whose brought shapes have changed.
    pub fn with_asset(&self, asset: Arc<Asset>) -> Self {
        self.changed(|own| own.asset = asset)
    }

    /// This part in the copy of the asset that has this key.
    pub fn copy(&self, key: impl Content) -> Self {
        self.changed(|own| own.identity = own.identity.child(key))
    }

    /// For an item that stays where it is while its frame changes. `new_frame` is given in the old one.
    pub fn reframed(&self, new_frame: &DAffine3) -> Self {
        self.changed(|own| own.first_frame *= *new_frame)
    }

    pub(super) fn mark_wire(&mut self, mark: Identity) {
        Arc::make_mut(&mut self.0).wire = self.wire.child(mark);
    }

    pub(super) fn enter_group(&mut self) {
        Arc::make_mut(&mut self.0).depth = self.depth.saturating_add(1);
    }

    /// Out of a group that runs once. `call` tells this run from others.
    pub(super) fn leave_group(&mut self, call: Identity) {
        let own = Arc::make_mut(&mut self.0);
        match own.depth.checked_sub(1) {
            Some(depth) => own.depth = depth,
            None => own.identity = own.identity.child(call),
        }
    }

    /// For an item with this frame that is put on a host. `call` tells this copy from others.
    pub(super) fn put_on(&mut self, frame: &DAffine3, call: Identity, host: Option<&Self>) {
        match host {
            Some(host) if self.is_subject => *self = host.reframed(frame),
            _ => {
                let own = Arc::make_mut(&mut self.0);
                own.identity = own.identity.child(call);
                own.depth = own.depth.saturating_sub(1);
            }
        }
    }

    pub(super) fn share_of_bytes(&self) -> usize {
        memory::share_of(&self.0) + memory::share_of(&self.asset)
    }
}

impl Memoised for Arc<Asset> {
    fn claim_bytes(&self) -> usize {
        memory::of_arc(self) + self.brought.claim_bytes()
    }
}

impl Content for Asset {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.identity).add(&self.name).add(&self.levels).add(&(self.collision as u8));
        digester.add(&self.brought.key);
    }
}

impl Content for AssetPart {
    fn feed(&self, digester: &mut Digester) {
        let Membership { asset, identity, wire, part, first_frame, depth, is_subject } = &**self;
        digester.add(asset).add(&[identity, wire, part]).add(first_frame).add(depth).add(is_subject);
    }
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        Digest::of(self) == Digest::of(other)
    }
}

impl PartialEq for AssetPart {
    fn eq(&self, other: &Self) -> bool {
        Digest::of(self) == Digest::of(other)
    }
}
