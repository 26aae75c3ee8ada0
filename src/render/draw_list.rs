//! A draw list: one instance buffer, and where each chunk's instances lie in it.
//!
//! Removed instances are blanked and new ones are appended, until the buffer is full and is compacted.

use super::chunk::{Chunk, InstanceGroup};
use super::lod::{Cluster, ClusterBounds};
use super::mesh_pool::{GpuMesh, VertexStore};
use super::opengl::{InstanceBuffer, PooledInstance};
use super::textures::UploadedMaps;
use crate::shape::Shapes;
use crate::texture::Texture;
use glam::DVec3;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;
use std::sync::Arc;
use three_d::Context;

/// A buffer has spare room for one instance for every so many that it holds.
const SPARE: usize = 8;

struct Entry {
    chunk: Arc<Chunk>,
    /// The index among the chunk's groups.
    index: usize,
    gpu_mesh: Rc<GpuMesh>,
    /// The index of its first cluster in the list, once it has been written.
    first_cluster: Option<usize>,
}

impl Entry {
    fn group(&self) -> &InstanceGroup {
        &self.chunk.groups[self.index]
    }
}

pub struct DrawList {
    pub buffers: InstanceBuffer,
    pub store: Rc<VertexStore>,
    pub texture: Option<(Arc<Texture>, Rc<UploadedMaps>)>,
    /// The clusters in the buffer's order. Those of removed entries are empty.
    pub clusters: Vec<Cluster>,
    entries: IndexMap<*const InstanceGroup, Entry, FxBuildHasher>,
    /// The entries that have yet to be written.
    pending: Vec<*const InstanceGroup>,
    /// How many instances all the entries have.
    count: usize,
    /// How many instances the buffer holds, including blanks.
    end: usize,
}

impl DrawList {
    pub fn new(
        context: &Context,
        store: Rc<VertexStore>,
        texture: Option<(Arc<Texture>, Rc<UploadedMaps>)>,
    ) -> Self {
        Self {
            buffers: InstanceBuffer::new(context, &store.vertices),
            store,
            texture,
            clusters: Vec::new(),
            entries: IndexMap::default(),
            pending: Vec::new(),
            count: 0,
            end: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn add(&mut self, chunk: &Arc<Chunk>, index: usize, gpu_mesh: Rc<GpuMesh>) {
        let group = &chunk.groups[index];
        self.count += group.instances.len();
        self.entries.insert(group, Entry { chunk: chunk.clone(), index, gpu_mesh, first_cluster: None });
        self.pending.push(group);
    }

    pub fn remove(&mut self, group: &InstanceGroup) {
        let Some(entry) = self.entries.swap_remove(&std::ptr::from_ref(group)) else { return };
        self.count -= group.instances.len();
        if let Some(first) = entry.first_cluster {
            let clusters = &mut self.clusters[first..][..group.clusters.len()];
            self.buffers.write(
                clusters[0].instances.start as usize,
                &vec![PooledInstance::BLANK; group.instances.len()],
            );
            clusters.iter_mut().for_each(|cluster| cluster.instances = 0..0);
        }
    }

    /// Brings the buffer up to date. Gives how many instances it has written.
    pub fn write(&mut self, origin: DVec3) -> usize {
        let mut pending = std::mem::take(&mut self.pending);
        let pending_count: usize = pending.iter().map(|key| self.entries[key].group().instances.len()).sum();
        if self.end + pending_count > self.buffers.capacity().min(2 * self.count) {
            // Neighbours in a list are mostly near each other, so keeping their order keeps the runs long.
            self.entries.sort_by_key(|_, entry| entry.first_cluster.unwrap_or(usize::MAX));
            pending = self.entries.keys().copied().collect();
            self.clusters.clear();
            self.end = 0;
            // A list of medium size needs room for a whole chunk, or every edit would compact it.
            self.buffers.reserve(self.count + (self.count / SPARE).max(self.count.min(Shapes::SHORT)));
        }
        let mut placed = Vec::new();
        for key in &pending {
            let entry = &mut self.entries[key];
            entry.first_cluster = Some(self.clusters.len());
            let (group, first_texel) = (entry.group(), entry.gpu_mesh.first_texel);
            let shift = (entry.chunk.origin - origin).as_vec3();
            let start = (self.end + placed.len()) as u32;
            self.clusters.extend(group.clusters.iter().map(|Cluster { instances, bounds }| Cluster {
                instances: start + instances.start..start + instances.end,
                bounds: ClusterBounds { centre: bounds.centre + shift, ..*bounds },
            }));
            placed.extend(group.instances.iter().copied().map(|mut instance| {
                (0..3).for_each(|row| instance[row][3] += shift[row]);
                PooledInstance { instance, first_texel }
            }));
        }
        self.buffers.write(self.end, &placed);
        self.end += placed.len();
        placed.len()
    }
}
