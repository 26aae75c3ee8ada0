//! Giving items the UVs of their textures, so that a writer need not know how those lie.

use crate::base::digest::{Digest, Digester};
use crate::base::limits::{self, OverLimit};
use crate::geometry::finish::Unwrapped;
use crate::geometry::{Mesh, MeshBuilder};
use crate::shape::{Geometry, Item, Keyed, UvSpace, quantised};
use crate::texture::Mapping;
use glam::{DAffine3, DVec2};
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The items of one shape, UV space and size of texture. They differ in their UVs only by how high they stand.
struct Kindred<'a> {
    mesh: Geometry,
    members: Vec<(&'a mut Item, UvSpace)>,
}

/// Each item with a texture that is laid by size gets a mesh that stands upright, unstretched and unmirrored, since
/// engines do not agree on a normal map under such a transform. Copies share one wherever their UVs are the same.
pub fn lay_textures<'a>(items: impl IntoIterator<Item = &'a mut Item>) -> Result<(), OverLimit> {
    let mut all = IndexMap::<Digest, Kindred, FxBuildHasher>::default();
    for item in items {
        let (Some(uv_space), Some(mesh)) = (item.uv_space(), item.geometry.surface()) else { continue };
        let repeats: Vec<_> = item.repeats(mesh).collect();
        if (0..mesh.slot_count() as u32).any(|slot| item.materials.look(slot).mapping() != Mapping::Own) {
            let key = Digest::of(&((&item.geometry, uv_space.matrix), repeats, item.unwrapping_key(mesh)));
            let kindred = all
                .entry(key)
                .or_insert_with(|| Kindred { mesh: item.geometry.clone(), members: Vec::new() });
            kindred.members.push((item, uv_space));
        }
    }
    let made = AtomicUsize::new(0);
    let count = |triangles| limits::TRIANGLES.check(triangles + made.fetch_add(triangles, Relaxed));
    Vec::from_iter(all).into_par_iter().try_for_each(|(key, kindred)| kindred.lay(key, count))
}

impl Kindred<'_> {
    fn lay(self, key: Digest, count: impl Fn(usize) -> Result<(), OverLimit>) -> Result<(), OverLimit> {
        let (Some(mesh), Some((first, uv_space))) = (self.mesh.surface(), self.members.first()) else {
            return Ok(());
        };
        let unwrapped = first.unwrapped(mesh, &uv_space.matrix);
        let standing = DAffine3::from_mat3(uv_space.matrix) * DAffine3::from_translation(-mesh.far_centre());
        let repeats: Vec<_> = first.repeats(mesh).collect();
        let scales = Scales::of(&unwrapped, &repeats);
        let mut laid = FxHashMap::<Digest, Geometry>::default();
        for (item, uv_space) in self.members {
            let shifts = scales.shifts(uv_space.frame.translation.y);
            let key = Digester::default().add(&key).add(&shifts).finish();
            if let Entry::Vacant(entry) = laid.entry(key) {
                count(mesh.triangles.len())?;
                entry.insert(Geometry::Mesh(Keyed::new(
                    key,
                    scales.applied(&unwrapped.mesh, &standing, &shifts),
                )));
            }
            *item = Item { frame: uv_space.frame, ..item.holding(laid[&key].clone()) };
        }
        Ok(())
    }
}

/// From metres to repeats of a texture.
struct Scales {
    /// For the vertices of one slot and one rise: the repeat of its texture, and that rise.
    classes: Vec<(DVec2, f64)>,
    /// For each vertex.
    class_of: Vec<usize>,
}

impl Scales {
    fn of(Unwrapped { mesh, rises }: &Unwrapped, repeats: &[Option<DVec2>]) -> Self {
        let mut classes = IndexMap::<_, _, FxBuildHasher>::default();
        let mut class_of = vec![0; mesh.vertices.len()];
        for (index, face) in mesh.faces.iter().enumerate() {
            let repeat = repeats[face.slot as usize].unwrap_or(DVec2::ONE);
            for &vertex in mesh.triangles[mesh.face_triangles(index)].as_flattened() {
                let rise = rises[vertex as usize];
                class_of[vertex as usize] =
                    classes.insert_full((face.slot, rise.to_bits()), (repeat, rise.into())).0;
            }
        }
        Self { classes: classes.into_values().collect(), class_of }
    }

    /// What each class's v gains at a height, less any whole repeats.
    fn shifts(&self, height: f64) -> Vec<f64> {
        let shift =
            |&(repeat, rise): &(DVec2, f64)| quantised((rise * height / repeat.y).rem_euclid(1.0)) % 1.0;
        self.classes.iter().map(shift).collect()
    }

    fn applied(&self, mesh: &Mesh, standing: &DAffine3, shifts: &[f64]) -> Mesh {
        let mut builder = MeshBuilder::default();
        builder.append(mesh, standing, |slot| slot);
        for (vertex, &class) in builder.vertices.iter_mut().zip(&self.class_of) {
            vertex.uv = (vertex.uv.as_dvec2() / self.classes[class].0 + DVec2::Y * shifts[class]).as_vec2();
        }
        builder.finish_like(mesh)
    }
}
