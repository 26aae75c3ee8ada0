//! The two ways in which an item knows where it came from.

use crate::base::digest::{Content, Digest, Digester};

/// Keys `random`, so how it is derived is part of the file format. Items may share one: a lot and the house on it do,
/// so that they can draw the same number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Id {
    bits: u64,
    /// It has been through a `mirror`, so its list may hold its reflection. This has no bearing on `random`.
    pub was_mirrored: bool,
}

impl Id {
    /// For something with a name of its own, such as an imported feature.
    pub fn named(name: &impl Content) -> Self {
        Self::of(&("named", name))
    }

    pub fn child(self, index: usize) -> Self {
        Self::of(&(self.bits, index))
    }

    /// A child that is known by something other than its place in a list.
    pub fn named_child(self, name: &impl Content) -> Self {
        Self::of(&(self.bits, "named", name))
    }

    pub fn bits(self) -> u64 {
        self.bits
    }

    fn of(content: &impl Content) -> Self {
        Self { bits: Digest::of(content).bits(), was_mirrored: false }
    }
}

impl Content for Id {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.bits);
    }
}

/// Which thing an item is. No two items on one wire share one, and it outlives edits to other items.
///
/// It is a digest of the nodes that made the item, the calls that it came out of, and its key under each parent.
/// Nodes that only move, paint, tag or cut an item leave it alone. It is in the key of no mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Identity(u64);

impl Identity {
    pub fn of(name: &(impl Content + ?Sized)) -> Self {
        Self(Digest::of(name).bits())
    }

    /// Of the thing that has this key under it.
    pub fn child(self, key: impl Content) -> Self {
        Self::of(&(self, key))
    }

    /// Like [`Self::child`], but cheap enough to do whenever an item is read. The default changes nothing.
    pub fn within(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Content for Identity {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.0);
    }
}
