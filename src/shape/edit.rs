//! A change that is the same for every item of a list, and so can wait until an item is read.

use super::frame::{is_rigid, seen_from_about};
use super::{
    Asset, AssetPart, Class, CompassTurn, ElementPart, Identity, Item, Materials, Record, Seed, Storey, Tags,
};
use crate::base::digest::{Content, Digester};
use crate::base::memory;
use crate::geometry::Result;
use glam::DAffine3;
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub enum Edit {
    /// About the world's origin.
    Move(DAffine3),
    /// Moves each item in its own frame.
    MoveLocally(DAffine3),
    Paint(Materials),
    Tag(Tags),
    /// Gives each item another identity.
    Mark(Identity),
    /// Tells each item from its twin on another wire, by a mark for its identity and one for its seed.
    MarkTwin {
        identity: Identity,
        seed: Identity,
    },
    /// Makes items context, whatever they were.
    MakeContext,
    /// Makes items the parts of an asset, whichever they were in.
    MakeAsset(Arc<Asset>),
    /// Hands items to a group that runs once.
    EnterGroup,
    /// Takes the results of such a group: it marks the items, and gives the call's own elements to the caller.
    LeaveGroup {
        mark: Identity,
        call: Identity,
    },
    /// Brings items from the world into the frame of a group's run.
    SeenFrom(DAffine3),
    /// Takes items from a host's frame into the world, as its children. Their own tags win over its.
    PutOn(Host),
}

#[derive(Clone, PartialEq)]
pub struct Host {
    pub frame: DAffine3,
    pub tags: Tags,
    pub seed: Seed,
    pub identity: Identity,
    /// The call's identity. It is the same for all outputs, since the parts of an element may leave by several.
    pub call: Identity,
    /// Boxed, since there is a host for each window of a city and few are elements.
    pub element: Option<Box<ElementPart>>,
    pub storey: Option<Storey>,
    pub asset: Option<AssetPart>,
    pub numbering: Numbering,
    /// The rotation for compass tags that leave a group's run.
    pub turn: Option<Arc<CompassTurn>>,
}

/// What a child's [`Seed`] is made of, besides its host's.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbering {
    /// The child's identity, under this mark. Other children do not bear on that.
    Identity(Identity),
    /// The child's position in its list, counted from this number. Only format 1 goes by that.
    Position(usize),
}

impl Edit {
    /// Whether it leaves geometry as it is. The tolerance is far below an item's own, so errors cannot add up to that.
    pub fn is_rigid(&self) -> bool {
        match self {
            Self::Move(change) | Self::MoveLocally(change) => is_rigid(&change.matrix3, 1e-14),
            _ => true,
        }
    }

    pub fn moves(&self) -> bool {
        matches!(self, Self::Move(_) | Self::MoveLocally(_) | Self::SeenFrom(_) | Self::PutOn(_))
    }

    /// Whether what it makes of an item depends on the item's place in its list.
    pub fn counts_places(&self) -> bool {
        matches!(self, Self::PutOn(Host { numbering: Numbering::Position(_), .. }))
    }

    /// The most by which a rigid edit takes a frame farther from the origin.
    pub fn reach(&self) -> f64 {
        match self {
            Self::Move(frame) | Self::MoveLocally(frame) | Self::SeenFrom(frame) => {
                frame.translation.length()
            }
            Self::PutOn(host) => host.frame.translation.length(),
            Self::Paint(_)
            | Self::Tag(_)
            | Self::Mark(_)
            | Self::MarkTwin { .. }
            | Self::MakeContext
            | Self::MakeAsset(_)
            | Self::EnterGroup
            | Self::LeaveGroup { .. } => 0.0,
        }
    }

    /// The inverse of the edit's transform, if that is the same for all items.
    pub fn undoing(&self) -> Option<DAffine3> {
        match self {
            Self::Move(frame) | Self::PutOn(Host { frame, .. }) => Some(frame.inverse()),
            Self::SeenFrom(frame) => Some(*frame),
            Self::MoveLocally(_) => None,
            Self::Paint(_)
            | Self::Tag(_)
            | Self::Mark(_)
            | Self::MarkTwin { .. }
            | Self::MakeContext
            | Self::MakeAsset(_)
            | Self::EnterGroup
            | Self::LeaveGroup { .. } => Some(DAffine3::IDENTITY),
        }
    }

    /// Whether compass tags still await north after it, given whether they did before.
    pub fn leaves_awaiting_north(&self, awaited: bool) -> bool {
        match self {
            Self::PutOn(Host { tags, turn, .. }) => {
                tags.awaits_north() || (awaited && turn.as_ref().is_none_or(|turn| !turn.reaches_model))
            }
            _ => awaited,
        }
    }

    /// Applies any edit, a scaling too, to one item.
    pub fn applied_to(&self, item: &Item) -> Result<Item> {
        match self {
            Self::Move(change) => item.placed(*change * item.frame),
            Self::MoveLocally(change) if item.is_a_place_on_a_floor() => {
                Ok(Item { storey: item.storey.clone(), ..item.placed(item.frame * *change)? })
            }
            Self::MoveLocally(change) => item.placed(item.frame * *change),
            _ => {
                let mut item = item.clone();
                self.apply(std::slice::from_mut(&mut item), 0);
                Ok(item)
            }
        }
    }

    /// Applies a rigid edit to consecutive items, of which the first has this place in its list.
    pub fn apply(&self, items: &mut [Item], first: usize) {
        match self {
            Self::Move(change) => {
                items.iter_mut().for_each(|item| item.frame = *change * item.frame);
                change_storeys(items, |storey| storey.moved(change));
            }
            Self::MoveLocally(change) => {
                for item in items {
                    let place = item.frame * *change;
                    if !item.is_a_place_on_a_floor() {
                        item.storey = item.storey_at(&place);
                    }
                    item.frame = place;
                }
            }
            Self::Paint(materials) => items.iter_mut().for_each(|item| item.materials = materials.clone()),
            Self::Tag(tags) => retag(items, |own| own.under(tags)),
            Self::Mark(mark) => items.iter_mut().for_each(|item| item.identity = item.identity.child(mark)),
            Self::MarkTwin { identity, seed } => {
                Self::Mark(*identity).apply(items, first);
                items.iter_mut().for_each(|item| item.seed = item.seed.marked(*seed));
                assets(items).for_each(|part| part.mark_wire(*identity));
            }
            Self::MakeAsset(asset) => {
                for item in items {
                    item.asset = Some(AssetPart::new(asset.clone(), item.identity, item.frame));
                }
            }
            Self::MakeContext => {
                let record = Record::new(Some(Class::Context), Default::default(), None);
                let context = ElementPart::new(record, Identity::default(), Identity::default());
                items.iter_mut().for_each(|item| item.element = Some(context.clone()));
            }
            Self::EnterGroup => {
                elements(items).for_each(|element| element.enter_group(true));
                assets(items).for_each(AssetPart::enter_group);
                change_storeys(items, |storey| storey.entering_group(&DAffine3::IDENTITY));
            }
            Self::LeaveGroup { mark, call } => {
                Self::Mark(*mark).apply(items, first);
                elements(items).for_each(|element| element.leave_group(*call, None));
                assets(items).for_each(|part| part.leave_group(*call));
                change_storeys(items, |storey| storey.leaving_group(*call, None));
            }
            Self::SeenFrom(frame) => {
                elements(items).for_each(|element| element.enter_group(false));
                assets(items).for_each(AssetPart::enter_group);
                change_storeys(items, |storey| storey.entering_group(&frame.inverse()));
                for item in &mut *items {
                    item.frame = seen_from_about(frame, &item.frame, item.geometry.bounds().far_centre());
                }
                if items.iter().any(|item| item.tags.awaits_north()) {
                    let turn =
                        Arc::new(CompassTurn { matrix: frame.matrix3.transpose(), reaches_model: false });
                    retag(items, |own| own.turned(&turn));
                }
            }
            Self::PutOn(host) => host.adopt(items, first),
        }
    }

    pub fn claim_bytes(&self) -> usize {
        match self {
            Self::Paint(materials) => materials.share_of_bytes(),
            Self::Tag(tags) => tags.claim_bytes(),
            Self::MakeAsset(asset) => memory::share_of(asset),
            Self::PutOn(host) => host.tags.claim_bytes() + host.turn.as_ref().map_or(0, memory::share_of),
            _ => 0,
        }
    }
}

impl Host {
    fn adopt(&self, items: &mut [Item], first: usize) {
        for (place, item) in (first..).zip(&mut *items) {
            if let Some(part) = &mut item.asset {
                part.put_on(&item.frame, self.call, self.asset.as_ref());
            }
            item.frame = self.frame * item.frame;
            item.seed = match self.numbering {
                Numbering::Position(start) => self.seed.child(start + place),
                Numbering::Identity(part) => self.seed.named_child((part, item.identity)),
            };
            item.identity = self.identity.child(item.identity);
        }
        elements(items).for_each(|element| element.leave_group(self.call, self.element.as_deref()));
        change_storeys(items, |storey| storey.leaving_group(self.call, Some((&self.frame, self.seed))));
        for item in items.iter_mut().filter(|item| item.storey.is_none()) {
            item.storey.clone_from(&self.storey);
        }
        retag(items, |own| match &self.turn {
            Some(turn) => self.tags.under(&own.turned(turn)),
            None => self.tags.under(own),
        });
    }
}

fn elements(items: &mut [Item]) -> impl Iterator<Item = &mut ElementPart> {
    items.iter_mut().filter_map(|item| item.element.as_mut())
}

fn assets(items: &mut [Item]) -> impl Iterator<Item = &mut AssetPart> {
    items.iter_mut().filter_map(|item| item.asset.as_mut())
}

/// The parts of one thing have the same tags, and go on sharing them.
fn retag(items: &mut [Item], change: impl Fn(&Tags) -> Tags) {
    for alike in items.chunk_by_mut(|a, b| a.tags.is_clone_of(&b.tags)) {
        let tags = change(&alike[0].tags);
        alike.iter_mut().for_each(|item| item.tags = tags.clone());
    }
}

/// The items of one floor go on sharing its record.
fn change_storeys(items: &mut [Item], change: impl Fn(&Storey) -> Storey) {
    let mut last: Option<(Storey, Storey)> = None;
    for storey in items.iter_mut().filter_map(|item| item.storey.as_mut()) {
        last.take_if(|(old, _)| !old.is_clone_of(storey));
        *storey = last.get_or_insert_with(|| (storey.clone(), change(storey))).1.clone();
    }
}

impl Content for Edit {
    fn feed(&self, digester: &mut Digester) {
        match self {
            Self::Move(change) => digester.add(&0u8).add(change),
            Self::MoveLocally(change) => digester.add(&1u8).add(change),
            Self::Paint(materials) => digester.add(&2u8).add(materials),
            Self::Tag(tags) => digester.add(&3u8).add(tags),
            Self::Mark(mark) => digester.add(&4u8).add(mark),
            Self::SeenFrom(frame) => digester.add(&5u8).add(frame),
            Self::MarkTwin { identity, seed } => digester.add(&9u8).add(identity).add(seed),
            Self::EnterGroup => digester.add(&7u8),
            Self::MakeContext => digester.add(&10u8),
            Self::MakeAsset(asset) => digester.add(&11u8).add(asset),
            Self::LeaveGroup { mark, call } => digester.add(&8u8).add(mark).add(call),
            Self::PutOn(Host {
                frame,
                tags,
                seed,
                identity,
                call,
                element,
                storey,
                asset,
                numbering,
                turn,
            }) => {
                digester
                    .add(&6u8)
                    .add(frame)
                    .add(tags)
                    .add(seed)
                    .add(identity)
                    .add(call)
                    .add(&element.as_deref())
                    .add(storey)
                    .add(asset)
                    .add(turn);
                match numbering {
                    Numbering::Position(start) => digester.add(&false).add(start),
                    Numbering::Identity(part) => digester.add(&true).add(part),
                }
            }
        };
    }
}
