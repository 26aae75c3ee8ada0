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

    fn stops(&self, point: DVec3, way: DVec3) -> bool {
        let point = self.into_mesh.transform_point3(point);
        let way = self.into_mesh.transform_vector3(way);
        self.geometry.surface().is_some_and(|mesh| mesh.occluder().stops(point, way, &self.clear))
    }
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

    pub(super) fn stops(&self, point: DVec3, way: DVec3) -> bool {
        let ray = Ray::new((point - self.origin).as_vec3().into(), way.as_vec3().into());
        self.tree.any(&ray, &mut |body| self.bodies[body].stops(point, way))
    }
}

impl Memoised for Arc<Shade> {
    fn claim_bytes(&self) -> usize {
        let meshes: usize = self.bodies.iter().map(|body| body.geometry.claim_bytes()).sum();
        self.tree.bytes() + memory::of_vec(&self.bodies) + meshes
    }
}
