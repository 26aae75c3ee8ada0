//! What is compared, and digests that settle whether most things look the same.

use super::form::{Form, kind};
use super::labels::Labels;
use crate::base::digest::{Digest, Digester};
use crate::shape::{Identity, Item};
use glam::DAffine3;
use smallvec::SmallVec;

/// An item, or an element with all its parts.
pub struct Thing<'a> {
    pub identity: Identity,
    pub frame: DAffine3,
    pub parts: &'a [Item],
    /// A digest of its parts' labels.
    pub labels: u64,
    /// A digest of the storey that it is tagged with, which may change when it only moves.
    pub storey: Digest,
}

impl<'a> Thing<'a> {
    pub fn new(identity: Identity, frame: DAffine3, parts: &'a [Item], labels: &Labels) -> Self {
        // However many parts it has, a label that they share counts once.
        let mut digests: SmallVec<[u64; 4]> = parts.iter().map(|part| labels.digest(&part.tags)).collect();
        digests.sort_unstable();
        digests.dedup();
        let storey = Digest::of(&parts.first().and_then(|part| part.tags.get("storey")));
        Self { identity, frame, parts, labels: digests.into_iter().fold(0, u64::wrapping_add), storey }
    }

    /// A digest of all the tags that are compared.
    pub fn tags(&self) -> Digest {
        Digest::of(&(self.labels, self.storey))
    }

    /// A digest of how it was made and where it is. It costs little, and settles nearly all things.
    pub fn making(&self) -> Digest {
        let mut key = Digester::default();
        for part in self.parts {
            key.add(&part.shape_key()).add(&part.frame).add(&part.materials).add(&kind(part));
        }
        key.finish()
    }

    pub fn form_in_world(&self) -> Form {
        Form::of(self.parts, &DAffine3::IDENTITY)
    }

    /// Whether it differs from another only by its place, be that in its frame or in its own points.
    pub fn is_moved_copy_of(&self, other: &Self) -> bool {
        let both = [self, other];
        let [own, theirs] = both.map(|thing| Form::of(thing.parts, &thing.frame));
        let is_turned_copy = || {
            let [own, theirs] = both.map(|thing| Form::of(thing.parts, &thing.form_in_world().own_frame()));
            own.has_shape_of(&theirs)
        };
        self.labels == other.labels
            && (own.has_shape_of(&theirs) || (!own.has_corners_of(&theirs) && is_turned_copy()))
    }
}
