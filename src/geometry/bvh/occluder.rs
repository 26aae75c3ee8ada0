//! Whether some triangles stop a ray.

use super::wide::{Ray, WideBvh};
use glam::{DVec3, Vec3A, Vec4};

/// Each triangle is this share larger, so that no ray slips between two.
const OVERLAP: f32 = 2e-5;

/// A ray that starts on a triangle is stopped by it, whichever way rounding has moved it. This is in metres.
const TOUCHING: f32 = 1e-4;

/// Triangles, four to a leaf. They are in `f32`, relative to their centre.
pub struct Occluder {
    centre: DVec3,
    tree: WideBvh,
    leaves: Vec<Leaf>,
}

/// Four vectors, by their coordinates.
type Vectors = [Vec4; 3];

/// A lane that is not used holds a triangle of no size.
#[derive(Default)]
struct Leaf {
    corner: Vectors,
    sides: [Vectors; 2],
    slots: [u32; 4],
}

impl Occluder {
    /// `triangle` gives the corners and the slot of each.
    pub fn new(count: usize, centre: DVec3, triangle: impl Fn(usize) -> ([DVec3; 3], u32)) -> Self {
        let near = |point: DVec3| Vec3A::from((point - centre).as_vec3());
        let boxes = (0..count).map(|index| {
            let [a, b, c] = triangle(index).0.map(near);
            [a.min(b).min(c), a.max(b).max(c)]
        });
        let mut leaves = Vec::new();
        let tree = WideBvh::new(boxes, 4, |members| {
            let mut leaf = Leaf::default();
            for (lane, ([a, b, c], slot)) in members.map(&triangle).enumerate() {
                for axis in 0..3 {
                    leaf.corner[axis][lane] = near(a)[axis];
                    leaf.sides[0][axis][lane] = (b - a)[axis] as f32;
                    leaf.sides[1][axis][lane] = (c - a)[axis] as f32;
                }
                leaf.slots[lane] = slot;
            }
            leaves.push(leaf);
        });
        Self { centre, tree, leaves }
    }

    /// From the front or from behind. Faces in the slots that are `clear` stop nothing. The leaf `likely` is tried first,
    /// and the one that stops the ray is given.
    #[inline]
    pub fn stopping_leaf(
        &self,
        origin: DVec3,
        way: DVec3,
        clear: &[u32],
        likely: Option<usize>,
    ) -> Option<usize> {
        let ray = Ray::new((origin - self.centre).as_vec3().into(), way.as_vec3().into());
        let stops = |leaf: usize| {
            let leaf = &self.leaves[leaf];
            let hits = leaf.hits(&ray);
            hits != 0
                && (clear.is_empty()
                    || (0..4).any(|lane| hits >> lane & 1 == 1 && !clear.contains(&leaf.slots[lane])))
        };
        likely.filter(|&leaf| stops(leaf)).or_else(|| self.tree.find(&ray, stops))
    }
}

impl Leaf {
    /// A bit for each triangle, by the test of Möller and Trumbore.
    #[inline]
    fn hits(&self, ray: &Ray) -> u32 {
        let [first, second] = &self.sides;
        let offset = [0, 1, 2].map(|axis| ray.origin[axis] - self.corner[axis]);
        let across_second = cross(&ray.way, second);
        let across_first = cross(&offset, first);
        let scale = dot(first, &across_second).recip();
        let u = dot(&offset, &across_second) * scale;
        let v = dot(&ray.way, &across_first) * scale;
        let distance = dot(second, &across_first) * scale;
        let edge = Vec4::splat(-OVERLAP);
        (u.cmpge(edge) & v.cmpge(edge) & (1.0 - u - v).cmpge(edge) & distance.cmpgt(Vec4::splat(-TOUCHING)))
            .bitmask()
    }
}

#[inline]
fn cross(a: &Vectors, b: &Vectors) -> Vectors {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline]
fn dot(a: &Vectors, b: &Vectors) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
