//! Which thing an item is.

use crate::base::digest::{Content, Digest, Digester};

/// No two items on one wire share one, and it outlives edits to other items.
///
/// It is a digest of the nodes that made the item, the calls that it came out of, and its key under each parent.
/// Nodes that only move, paint, tag or cut an item leave it alone. It is in the key of no mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identity(u64);

impl Identity {
    pub fn of(name: &(impl Content + ?Sized)) -> Self {
        Self(Digest::of(name).bits())
    }

    /// The identity of the thing that has this key under it.
    pub fn child(self, key: impl Content) -> Self {
        Self::of(&(self, key))
    }

    /// The identity of a thing that an imported file gives a name.
    pub fn named(name: &impl Content) -> Self {
        Self::of(&("named", name))
    }

    /// An identity that tells a few things apart [within](Self::within) another.
    pub fn numbered(number: usize) -> Self {
        Self(number as u64)
    }

    /// Eight hexadecimal digits of it, for a name.
    pub fn short(self) -> String {
        Digest::of(&self).short()
    }

    pub(super) fn bits(self) -> u64 {
        self.0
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
