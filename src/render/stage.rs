//! Scenes on the GPU: each drawable is uploaded once, each batch is one draw call, and a new scene uploads only the
//! patches that the last one lacked.

use super::buffers::{Instanced, Scratch, Uploaded};
use super::patch::{Batch, Patch};
use super::roster::Roster;
use super::scene::Scene;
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
    /// Of drawables.
    pub uploads: usize,
    /// Written to their buffers.
    pub instances: usize,
    pub draw_calls: usize,
}

/// One scene on the GPU.
#[derive(Default)]
struct Staged {
    scene: Arc<Scene>,
    rosters: IndexMap<Batch, Roster, FxBuildHasher>,
    /// It cost more than the budget, so its buffers may lack some copies.
    is_over_budget: bool,
}

pub struct Stage {
    context: Context,
    scratch: Scratch,
    /// The model, and what is laid over it.
    staged: [Staged; 2],
    uploaded: FxHashMap<Digest, Rc<Uploaded>>,
    maps: FxHashMap<Digest, Rc<UploadedMaps>>,
    anisotropy: u32,
    /// The most triangles of copies to draw, so that the window stays live.
    pub budget: usize,
    /// The share of the model's copies that fit it.
    pub share_shown: f64,
    pub counts: Cell<Counts>,
}

impl Stage {
    pub fn new(context: Context, anisotropy: u32) -> Self {
        Self {
            scratch: Scratch::new(&context),
            context,
            staged: Default::default(),
            uploaded: FxHashMap::default(),
            maps: FxHashMap::default(),
            anisotropy,
            budget: usize::MAX,
            share_shown: 1.0,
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
                let share = self.replace(&mut staged, scene);
                self.staged[index] = staged;
                if index == 0 {
                    self.share_shown = share;
                }
            }
        }
    }

    /// Gives the share of the copies that are shown.
    fn replace(&mut self, staged: &mut Staged, scene: &Arc<Scene>) -> f64 {
        let old = std::mem::replace(&mut staged.scene, scene.clone());
        let is_over_budget = scene.patches.iter().map(|patch| patch.cost).sum::<usize>() > self.budget;
        let was_over_budget = std::mem::replace(&mut staged.is_over_budget, is_over_budget);
        let mut changed: IndexSet<Batch, FxBuildHasher> = IndexSet::default();
        // Over budget the first copies are shown, so they must be in the scene's order.
        let kept = if is_over_budget || was_over_budget || old.origin != scene.origin {
            staged.rosters.values_mut().for_each(Roster::clear);
            changed.extend(staged.rosters.keys());
            FxHashSet::default()
        } else {
            let wanted = addresses(&scene.patches);
            for patch in old.patches.iter().filter(|patch| !wanted.contains(&Arc::as_ptr(patch))) {
                for copies in &patch.copies {
                    staged.rosters[&copies.batch].remove(patch);
                    changed.insert(copies.batch);
                }
            }
            addresses(&old.patches)
        };
        for patch in scene.patches.iter().filter(|patch| !kept.contains(&Arc::as_ptr(patch))) {
            self.add(staged, patch);
            changed.extend(patch.copies.iter().map(|copies| copies.batch));
        }

        let cost = if is_over_budget { staged.rosters.values().map(Roster::cost_of_copies).sum() } else { 0 };
        let share = (self.budget as f64 / cost.max(1) as f64).min(1.0);
        for batch in &changed {
            let roster = &mut staged.rosters[batch];
            if roster.is_empty() {
                staged.rosters.swap_remove(batch);
                self.release(batch.drawable);
            } else {
                self.counts.get_mut().instances += roster.write(scene.origin, share);
            }
        }
        self.maps.retain(|_, maps| Rc::strong_count(maps) > 1);
        share
    }

    fn add(&mut self, staged: &mut Staged, patch: &Arc<Patch>) {
        for (index, copies) in patch.copies.iter().enumerate() {
            let roster = staged.rosters.entry(copies.batch).or_insert_with(|| {
                let uploaded = self.uploaded.entry(copies.batch.drawable).or_insert_with(|| {
                    self.counts.get_mut().uploads += 1;
                    Rc::new(Uploaded::new(&self.context, &copies.drawable))
                });
                let texture = copies.texture.as_ref().map(|texture| {
                    let key = texture.source.maps_key();
                    let upload = || {
                        Rc::new(UploadedMaps::new(&self.context, &staged.scene.maps[&key], self.anisotropy))
                    };
                    (texture.clone(), self.maps.entry(key).or_insert_with(upload).clone())
                });
                Roster::new(Instanced::new(&self.context, uploaded.clone(), copies.batch.faces), texture)
            });
            roster.add(patch, index);
        }
    }

    /// Frees a drawable that no batch shows any more.
    fn release(&mut self, drawable: Digest) {
        if self.uploaded.get(&drawable).is_some_and(|uploaded| Rc::strong_count(uploaded) == 1) {
            self.uploaded.remove(&drawable);
        }
    }

    pub fn draw(
        &self,
        program: &Program,
        states: RenderStates,
        viewport: Viewport,
        wanted: impl Fn(&Batch) -> bool,
    ) {
        let rosters = self.staged.iter().flat_map(|staged| &staged.rosters);
        let mut rosters: Vec<_> = rosters.filter(|(batch, _)| wanted(batch)).collect();
        let shows_textures = program.requires_uniform("colour_map");
        if shows_textures {
            rosters.sort_by_key(|(batch, _)| batch.texture);
        }
        for alike in rosters.chunk_by(|a, b| !shows_textures || a.0.texture == b.0.texture) {
            if let Some((texture, maps)) = alike[0].1.texture.as_ref().filter(|_| shows_textures) {
                maps.bind(program, texture);
            }
            self.draw_rosters(program, states, viewport, alike);
        }
    }

    fn draw_rosters(
        &self,
        program: &Program,
        states: RenderStates,
        viewport: Viewport,
        rosters: &[(&Batch, &Roster)],
    ) {
        let sides =
            |(batch, roster): &&(&Batch, &Roster)| (batch.mirrored, roster.buffers.uploaded.two_sided);
        for (mirrored, two_sided, cull) in [
            (false, false, Cull::Back),
            (true, false, Cull::Front),
            (false, true, Cull::None),
            (true, true, Cull::None),
        ] {
            let mut alike = rosters.iter().filter(|entry| sides(entry) == (mirrored, two_sided)).peekable();
            if alike.peek().is_none() {
                continue;
            }
            program.use_uniform_if_required("mirrored", f32::from(mirrored));
            program.draw_with(RenderStates { cull, ..states }, viewport, || {
                let calls = alike.filter(|(_, roster)| roster.buffers.draw(roster.end)).count();
                self.counts.update(|counts| Counts { draw_calls: counts.draw_calls + calls, ..counts });
                self.scratch.bind();
            });
        }
    }
}

fn addresses(patches: &[Arc<Patch>]) -> FxHashSet<*const Patch> {
    patches.iter().map(Arc::as_ptr).collect()
}
