//! Where each patch's copies lie in one buffer of instances.
//!
//! Those that leave are blanked and those that come are appended, until the buffer is full and is written anew.

use super::buffers::{Instanced, Placed};
use super::detail::{Span, Spread};
use super::patch::{Copies, Patch};
use super::store::{Store, Stored};
use super::textures::UploadedMaps;
use crate::shape::Shapes;
use crate::texture::Texture;
use glam::DVec3;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;
use std::sync::Arc;
use three_d::Context;

/// A buffer has room for one more instance for every so many that it holds.
const SPARE: usize = 8;

struct Member {
    patch: Arc<Patch>,
    /// Among the patch's copies.
    index: usize,
    stored: Rc<Stored>,
    /// Once it has been written.
    first_span: Option<usize>,
}

impl Member {
    fn copies(&self) -> &Copies {
        &self.patch.copies[self.index]
    }
}

pub struct Roster {
    pub buffers: Instanced,
    pub store: Rc<Store>,
    pub texture: Option<(Arc<Texture>, Rc<UploadedMaps>)>,
    /// In the buffer's order. Those of members that have left are empty.
    pub spans: Vec<Span>,
    members: IndexMap<*const Copies, Member, FxBuildHasher>,
    /// The members that have yet to be written.
    arrivals: Vec<*const Copies>,
    /// Of all members.
    count: usize,
    /// How much of the buffer is written, blanks and all.
    end: usize,
}

impl Roster {
    pub fn new(
        context: &Context,
        store: Rc<Store>,
        texture: Option<(Arc<Texture>, Rc<UploadedMaps>)>,
    ) -> Self {
        Self {
            buffers: Instanced::new(context, &store.vertices),
            store,
            texture,
            spans: Vec::new(),
            members: IndexMap::default(),
            arrivals: Vec::new(),
            count: 0,
            end: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn add(&mut self, patch: &Arc<Patch>, index: usize, stored: Rc<Stored>) {
        let copies = &patch.copies[index];
        self.count += copies.instances.len();
        self.members.insert(copies, Member { patch: patch.clone(), index, stored, first_span: None });
        self.arrivals.push(copies);
    }

    pub fn remove(&mut self, copies: &Copies) {
        let Some(member) = self.members.swap_remove(&std::ptr::from_ref(copies)) else { return };
        self.count -= copies.instances.len();
        if let Some(first) = member.first_span {
            let spans = &mut self.spans[first..][..copies.spans.len()];
            self.buffers
                .write(spans[0].instances.start as usize, &vec![Placed::BLANK; copies.instances.len()]);
            spans.iter_mut().for_each(|span| span.instances = 0..0);
        }
    }

    /// Brings the buffer up to date. Gives how many instances it has written.
    pub fn write(&mut self, origin: DVec3) -> usize {
        let mut arrivals = std::mem::take(&mut self.arrivals);
        let arriving: usize = arrivals.iter().map(|key| self.members[key].copies().instances.len()).sum();
        if self.end + arriving > self.buffers.capacity().min(2 * self.count) {
            // Neighbours in a list are mostly near each other, so keeping their order keeps the runs long.
            self.members.sort_by_key(|_, member| member.first_span.unwrap_or(usize::MAX));
            arrivals = self.members.keys().copied().collect();
            self.spans.clear();
            self.end = 0;
            // A middling batch needs room for a whole patch, or every edit would write it anew.
            self.buffers.reserve(self.count + (self.count / SPARE).max(self.count.min(Shapes::SHORT)));
        }
        let mut placed = Vec::new();
        for key in &arrivals {
            let member = &mut self.members[key];
            member.first_span = Some(self.spans.len());
            let (copies, first_texel) = (member.copies(), member.stored.first_texel);
            let shift = (member.patch.origin - origin).as_vec3();
            let start = (self.end + placed.len()) as u32;
            self.spans.extend(copies.spans.iter().map(|Span { instances, spread }| Span {
                instances: start + instances.start..start + instances.end,
                spread: Spread { centre: spread.centre + shift, ..*spread },
            }));
            placed.extend(copies.instances.iter().copied().map(|mut instance| {
                (0..3).for_each(|row| instance[row][3] += shift[row]);
                Placed { instance, first_texel }
            }));
        }
        self.buffers.write(self.end, &placed);
        self.end += placed.len();
        placed.len()
    }
}
