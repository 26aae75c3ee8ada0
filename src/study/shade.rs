//! All that can stop a ray: a tree over the items, and under it one for each distinct mesh, which stays with that mesh.

use crate::base::memo::Memoised;
use crate::base::memory;
use crate::geometry::bvh::{Ray, WideBvh};
use crate::geometry::{Bounds, Bvh};
use crate::shape::{Geometry, Item, Shapes};
use glam::{DAffine3, DVec3, Vec3A};
use std::sync::Arc;

pub struct Shade {
    /// The tree is relative to this, so that `f32` serves at map coordinates.
    origin: DVec3,
    tree: WideBvh,
    /// One for each leaf.
    bodies: Vec<Body>,
    /// Over the bodies that are spaces with no paint.
    spaces: Bvh,
}

#[derive(Clone)]
struct Body {
    geometry: Geometry,
    into_mesh: DAffine3,
    /// The slots that are glass.
    clear: Box<[u32]>,
    is_air: bool,
}

impl Body {
    /// `None` for an item that stops nothing.
    fn of(item: &Item) -> Option<Self> {
        // A room from `partitions` has walls to cast its shade. Any other space may be a mass.
        if item.is_map_cell() || (item.is_air() && item.room().is_some()) {
            return None;
        }
        let slots = item.geometry.surface()?.slot_count();
        let clear: Box<[u32]> =
            (0..slots as u32).filter(|&slot| item.materials.look(slot).mean_opacity() < 1.0).collect();
        (clear.len() < slots).then(|| Self {
            geometry: item.geometry.clone(),
            into_mesh: item.matrix().inverse(),
            clear,
            is_air: item.is_air(),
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
        let mut spaces = Vec::with_capacity(unordered.len());
        let tree = WideBvh::new(boxes.iter().map(corners), 1, |members| {
            for member in members {
                bodies.push(unordered[member].clone());
                spaces.push(if unordered[member].is_air { boxes[member] } else { Bounds::EMPTY });
            }
        });
        Self { origin, tree, bodies, spaces: Bvh::new(spaces) }
    }

    /// The spaces that hold a point, if something is built over it. They are then rooms, and no masses.
    pub(super) fn rooms_around(&self, point: DVec3, up: DVec3) -> Vec<usize> {
        let mut rooms = self.spaces.near(&Bounds::of([point]));
        rooms.retain(|&room| {
            let Body { geometry, into_mesh, .. } = &self.bodies[room];
            geometry.surface().is_some_and(|mesh| mesh.contains(into_mesh.transform_point3(point)))
        });
        let is_roof = |body: usize| {
            !self.bodies[body].is_air && self.bodies[body].stopping_leaf(point, up, None).is_some()
        };
        let mut is_roofed = false;
        if !rooms.is_empty() {
            self.tree.find(&self.ray(point, up), |body| {
                is_roofed = is_roof(body);
                is_roofed
            });
        }
        if is_roofed { rooms } else { Vec::new() }
    }

    fn ray(&self, point: DVec3, way: DVec3) -> Ray {
        Ray::new((point - self.origin).as_vec3().into(), way.as_vec3().into())
    }

    /// The bodies that are `passed` stop nothing.
    #[inline]
    pub(super) fn obstacle(
        &self,
        point: DVec3,
        way: DVec3,
        passed: &[usize],
        likely: Option<Obstacle>,
    ) -> Option<Obstacle> {
        let mut found = None;
        let mut stops = |body: usize, leaf: Option<usize>| {
            found = self.bodies[body].stopping_leaf(point, way, leaf).map(|leaf| Obstacle { body, leaf });
            found.is_some()
        };
        if !likely.is_some_and(|likely| stops(likely.body, Some(likely.leaf))) {
            let is_untried = |body: usize| likely.is_none_or(|likely| likely.body != body);
            self.tree.find(&self.ray(point, way), |body| {
                is_untried(body) && !passed.contains(&body) && stops(body, None)
            });
        }
        found
    }
}

impl Memoised for Arc<Shade> {
    fn claim_bytes(&self) -> usize {
        let meshes: usize = self.bodies.iter().map(|body| body.geometry.claim_bytes()).sum();
        self.tree.bytes() + self.spaces.bytes() + memory::of_vec(&self.bodies) + meshes
    }
}
