//! An item's share in a building element.

use super::class::Class;
use super::construction::Construction;
use super::identity::Identity;
use super::particulars::Particulars;
use crate::base::digest::{Content, Digest, Digester};
use crate::base::memory::{self, Claim};
use glam::{DAffine3, DVec3};
use smol_str::SmolStr;
use std::sync::Arc;

/// What an item is in a building. Its copies share this.
#[derive(Default)]
pub struct Record {
    /// `None` for an item that is no element, but has openings or a path.
    pub class: Option<Class>,
    pub type_name: SmolStr,
    /// A point of the floor on which it stands, in the item's frame.
    pub foot: Option<DVec3>,
    pub particulars: Particulars,
    pub construction: Construction,
    /// The digest of `construction`.
    construction_key: Digest,
    digest: Digest,
    claim: Claim,
}

/// The items that share an `identity` are the parts of one element.
///
/// Unlike an item's own identity, it is not marked where wires join: a window whose glass is filtered off, painted and
/// merged again stays one. So two elements may share it, and are then told apart by having each `part` twice.
#[derive(Clone, Default)]
pub struct ElementPart {
    pub record: Arc<Record>,
    pub identity: Identity,
    pub part: Identity,
    /// A bit for each group that the item has entered, the latest lowest: set if the element belongs to the caller,
    /// and is the same one when it comes out again. Groups nest no deeper than it has bits.
    from_caller: u32,
}

impl Record {
    pub fn new(class: Option<Class>, type_name: SmolStr, foot: Option<DVec3>) -> Self {
        Self { class, type_name, foot, ..Self::default() }
    }

    /// `key` must stand for the construction.
    pub fn with_construction(&self, construction: Construction, key: Digest) -> Self {
        Self {
            construction,
            construction_key: key,
            particulars: self.particulars.clone(),
            ..Self::new(self.class, self.type_name.clone(), self.foot)
        }
    }

    pub fn construction_key(&self) -> Digest {
        self.construction_key
    }

    pub fn with_particulars(self, particulars: Particulars) -> Self {
        Self { particulars, ..self }
    }

    fn shared(self) -> Arc<Self> {
        let class = self.class.map(|class| class as u8);
        let digest =
            Digest::of(&((class, &self.type_name, &self.particulars), self.foot, self.construction_key));
        Arc::new(Self { digest, ..self })
    }
}

impl ElementPart {
    pub fn new(record: Record, identity: Identity, part: Identity) -> Self {
        Self { record: record.shared(), identity, part, from_caller: 0 }
    }

    /// The same part of the same element.
    pub fn with_record(&self, record: Record) -> Self {
        Self { record: record.shared(), ..*self }
    }

    /// Another part of the same element.
    pub fn as_part(&self, part: Identity) -> Self {
        Self { part, ..self.clone() }
    }

    /// This part in the copy of the element that has this key.
    pub fn copy(&self, key: impl Content) -> Self {
        Self { identity: self.identity.child(key), ..self.clone() }
    }

    /// This part after a change to the item's geometry within its frame.
    pub fn stretched(&self, stretch: &DAffine3) -> Self {
        let mut construction = Construction::default();
        construction.add(&self.record.construction, stretch);
        let mut record =
            self.record.with_construction(construction, Digest::of(&(self.record.construction_key, stretch)));
        record.foot = record.foot.map(|foot| stretch.transform_point3(foot));
        match &mut record.particulars {
            Particulars::Room(room) => *room = Arc::new(room.stretched(stretch)),
            Particulars::Frontage(frontage) => *frontage = Arc::new(frontage.stretched(stretch)),
            _ => {}
        }
        self.with_record(record)
    }

    /// This part as a group's run for its item sees it: like that of any equal item.
    pub fn as_subject(&self) -> Self {
        Self { record: self.record.clone(), from_caller: 1, ..Self::default() }
    }

    pub(super) fn enter_group(&mut self, is_from_caller: bool) {
        self.from_caller = self.from_caller << 1 | u32::from(is_from_caller);
    }

    /// `call` tells this run from others. `subject` is that of the item for which the group ran.
    pub(super) fn leave_group(&mut self, call: Identity, subject: Option<&Self>) {
        let was_from_caller = self.from_caller & 1 == 1;
        self.from_caller >>= 1;
        match subject {
            _ if !was_from_caller => self.identity = self.identity.within(call),
            Some(subject) => {
                self.identity = subject.identity.within(self.identity);
                self.part = subject.part;
                self.from_caller = subject.from_caller;
            }
            None => {}
        }
    }

    pub(super) fn claim_bytes(&self) -> usize {
        let record = &self.record;
        record.claim.once(|| {
            memory::of_arc(record) + memory::of_text(&record.type_name) + record.construction.claim_bytes()
        })
    }
}

impl Content for ElementPart {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.record.digest).add(&self.identity).add(&self.part).add(&self.from_caller);
    }
}

impl PartialEq for ElementPart {
    fn eq(&self, other: &Self) -> bool {
        Digest::of(self) == Digest::of(other)
    }
}
