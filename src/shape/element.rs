//! An item's share in a building element.

use super::class::Class;
use super::fabric::Fabric;
use super::identity::Identity;
use crate::base::digest::{Content, Digest, Digester};
use crate::base::memory::{self, Claim};
use glam::{DAffine3, DVec3};
use smol_str::SmolStr;
use std::sync::Arc;

/// What an item is in a building. Its copies share this.
#[derive(Default)]
pub struct Record {
    /// `None` for an item that is no element, but has openings.
    pub class: Option<Class>,
    pub type_name: SmolStr,
    /// A point of the floor on which it stands, in the item's frame.
    pub foot: Option<DVec3>,
    pub fabric: Fabric,
    /// Stands for `fabric`.
    fabric_key: Digest,
    digest: Digest,
    claim: Claim,
}

/// The items that share an `identity` are the parts of one element.
///
/// Unlike an item's own identity, it is not marked where wires join: a window whose glass is filtered off, painted and
/// merged again stays one. So two elements may share it, and are then told apart by having each `part` twice.
#[derive(Clone, Default)]
pub struct Membership {
    pub record: Arc<Record>,
    pub identity: Identity,
    pub part: Identity,
    /// A bit for each group that the item has entered, the latest lowest: set if the element belongs to the caller,
    /// and is the same one when it comes out again. Groups nest no deeper than it has bits.
    lent: u32,
}

impl Record {
    pub fn new(class: Option<Class>, type_name: SmolStr, foot: Option<DVec3>) -> Self {
        Self { class, type_name, foot, ..Self::default() }
    }

    /// `key` must stand for the fabric.
    pub fn with_fabric(&self, fabric: Fabric, key: Digest) -> Self {
        Self { fabric, fabric_key: key, ..Self::new(self.class, self.type_name.clone(), self.foot) }
    }

    pub fn fabric_key(&self) -> Digest {
        self.fabric_key
    }

    fn shared(self) -> Arc<Self> {
        let class = self.class.map(|class| class as u8);
        let digest = Digest::of(&((class, &self.type_name), self.foot, self.fabric_key));
        Arc::new(Self { digest, ..self })
    }
}

impl Membership {
    pub fn new(record: Record, identity: Identity, part: Identity) -> Self {
        Self { record: record.shared(), identity, part, lent: 0 }
    }

    /// The same part of the same element.
    pub fn with_record(&self, record: Record) -> Self {
        Self { record: record.shared(), ..*self }
    }

    /// In the copy of the element that has this key.
    pub fn copy(&self, key: impl Content) -> Self {
        Self { identity: self.identity.child(key), ..self.clone() }
    }

    /// After a change to the item's geometry within its frame.
    pub fn stretched(&self, stretch: &DAffine3) -> Self {
        let mut fabric = Fabric::default();
        fabric.add(&self.record.fabric, stretch);
        let mut record = self.record.with_fabric(fabric, Digest::of(&(self.record.fabric_key, stretch)));
        record.foot = record.foot.map(|foot| stretch.transform_point3(foot));
        self.with_record(record)
    }

    /// As the run of a group for this item sees it: like that of any equal item.
    pub fn as_subject(&self) -> Self {
        Self { record: self.record.clone(), lent: 1, ..Self::default() }
    }

    pub(super) fn enter_group(&mut self, is_lent: bool) {
        self.lent = self.lent << 1 | u32::from(is_lent);
    }

    /// `call` tells this run from others. `subject` is that of the item for which the group ran.
    pub(super) fn leave_group(&mut self, call: Identity, subject: Option<&Self>) {
        let was_lent = self.lent & 1 == 1;
        self.lent >>= 1;
        match subject {
            _ if !was_lent => self.identity = self.identity.within(call),
            Some(subject) => {
                self.identity = subject.identity.within(self.identity);
                self.part = subject.part;
                self.lent = subject.lent;
            }
            None => {}
        }
    }

    pub(super) fn claim_bytes(&self) -> usize {
        let record = &self.record;
        record.claim.once(|| {
            memory::of_arc(record) + memory::of_text(&record.type_name) + record.fabric.claim_bytes()
        })
    }
}

impl Content for Membership {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.record.digest).add(&self.identity).add(&self.part).add(&self.lent);
    }
}

impl PartialEq for Membership {
    fn eq(&self, other: &Self) -> bool {
        Digest::of(self) == Digest::of(other)
    }
}
