//! An asset in its own coordinates, which is all that equal assets share.

use super::cache::ExportCache;
use super::collider::{self, Collider};
use super::life_size::LifeSize;
use super::looks::{Look, looks_of};
use super::pivot::Pivot;
use super::sorting::Found;
use super::{levels, panes};
use crate::base::digest::{Digest, Digester};
use crate::base::memory;
use crate::geometry::{Closure, Result};
use crate::shape::{BroughtShape, Collision, Item, Tags, bucket};
use glam::DVec3;
use std::sync::Arc;

/// Assets whose points agree within about this many metres are equal.
const SAME_PLACE: f64 = 1e-4;

pub struct Form {
    /// Those of its members that have faces.
    pub items: Vec<Item>,
    /// Its bare frames.
    frames: Vec<Item>,
    /// Each lighter level as the designer has brought it, or empty if it is to be made.
    levels: Vec<Vec<Item>>,
    collision: Collision,
    collider: Vec<Item>,
}

/// All that is needed of a copy whose form has been written already.
pub struct Description {
    /// It has no geometry, and the tags that all the members share.
    pub pivot: Item,
    /// Stands for the form.
    pub form: Digest,
    /// Its bare frames in its own coordinates, without the tags that the pivot has.
    pub frames: Vec<Item>,
    /// Every material that any of its levels may have.
    pub looks: Vec<Look>,
}

impl Found {
    pub fn form(&self) -> Result<Form> {
        let members = self.members.items();
        self.form_about(&Pivot::of(&members)?, &members)
    }

    fn form_about(&self, pivot: &Pivot, members: &[Item]) -> Result<Form> {
        let members = members.iter().map(|item| pivot.local(item)).collect::<Result<Vec<_>>>()?;
        let (items, frames) = members.into_iter().partition(|item| item.geometry.surface().is_some());
        let brought = |list: &Vec<BroughtShape>| {
            list.iter().map(|shape| pivot.brought(shape)).collect::<Result<Vec<_>>>()
        };
        let given = &self.asset.brought;
        let mut levels = given.numbered_levels.iter().map(brought).collect::<Result<Vec<_>>>()?;
        let last = brought(&given.last_level)?;
        levels.truncate(self.asset.level_count());
        if let Some(level) = levels.last_mut() {
            level.extend(last);
        }
        Ok(Form {
            items,
            frames,
            levels,
            collision: self.asset.collision,
            collider: brought(&given.collider)?,
        })
    }

    pub fn described(&self, cache: &ExportCache) -> Result<Arc<Description>> {
        let key = Digest::of(&("description", self.members.key(), &self.asset));
        if let Some(known) = cache.get(key) {
            return Ok(known);
        }
        let members = self.members.items();
        let pivot = Pivot::of(&members)?;
        let form = self.form_about(&pivot, &members)?;
        // Copies are told by how they were made, which is quick. Others are equal if their meshes are.
        let recipe = form.key(|item, key| {
            key.add(&item.shape_key());
            item.frame
                .to_cols_array()
                .into_iter()
                .for_each(|number| _ = key.add(&(bucket(number, 1e-7) as u64)));
        });
        let key_of_meshes = cache.remember(Digest::of(&("form", recipe)), || (form.key(feed_mesh), 0));
        let mut looks = looks_of(form.items.iter().chain(form.levels.iter().flatten()));
        let opaque = |glass: &Look| Look::of(&panes::opaque(&glass.material), false);
        looks.extend(Vec::from_iter(looks.iter().filter(|look| look.material.opacity < 1.0).map(opaque)));
        let pivot = Item { tags: shared_tags(&members), ..pivot.in_world() };
        let own_tags = |frame: &Item| {
            frame.tags.iter().filter(|(name, _)| name == "name" || pivot.tags.get(name).is_none()).collect()
        };
        let frames =
            Vec::from_iter(form.frames.iter().map(|frame| Item { tags: own_tags(frame), ..frame.clone() }));
        let bytes = memory::of_vec(&frames) + memory::of_vec(&looks) + pivot.tags.claim_bytes();
        Ok(cache.keep(key, Description { pivot, form: *key_of_meshes, frames, looks }, bytes))
    }
}

impl Form {
    /// Its lighter levels, from the first to the last.
    pub fn levels(&self) -> Result<Vec<Vec<Item>>> {
        let is_wanted: Vec<bool> = self.levels.iter().map(Vec::is_empty).collect();
        let life_size = LifeSize::of(&self.items)?;
        let made = levels::lighter(&life_size.items, &is_wanted)?;
        let level = |(made, brought): (Option<_>, &Vec<Item>)| {
            made.map_or_else(|| Ok(brought.clone()), |made| life_size.restored(made))
        };
        made.into_iter().zip(&self.levels).map(level).collect()
    }

    pub fn collider(&self) -> Result<Option<Collider>> {
        if !self.collider.is_empty() {
            return Ok(Some(collider::brought(&self.collider)));
        }
        let life_size = LifeSize::of(&self.items)?;
        let Some(made) = collider::made(&life_size.items, self.collision)? else { return Ok(None) };
        Ok(Some(Collider { solids: life_size.restored(made.solids)?, ..made }))
    }

    /// `feed_shape` tells of an item's shape and its place.
    fn key(&self, feed_shape: impl Fn(&Item, &mut Digester)) -> Digest {
        let mut key = Digester::default();
        key.add(&(self.collision as u8));
        for list in [&self.items, &self.frames, &self.collider].into_iter().chain(&self.levels) {
            key.add(&list.len());
            for item in list {
                feed_shape(item, &mut key);
                key.add(&item.materials).add(&item.class().map(|class| class as u8));
                key.add(
                    &item
                        .geometry
                        .surface()
                        .map(|mesh| (mesh.closure == Closure::Sheet, item.unwrapping_key(mesh))),
                );
            }
        }
        // The parts of one window make one pane.
        key.add(&panes::fillings(&self.items).len());
        self.frames.iter().for_each(|frame| _ = key.add(&frame.tags.get("name")));
        key.finish()
    }
}

/// Tells of an item's triangles as they lie in the asset, or of the axes of a bare frame.
fn feed_mesh(item: &Item, key: &mut Digester) {
    let matrix = item.matrix();
    let mut feed =
        |vector: DVec3, step: f64| _ = key.add(&vector.to_array().map(|part| bucket(part, step) as u32));
    let Some(mesh) = item.geometry.surface() else {
        return [DVec3::ZERO, DVec3::X, DVec3::Y]
            .into_iter()
            .for_each(|tip| feed(matrix.transform_point3(tip), SAME_PLACE));
    };
    mesh.positions.iter().for_each(|&point| feed(matrix.transform_point3(point), SAME_PLACE));
    for vertex in &mesh.vertices {
        feed(matrix.transform_vector3(vertex.normal.as_dvec3()), 0.01);
        feed(vertex.uv.as_dvec2().extend(f64::from(vertex.position)), 1e-3);
    }
    key.add(&mesh.triangles).add(&mesh.faces);
}

fn shared_tags(members: &[Item]) -> Tags {
    let runs = members.chunk_by(|a, b| a.tags.is_clone_of(&b.tags));
    runs.map(|alike| alike[0].tags.clone()).reduce(|all, own| all.shared_with(&own)).unwrap_or_default()
}
