//! Signed distances to solids and to paths.

use super::{Kind, around};
use crate::base::{interval::Interval, memo::Memoised};
use crate::geometry::{Bounds, Mesh, bvh::Bvh, planar};
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};
use std::sync::Arc;

/// Farther than anything in a model: the distance to nothing at all.
const FAR: f64 = 1e12;

/// A closed mesh, ready to be measured from.
pub struct Solid {
    triangles: Vec<[DVec3; 3]>,
    tree: Bvh,
}

impl Memoised for Arc<Solid> {
    fn bytes(&self) -> usize {
        size_of_val(&self.triangles[..]) + self.tree.bytes()
    }
}

pub(super) fn to_segment_squared(point: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    let (along, offset) = (to - from, point - from);
    (offset - along * (offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0))
        .length_squared()
}

fn to_triangle_squared(point: DVec3, corners @ [a, b, c]: &[DVec3; 3]) -> f64 {
    let normal = (b - a).cross(c - a);
    let is_beyond = |&[from, to]: &[DVec3; 2]| (to - from).cross(point - from).dot(normal) <= 0.0;
    let to_edges = planar::around(corners)
        .filter(is_beyond)
        .map(|edge| to_segment_squared(point, edge))
        .reduce(f64::min);
    to_edges.unwrap_or_else(|| normal.dot(point - a).powi(2) / normal.length_squared())
}

impl Solid {
    pub fn new(mesh: &Mesh, stretch: &DAffine3) -> Self {
        let stretched = |triangle| mesh.points(triangle).map(|point| stretch.transform_point3(point));
        let triangles: Vec<[DVec3; 3]> = (0..mesh.triangles.len()).map(stretched).collect();
        Self { tree: Bvh::new(triangles.iter().map(|&corners| Bounds::of(corners))), triangles }
    }

    /// By the faces straight above the point. The tests in plan are exact, so no edge counts twice.
    pub fn contains(&self, point: DVec3) -> bool {
        let (mut winding, column) = (0, Bounds { min: point, max: point.with_y(f64::INFINITY) });
        self.tree.touching(&column, |triangle| {
            let corners @ [a, b, c] = self.triangles[triangle];
            let normal = (b - a).cross(c - a);
            if normal.dot(a - point) * normal.y > 0.0 {
                let plan: [DVec2; 3] = corners.map(|corner| corner.zx());
                winding += planar::winding(planar::around(&plan), point.zx());
            }
        });
        winding > 0
    }

    /// A distance outside that is over `limit` may be given as `limit`.
    fn signed_distance(&self, point: DVec3, limit: f64) -> f64 {
        let is_inside = self.tree.bounds().gap_squared(point) == 0.0 && self.contains(point);
        let limit = if is_inside { FAR } else { limit };
        let distance = self
            .tree
            .nearest(point, limit * limit, |triangle| to_triangle_squared(point, &self.triangles[triangle]))
            .sqrt();
        if is_inside { -distance } else { distance }
    }
}

/// Any number of solids, which may overlap.
pub struct Solids {
    /// Each with its rigid frame.
    members: Vec<(Arc<Solid>, DAffine3)>,
    tree: Bvh,
}

impl Solids {
    pub fn new(members: Vec<(Arc<Solid>, DAffine3)>) -> Self {
        Self {
            tree: Bvh::new(members.iter().map(|(solid, frame)| solid.tree.bounds().transformed(frame))),
            members,
        }
    }
}

impl Kind for Solids {
    fn value(&self, point: DVec3) -> f64 {
        let mut least = FAR;
        self.tree.nearest(point, FAR * FAR, |member| {
            let (solid, frame) = &self.members[member];
            let own = frame.matrix3.transpose() * (point - frame.translation);
            least = least.min(solid.signed_distance(own, least.max(f64::MIN_POSITIVE.sqrt())));
            // Once inside one, all that remain to be asked are those whose box holds the point.
            least.max(0.0).powi(2).max(f64::MIN_POSITIVE)
        });
        least
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        around(self.value(within.centre()), 1.0, within)
    }

    fn extent(&self) -> Bounds {
        self.tree.bounds()
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.members[..]) + self.tree.bytes()
    }
}

/// Everything within a radius of some segments.
pub struct Tube {
    segments: Vec<[DVec3; 2]>,
    tree: Bvh,
    radius: f64,
}

impl Tube {
    pub fn new(segments: Vec<[DVec3; 2]>, radius: f64) -> Self {
        Self { tree: Bvh::new(segments.iter().map(|&ends| Bounds::of(ends))), segments, radius }
    }
}

impl Kind for Tube {
    fn value(&self, point: DVec3) -> f64 {
        self.tree
            .nearest(point, FAR * FAR, |segment| to_segment_squared(point, self.segments[segment]))
            .sqrt()
            - self.radius
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        around(self.value(within.centre()), 1.0, within)
    }

    fn extent(&self) -> Bounds {
        self.tree.bounds().grown(self.radius)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.segments[..]) + self.tree.bytes()
    }
}
