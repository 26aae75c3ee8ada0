//! All that can stop a ray: a tree over the items, and under it one for each distinct mesh, which stays with that mesh.

use crate::base::memo::Memoised;
use crate::base::memory;
use crate::geometry::Bounds;
use crate::geometry::bvh::{Ray, WideBvh};
use crate::shape::{Geometry, Item, Shapes};
use glam::{DAffine3, DVec3, Vec3A};
use std::sync::Arc;

pub struct Shade {
    /// The tree is relative to this, so that `f32` serves at map coordinates.
    origin: DVec3,
    tree: WideBvh,
    /// One for each leaf.
    bodies: Vec<Body>,
}

#[derive(Clone)]
struct Body {
    geometry: Geometry,
    into_mesh: DAffine3,
    /// The slots that are glass.
    clear: Box<[u32]>,
}

impl Body {
    /// `None` for an item that stops nothing.
    fn of(item: &Item) -> Option<Self> {
        let slots = item.geometry.surface().filter(|_| !item.is_air() && !item.is_map_cell())?.slot_count();
        let clear: Box<[u32]> =
            (0..slots as u32).filter(|&slot| item.materials.look(slot).opacity < 1.0).collect();
        (clear.len() < slots).then(|| Self {
            geometry: item.geometry.clone(),
            into_mesh: item.matrix().inverse(),
            clear,
        })
    }

    #[inline]
    fn stopping_leaf(&self, point: DVec3, way: DVec3, likely: Option<usize>) -> Option<usize> {
        let point = self.into_mesh.transform_point3(point);
        let way = self.into_mesh.transform_vector3(way);
        self.geometry.surface()?.occluder().stopping_leaf(point, way, &self.clear, likely)
    }
}

/// What has stopped a ray, and so is likely to stop the next one beside it.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    body: usize,
    leaf: usize,
}

impl Shade {
    pub fn of(shapes: &Shapes) -> Self {
        let (unordered, boxes): (Vec<Body>, Vec<Bounds>) =
            shapes.iter().filter_map(|item| Some((Body::of(&item)?, item.rough_bounds()))).unzip();
        let origin = boxes.iter().copied().reduce(Bounds::union).map_or(DVec3::ZERO, |all| all.centre());
        let corners =
            |bounds: &Bounds| [bounds.min, bounds.max].map(|corner| Vec3A::from((corner - origin).as_vec3()));
        let mut bodies = Vec::with_capacity(unordered.len());
        let tree = WideBvh::new(boxes.iter().map(corners), 1, |members| {
            bodies.extend(members.map(|member| unordered[member].clone()));
        });
        Self { origin, tree, bodies }
    }

    #[inline]
    pub(super) fn obstacle(&self, point: DVec3, way: DVec3, likely: Option<Obstacle>) -> Option<Obstacle> {
        let mut found = None;
        let mut stops = |body: usize, leaf: Option<usize>| {
            found = self.bodies[body].stopping_leaf(point, way, leaf).map(|leaf| Obstacle { body, leaf });
            found.is_some()
        };
        if !likely.is_some_and(|likely| stops(likely.body, Some(likely.leaf))) {
            let ray = Ray::new((point - self.origin).as_vec3().into(), way.as_vec3().into());
            self.tree.find(&ray, |body| likely.is_none_or(|likely| likely.body != body) && stops(body, None));
        }
        found
    }
}

impl Memoised for Arc<Shade> {
    fn claim_bytes(&self) -> usize {
        let meshes: usize = self.bodies.iter().map(|body| body.geometry.claim_bytes()).sum();
        self.tree.bytes() + memory::of_vec(&self.bodies) + meshes
    }
}
