//! What an item's random numbers come from. All of this is part of the file format.
//!
//! A seed is derived by the same steps as the item's [`Identity`], except that entering or leaving a group that runs
//! once is no step. So putting nodes into a group changes no number.

use super::Identity;
use crate::base::digest::{Content, Digest, Digester};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Set in the `own` part of every seed but those of format 1.
const HAS_OWN: u64 = 1 << 63;
/// The `own` part of a seed of format 1 that has been through a `mirror`.
const MIRRORED: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed {
    /// Differs from item to item.
    own: u64,
    /// Shared with whatever is made from the item one to one, as a box is from its lot.
    family: u64,
}

/// What one node draws from for one item.
#[derive(Clone, Copy, Default)]
pub struct Chance {
    /// No other node or item has it.
    pub own: u64,
    /// The bits that are the same for every node, and for the item's whole family. `random` goes by them when it is given a
    /// seed.
    pub shared: u64,
}

impl Default for Seed {
    fn default() -> Self {
        Self { own: HAS_OWN, family: 0 }
    }
}

impl Seed {
    /// The root of the seeds of a graph that draws as format 1 did. They have no `own` part, and children are told
    /// apart by their positions in a list. Every seed that is derived from it is of that kind too.
    pub const FORMAT_1: Self = Self { own: 0, family: 0 };

    pub fn is_of_format_1(self) -> bool {
        self.own & HAS_OWN == 0
    }

    /// The seed that a graph starts from.
    pub fn root(self) -> Self {
        if self.is_of_format_1() { Self::FORMAT_1 } else { Self::default() }
    }

    /// The seed of one of several things that are made from the item. It starts a family.
    pub fn child(self, key: impl Content) -> Self {
        let family = Digest::of(&(self.family, key)).bits();
        Self { own: if self.is_of_format_1() { 0 } else { mixed(self.own, family) }, family }
    }

    /// The seed of a child that has a name, where others have a position.
    pub fn named_child(self, name: impl Content) -> Self {
        self.child(("named", name))
    }

    /// The seed of another thing in the same family.
    pub fn marked(self, mark: Identity) -> Self {
        if self.is_of_format_1() { self } else { Self { own: mixed(self.own, mark.bits()), ..self } }
    }

    /// A node's seed as a mark for the things that the node makes.
    pub fn as_mark(self) -> Identity {
        Identity::of(&self.own)
    }

    /// What the node with the seed `node` draws from for this item.
    pub fn chance(self, node: Self) -> Chance {
        let own = if self.is_of_format_1() { self.family } else { mixed(self.own, node.own) };
        Chance { own, shared: self.family }
    }

    /// In format 1, the seeds of an item and its reflection after a `mirror`. An earlier mirror may have given the usual
    /// seed to an earlier reflection, so `is_taken` is asked about that.
    pub fn mirrored_in_format_1(self, mut is_taken: impl FnMut(u64) -> bool) -> [Self; 2] {
        let mut children = (1usize..).map(|position| self.child(position));
        let reflection = children.find(|child| self.own != MIRRORED || !is_taken(child.family));
        [self, reflection.unwrap_or(self)].map(|seed| Self { own: MIRRORED, ..seed })
    }

    /// In format 1, the seed of a thing that a node with no `key` has imported.
    pub fn imported_in_format_1(thing: Identity) -> Self {
        Self { own: 0, family: thing.bits() }
    }

    /// Whether one item was made from the other, or both from a third, one to one.
    pub fn is_related_to(self, other: Self) -> bool {
        self.family == other.family
    }

    pub(super) fn family(self) -> u64 {
        self.family
    }
}

fn mixed(own: u64, other: u64) -> u64 {
    xxh3_64_with_seed(&other.to_le_bytes(), own) | HAS_OWN
}

impl Content for Seed {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.own).add(&self.family);
    }
}
