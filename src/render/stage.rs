//! Scenes on the GPU: each mesh is uploaded once, and a new scene uploads only the patches that the last one lacked.

use super::buffers::{SHELF_UNIT, Scratch};
use super::detail::{Budget, InView, Run, Sight};
use super::patch::{Batch, Part, Patch};
use super::roster::Roster;
use super::scene::Scene;
use super::store::{Shelves, Store, Stored};
use super::textures::UploadedMaps;
use crate::base::digest::Digest;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use three_d::core::{Context, Cull, Program, RenderStates, Viewport};

/// Work done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    /// Of the faces in one slot of a drawable, or of its lines.
    pub uploads: usize,
    /// Written to their buffers.
    pub instances: usize,
    pub draw_calls: usize,
    /// Drawn. A line counts as one.
    pub triangles: usize,
}

/// What the copies in one buffer of instances have in common.
type Key = (Batch, *const Store);

/// One scene on the GPU.
#[derive(Default)]
struct Staged {
    scene: Arc<Scene>,
    rosters: IndexMap<Key, Roster, FxBuildHasher>,
}

pub struct Stage {
    context: Context,
    scratch: Scratch,
    /// The model, and what is laid over it.
    staged: [Staged; 2],
    shelves: Shelves,
    stored: FxHashMap<Part, Rc<Stored>>,
    maps: FxHashMap<Digest, Rc<UploadedMaps>>,
    anisotropy: u32,
    pub counts: Cell<Counts>,
}

impl Stage {
    pub fn new(context: Context, anisotropy: u32) -> Self {
        Self {
            scratch: Scratch::new(&context),
            shelves: Shelves::new(&context),
            context,
            staged: Default::default(),
            stored: FxHashMap::default(),
            maps: FxHashMap::default(),
            anisotropy,
            counts: Cell::default(),
        }
    }

    /// The model, and what is laid over it.
    pub fn scenes(&self) -> [&Arc<Scene>; 2] {
        self.staged.each_ref().map(|staged| &staged.scene)
    }

    pub fn show(&mut self, scenes: [&Arc<Scene>; 2]) {
        for (index, scene) in scenes.into_iter().enumerate() {
            if !Arc::ptr_eq(scene, &self.staged[index].scene) {
                let mut staged = std::mem::take(&mut self.staged[index]);
                self.replace(&mut staged, scene);
                self.staged[index] = staged;
            }
        }
    }

    fn replace(&mut self, staged: &mut Staged, scene: &Arc<Scene>) {
        let old = std::mem::replace(&mut staged.scene, scene.clone());
        // Instances are placed relative to the origin, so none serves if that has moved.
        let [had, wanted] = [&old, scene].map(|own| match old.origin == scene.origin {
            true => own.patches.iter().map(Arc::as_ptr).collect(),
            false => FxHashSet::default(),
        });
        let gone = old.patches.iter().filter(|patch| !wanted.contains(&Arc::as_ptr(patch)));
        let gone: Vec<_> = gone.flat_map(|patch| &patch.copies).collect();
        let mut changed: IndexSet<Key, FxBuildHasher> = IndexSet::default();
        for copies in &gone {
            let key = (copies.batch, Rc::as_ptr(&self.stored[&copies.part].store));
            staged.rosters[&key].remove(copies);
            changed.insert(key);
        }
        for patch in scene.patches.iter().filter(|patch| !had.contains(&Arc::as_ptr(patch))) {
            changed.extend((0..patch.copies.len()).map(|index| self.add(staged, patch, index)));
        }
        for key in &changed {
            match &mut staged.rosters[key] {
                roster if roster.is_empty() => drop(staged.rosters.swap_remove(key)),
                roster => self.counts.get_mut().instances += roster.write(scene.origin),
            }
        }
        for copies in gone {
            if self.stored.get(&copies.part).is_some_and(|stored| Rc::strong_count(stored) == 1) {
                self.stored.remove(&copies.part);
            }
        }
        self.maps.retain(|_, maps| Rc::strong_count(maps) > 1);
    }

    /// Adds one of a patch's lists of copies, and gives the key of its roster.
    fn add(&mut self, staged: &mut Staged, patch: &Arc<Patch>, index: usize) -> Key {
        let copies = &patch.copies[index];
        let stored = self.stored.entry(copies.part).or_insert_with(|| {
            self.counts.get_mut().uploads += 1;
            Rc::new(self.shelves.upload(&copies.drawable, copies.part.faces, copies.instances.len()))
        });
        let key = (copies.batch, Rc::as_ptr(&stored.store));
        let roster = staged.rosters.entry(key).or_insert_with(|| {
            let texture = copies.texture.as_ref().map(|texture| {
                let key = texture.source.maps_key();
                let upload =
                    || Rc::new(UploadedMaps::new(&self.context, &staged.scene.maps[&key], self.anisotropy));
                (texture.clone(), self.maps.entry(key).or_insert_with(upload).clone())
            });
            Roster::new(&self.context, stored.store.clone(), texture)
        });
        roster.add(patch, index, stored.clone());
        key
    }

    /// What a camera or a light is to be shown of some batches.
    pub fn seen(&self, sight: &Sight, budget: Budget, wanted: impl Fn(&Batch) -> bool) -> Seen<'_> {
        let rosters = self.staged.iter().flat_map(|staged| &staged.rosters);
        let rosters: Vec<_> = rosters.filter(|((batch, _), _)| wanted(batch)).collect();
        let in_view =
            rosters.iter().map(|(_, roster)| InView::new(&roster.spans, roster.store.cost(), sight));
        let (least_pixels, runs) = budget.spend(&in_view.collect::<Vec<_>>());
        let calls =
            rosters.into_iter().zip(runs).map(|(((batch, _), roster), runs)| Calls { batch, roster, runs });
        let mut calls: Vec<Calls> = calls.filter(|calls| !calls.runs.is_empty()).collect();
        calls.sort_by_key(Calls::state);
        Seen { stage: self, calls, least_pixels }
    }
}

/// The draw calls for one roster.
struct Calls<'a> {
    batch: &'a Batch,
    roster: &'a Roster,
    runs: Vec<Run>,
}

impl Calls<'_> {
    /// What must be set before them.
    fn state(&self) -> (Option<Digest>, bool, bool, i32) {
        let store = &self.roster.store;
        (
            self.batch.texture,
            self.batch.mirrored,
            self.batch.two_sided,
            store.vertices.texels_each(store.is_lines),
        )
    }
}

pub struct Seen<'a> {
    stage: &'a Stage,
    calls: Vec<Calls<'a>>,
    /// What is smaller on screen is simplified or left out.
    pub least_pixels: f32,
}

impl Seen<'_> {
    pub fn draw(
        &self,
        program: &Program,
        states: RenderStates,
        viewport: Viewport,
        wanted: impl Fn(&Batch) -> bool,
    ) {
        let calls: Vec<&Calls> = self.calls.iter().filter(|calls| wanted(calls.batch)).collect();
        for alike in calls.chunk_by(|a, b| a.state() == b.state()) {
            if let Some((texture, maps)) = &alike[0].roster.texture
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
            program.use_uniform_if_required("mirrored", f32::from(mirrored));
            program.use_uniform("texels_each", texels_each);
            program.use_uniform("shelf", SHELF_UNIT as i32);
            program.draw_with(RenderStates { cull, ..states }, viewport, || {
                alike.iter().for_each(|calls| self.make(calls));
                self.stage.scratch.bind();
            });
        }
    }

    fn make(&self, Calls { roster, runs, .. }: &Calls) {
        let store = &roster.store;
        let mut counts = self.stage.counts.get();
        for run in runs {
            let vertices = if run.is_blocks { 0..store.whole.start } else { store.whole.clone() };
            counts.draw_calls += 1;
            counts.triangles += run.instances.len() * vertices.len() / if store.is_lines { 2 } else { 3 };
            roster.buffers.draw(&store.vertices, store.is_lines, vertices, run.instances.clone());
        }
        self.stage.counts.set(counts);
    }
}
