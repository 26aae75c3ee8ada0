//! Where each patch's copies lie in the instance buffer of one batch.
//!
//! Those that leave are blanked and those that come are appended, until the buffer is full and is written anew.

use super::buffers::Instanced;
use super::patch::{Copies, Instance, Patch};
use super::textures::UploadedMaps;
use crate::shape::Shapes;
use crate::texture::Texture;
use glam::DVec3;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;
use std::sync::Arc;

/// A buffer has room for one more instance for every so many that it holds.
const SPARE: usize = 8;
/// An instance with no size, which covers no pixel.
const BLANK: Instance = [[0.0; 4]; 5];

struct Member {
    patch: Arc<Patch>,
    /// Among the patch's copies.
    index: usize,
    /// In the buffer, once it has been written.
    start: Option<usize>,
}

impl Member {
    fn copies(&self) -> &Copies {
        &self.patch.copies[self.index]
    }

    fn instances(&self, origin: DVec3) -> impl Iterator<Item = Instance> {
        let shift = (self.patch.origin - origin).as_vec3();
        self.copies().instances.iter().copied().map(move |mut instance| {
            (0..3).for_each(|row| instance[row][3] += shift[row]);
            instance
        })
    }
}

pub struct Roster {
    pub buffers: Instanced,
    pub texture: Option<(Arc<Texture>, Rc<UploadedMaps>)>,
    members: IndexMap<*const Patch, Member, FxBuildHasher>,
    /// The members that have yet to be written.
    arrivals: Vec<*const Patch>,
    /// Of all members.
    count: usize,
    /// How much of the buffer is drawn, blanks and all.
    pub end: usize,
}

impl Roster {
    pub fn new(buffers: Instanced, texture: Option<(Arc<Texture>, Rc<UploadedMaps>)>) -> Self {
        Self { buffers, texture, members: IndexMap::default(), arrivals: Vec::new(), count: 0, end: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// In triangles, of every instance but the first.
    pub fn cost_of_copies(&self) -> usize {
        self.members.first().map_or(0, |(_, member)| (self.count - 1) * member.copies().cost_of_each())
    }

    pub fn add(&mut self, patch: &Arc<Patch>, index: usize) {
        self.count += patch.copies[index].instances.len();
        self.members.insert(Arc::as_ptr(patch), Member { patch: patch.clone(), index, start: None });
        self.arrivals.push(Arc::as_ptr(patch));
    }

    pub fn remove(&mut self, patch: &Arc<Patch>) {
        let Some(member) = self.members.swap_remove(&Arc::as_ptr(patch)) else { return };
        let count = member.copies().instances.len();
        self.count -= count;
        if let Some(start) = member.start {
            self.buffers.write(start, &vec![BLANK; count]);
        }
    }

    /// Forgets its members, but keeps its buffers.
    pub fn clear(&mut self) {
        self.members.clear();
        self.arrivals.clear();
        self.count = 0;
        self.end = 0;
    }

    /// Brings the buffer up to date, with the first `share` of the instances. Gives how many it has written.
    pub fn write(&mut self, origin: DVec3, share: f64) -> usize {
        let arrivals = std::mem::take(&mut self.arrivals);
        let arriving: usize = arrivals.iter().map(|patch| self.members[patch].copies().instances.len()).sum();
        let has_room = self.end + arriving <= self.buffers.capacity().min(2 * self.count);
        if share < 1.0 || !has_room {
            return self.write_all(origin, share);
        }
        let mut instances = Vec::with_capacity(arriving);
        for patch in &arrivals {
            let member = &mut self.members[patch];
            member.start = Some(self.end + instances.len());
            instances.extend(member.instances(origin));
        }
        self.buffers.write(self.end, &instances);
        self.end += arriving;
        arriving
    }

    fn write_all(&mut self, origin: DVec3, share: f64) -> usize {
        self.end = (self.count as f64 * share).ceil() as usize;
        let mut instances = Vec::with_capacity(self.end);
        for member in self.members.values_mut() {
            member.start = Some(instances.len());
            instances.extend(member.instances(origin).take(self.end - instances.len()));
        }
        // A middling batch needs room for a whole patch, or every edit would write it anew.
        self.buffers.reserve(self.end + (self.end / SPARE).max(self.end.min(Shapes::SHORT)));
        self.buffers.write(0, &instances);
        self.end
    }
}
