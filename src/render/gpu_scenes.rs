//! Scenes in GPU memory, as draw lists. Each mesh is uploaded once, and a new scene uploads only the chunks that the last one lacked.

use super::chunk::{Batch, Chunk, Submesh};
use super::draw_list::DrawList;
use super::lod::{Budget, DrawRange, Frustum, VisibleClusters};
use super::mesh_pool::{GpuMesh, MeshPools, VertexStore};
use super::opengl::{EmptyVertexArray, POOL_UNIT};
use super::scene::Scene;
use super::textures::UploadedMaps;
use crate::base::digest::Digest;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use three_d::core::{Context, Cull, Program, RenderStates, Viewport};

/// Counts of the GPU work done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    /// Submeshes that have been uploaded.
    pub uploads: usize,
    /// Instances that have been written to their buffers.
    pub instances: usize,
    pub draw_calls: usize,
    /// Triangles that have been drawn. A line counts as one.
    pub triangles: usize,
}

/// What the instances in one draw list have in common.
type Key = (Batch, *const VertexStore);

/// One scene on the GPU.
#[derive(Default)]
struct GpuScene {
    scene: Arc<Scene>,
    lists: IndexMap<Key, DrawList, FxBuildHasher>,
}

pub struct GpuScenes {
    pub(super) context: Context,
    empty_array: EmptyVertexArray,
    /// The model, and what is laid over it.
    uploaded: [GpuScene; 2],
    pools: MeshPools,
    gpu_meshes: FxHashMap<Submesh, Rc<GpuMesh>>,
    maps: FxHashMap<Digest, Rc<UploadedMaps>>,
    anisotropy: u32,
    pub counts: Cell<Counts>,
}

impl GpuScenes {
    pub fn new(context: Context, anisotropy: u32) -> Self {
        Self {
            empty_array: EmptyVertexArray::new(&context),
            pools: MeshPools::new(&context),
            context,
            uploaded: Default::default(),
            gpu_meshes: FxHashMap::default(),
            maps: FxHashMap::default(),
            anisotropy,
            counts: Cell::default(),
        }
    }

    /// The model, and what is laid over it.
    pub fn scenes(&self) -> [&Arc<Scene>; 2] {
        self.uploaded.each_ref().map(|uploaded| &uploaded.scene)
    }

    pub fn show(&mut self, scenes: [&Arc<Scene>; 2]) {
        for (index, scene) in scenes.into_iter().enumerate() {
            if !Arc::ptr_eq(scene, &self.uploaded[index].scene) {
                let mut uploaded = std::mem::take(&mut self.uploaded[index]);
                self.replace(&mut uploaded, scene);
                self.uploaded[index] = uploaded;
            }
        }
    }

    fn replace(&mut self, uploaded: &mut GpuScene, scene: &Arc<Scene>) {
        let old = std::mem::replace(&mut uploaded.scene, scene.clone());
        // Instances are placed relative to the origin, so none serves if that has moved.
        let [had, wanted] = [&old, scene].map(|own| {
            if old.origin == scene.origin {
                own.chunks.iter().map(Arc::as_ptr).collect()
            } else {
                FxHashSet::default()
            }
        });
        let gone = old.chunks.iter().filter(|chunk| !wanted.contains(&Arc::as_ptr(chunk)));
        let gone: Vec<_> = gone.flat_map(|chunk| &chunk.groups).collect();
        let mut changed: IndexSet<Key, FxBuildHasher> = IndexSet::default();
        for group in &gone {
            let key = (group.batch, Rc::as_ptr(&self.gpu_meshes[&group.submesh].store));
            uploaded.lists[&key].remove(group);
            changed.insert(key);
        }
        for chunk in scene.chunks.iter().filter(|chunk| !had.contains(&Arc::as_ptr(chunk))) {
            changed.extend((0..chunk.groups.len()).map(|index| self.add(uploaded, chunk, index)));
        }
        for key in &changed {
            match &mut uploaded.lists[key] {
                list if list.is_empty() => drop(uploaded.lists.swap_remove(key)),
                list => self.counts.get_mut().instances += list.write(scene.origin),
            }
        }
        for group in gone {
            if self.gpu_meshes.get(&group.submesh).is_some_and(|gpu_mesh| Rc::strong_count(gpu_mesh) == 1) {
                self.gpu_meshes.remove(&group.submesh);
            }
        }
        self.maps.retain(|_, maps| Rc::strong_count(maps) > 1);
    }

    /// Adds one of a chunk's instance groups, and gives the key of its draw list.
    fn add(&mut self, uploaded: &mut GpuScene, chunk: &Arc<Chunk>, index: usize) -> Key {
        let group = &chunk.groups[index];
        let gpu_mesh = self.gpu_meshes.entry(group.submesh).or_insert_with(|| {
            self.counts.get_mut().uploads += 1;
            Rc::new(self.pools.upload(&group.drawable, group.submesh.faces, group.instances.len()))
        });
        let key = (group.batch, Rc::as_ptr(&gpu_mesh.store));
        let list = uploaded.lists.entry(key).or_insert_with(|| {
            let texture = group.texture.as_ref().map(|texture| {
                let key = texture.source.maps_key();
                let upload = || {
                    Rc::new(UploadedMaps::new(
                        &self.context,
                        &texture.source,
                        &uploaded.scene.maps[&key],
                        self.anisotropy,
                    ))
                };
                (texture.clone(), self.maps.entry(key).or_insert_with(upload).clone())
            });
            DrawList::new(&self.context, gpu_mesh.store.clone(), texture)
        });
        list.add(chunk, index, gpu_mesh.clone());
        key
    }

    /// Culls the wanted batches against a camera's or a light's frustum, and chooses their level of detail.
    pub fn visible(
        &self,
        frustum: &Frustum,
        budget: Budget,
        wanted: impl Fn(&Batch) -> bool,
    ) -> VisibleSet<'_> {
        let lists = self.uploaded.iter().flat_map(|uploaded| &uploaded.lists);
        let lists: Vec<_> = lists.filter(|((batch, _), _)| wanted(batch)).collect();
        let in_view =
            lists.iter().map(|(_, list)| VisibleClusters::new(&list.clusters, list.store.cost(), frustum));
        let (least_pixels, ranges) = budget.spend(&in_view.collect::<Vec<_>>());
        let calls = lists.into_iter().zip(ranges).map(|(((batch, _), list), ranges)| VisibleList {
            batch,
            list,
            ranges,
        });
        let mut calls: Vec<VisibleList> = calls.filter(|calls| !calls.ranges.is_empty()).collect();
        calls.sort_by_key(VisibleList::state);
        VisibleSet { gpu_scenes: self, calls, least_pixels }
    }
}

/// The draw calls for the visible part of one draw list.
struct VisibleList<'a> {
    batch: &'a Batch,
    list: &'a DrawList,
    ranges: Vec<DrawRange>,
}

impl VisibleList<'_> {
    /// The render state that must be set before the calls.
    fn state(&self) -> (Option<Digest>, bool, bool, i32) {
        let store = &self.list.store;
        (
            self.batch.texture,
            self.batch.mirrored,
            self.batch.two_sided,
            store.vertices.texels_each(store.is_lines),
        )
    }
}

pub struct VisibleSet<'a> {
    gpu_scenes: &'a GpuScenes,
    calls: Vec<VisibleList<'a>>,
    /// Anything smaller on screen than this many pixels is simplified or left out.
    pub least_pixels: f32,
}

impl VisibleSet<'_> {
    pub fn draw(
        &self,
        program: &Program,
        states: RenderStates,
        viewport: Viewport,
        wanted: impl Fn(&Batch) -> bool,
    ) {
        let calls: Vec<&VisibleList> = self.calls.iter().filter(|calls| wanted(calls.batch)).collect();
        for alike in calls.chunk_by(|a, b| a.state() == b.state()) {
            if let Some((texture, maps)) = &alike[0].list.texture
                && program.requires_uniform("colour_map")
            {
                maps.bind(program, texture);
            }
            let (_, mirrored, two_sided, texels_each) = alike[0].state();
            let cull = match (two_sided, mirrored) {
                (true, _) => Cull::None,
                (false, true) => Cull::Front,
                (false, false) => Cull::Back,
            };
            program.use_uniform_if_required("two_sided", i32::from(two_sided));
            program.use_uniform("texels_each", texels_each);
            program.use_uniform("pool", POOL_UNIT as i32);
            program.draw_with(RenderStates { cull, ..states }, viewport, || {
                alike.iter().for_each(|calls| self.make(calls));
                self.gpu_scenes.empty_array.bind();
            });
        }
    }

    fn make(&self, VisibleList { list, ranges, .. }: &VisibleList) {
        let store = &list.store;
        let mut counts = self.gpu_scenes.counts.get();
        for range in ranges {
            let vertices = if range.is_proxies { 0..store.whole.start } else { store.whole.clone() };
            counts.draw_calls += 1;
            counts.triangles += range.instances.len() * vertices.len() / if store.is_lines { 2 } else { 3 };
            list.buffers.draw(&store.vertices, store.is_lines, vertices, range.instances.clone());
        }
        self.gpu_scenes.counts.set(counts);
    }
}
