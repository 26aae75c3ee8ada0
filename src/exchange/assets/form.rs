//! An asset in its own coordinates, which is all that equal assets share.

use super::cache::ExportCache;
use super::collider::{self, Collider};
use super::pivot::Pivot;
use super::sorting::Found;
use super::{levels, panes};
use crate::base::digest::{Digest, Digester};
use crate::base::memory;
use crate::geometry::{Closure, Result};
use crate::shape::{BroughtShape, Collision, Item, Material, Scalar, Tags, bucket};
use glam::DVec3;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Assets whose points agree within about this many metres are equal.
const SAME_PLACE: f64 = 1e-4;

pub struct Form {
    /// Those of its members that have faces.
    pub items: Vec<Item>,
    /// Its bare frames.
    pub frames: Vec<Item>,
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
    /// Every material that any of its levels may have.
    pub looks: Vec<Look>,
}

/// A material that some faces have.
#[derive(Clone)]
pub struct Look {
    pub material: Material,
    /// Its [`Material::key_in_file`].
    pub key: Digest,
    pub is_on_sheet: bool,
}

impl Look {
    pub fn of(material: &Material, is_on_sheet: bool) -> Self {
        Self { material: material.clone(), key: material.key_in_file(), is_on_sheet }
    }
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
        levels.last_mut().into_iter().for_each(|level| level.extend_from_slice(&last));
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
        let bytes = memory::of_vec(&looks) + pivot.tags.claim_bytes();
        Ok(cache.keep(key, Description { pivot, form: *key_of_meshes, looks }, bytes))
    }
}

impl Form {
    /// Its lighter levels, from the first to the last.
    pub fn levels(&self) -> Result<Vec<Vec<Item>>> {
        let is_wanted: Vec<bool> = self.levels.iter().map(Vec::is_empty).collect();
        let made = levels::lighter(&self.items, &is_wanted)?;
        Ok(made
            .into_iter()
            .zip(&self.levels)
            .map(|(made, brought)| made.unwrap_or_else(|| brought.clone()))
            .collect())
    }

    pub fn collider(&self) -> Result<Option<Collider>> {
        if self.collider.is_empty() {
            collider::made(&self.items, self.collision)
        } else {
            Ok(Some(collider::brought(&self.collider)))
        }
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
            }
        }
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

/// Each once.
pub fn looks_of<'a>(items: impl IntoIterator<Item = &'a Item>) -> Vec<Look> {
    let mut seen = FxHashSet::default();
    let mut looks = Vec::new();
    for item in items {
        let Some(mesh) = item.geometry.surface() else { continue };
        let is_on_sheet = mesh.closure == Closure::Sheet;
        for material in mesh.used_slots().map(|slot| item.materials.look(slot)) {
            let key = material.key_in_file();
            if seen.insert((key, is_on_sheet)) {
                looks.push(Look { material: material.clone(), key, is_on_sheet });
            }
        }
    }
    looks
}

fn shared_tags(members: &[Item]) -> Tags {
    let mut shared: Vec<(_, Scalar)> = members[0].tags.iter().collect();
    for alike in members.chunk_by(|a, b| a.tags.is_clone_of(&b.tags)) {
        shared.retain(|(name, value)| alike[0].tags.get(name).as_ref() == Some(value));
    }
    shared.into_iter().collect()
}
