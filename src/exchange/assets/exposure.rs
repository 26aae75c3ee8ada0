//! What can be seen of a building from outside, once its openings are closed.

use super::stand_ins::is_envelope;
use crate::geometry::outline::cumulative_shares;
use crate::geometry::{Bounds, Bvh, FLUSH, face_axes, triangle};
use crate::shape::Item;
use glam::DVec3;

/// So many places on an item are looked at.
const SAMPLES: usize = 16;

/// Before a wall or a roof counts as hidden, so many are for each square metre, up to a limit.
const SAMPLES_PER_AREA: f64 = 0.75;
const MOST_SAMPLES: usize = 200;

/// The steps of Roberts's R3 sequence, which spreads the places evenly and repeats no pattern of a mesh.
const STEPS: DVec3 = DVec3::new(0.819_172_513, 0.671_043_607, 0.549_700_478);

/// A ray starts this many metres off its face, so that a face against another is found hidden.
const LIFT: f64 = 0.002;

/// All that may hide something.
pub struct Screen {
    triangles: Vec<[DVec3; 3]>,
    tree: Bvh,
}

impl Screen {
    pub fn of<'a>(items: impl IntoIterator<Item = &'a Item>) -> Self {
        let placed = |item: &'a Item| {
            item.geometry.surface().into_iter().flat_map(|mesh| mesh.placed_triangles(item.matrix()))
        };
        let triangles: Vec<[DVec3; 3]> = items.into_iter().flat_map(placed).collect();
        Self { tree: Bvh::new(triangles.iter().map(|&corners| Bounds::of(corners))), triangles }
    }

    /// Whether a ray meets nothing.
    pub fn is_clear(&self, from: DVec3, way: DVec3) -> bool {
        let mut is_clear = true;
        let to = from + way * 2.0 * self.tree.bounds().size().length();
        if !self.triangles.is_empty() {
            self.tree.along(from, to, FLUSH, |index| {
                is_clear = is_clear
                    && triangle::along_line(self.triangles[index], from, way).is_none_or(|at| at <= 0.0);
            });
        }
        is_clear
    }

    /// Whether a place on a face can be seen by someone outside, who is not under the ground.
    pub fn sees(&self, place: DVec3, normal: DVec3) -> bool {
        let [right, up] = face_axes(normal);
        // The odd numbers keep the rays off the planes of walls and the cracks between them.
        let ways =
            [[0.03, 0.07], [1.9, 0.31], [-1.7, 0.43], [0.23, 2.1]].map(|[u, v]| normal + right * u + up * v);
        ways.into_iter()
            .filter(|way| way.y > -0.1)
            .any(|way| self.is_clear(place + normal * LIFT, way.normalize()))
    }

    /// Roughly how much of an item's area can be seen.
    pub fn exposed_area(&self, item: &Item) -> f64 {
        let Some(mesh) = item.geometry.surface().filter(|mesh| !mesh.triangles.is_empty()) else {
            return 0.0;
        };
        let mut triangles: Vec<[DVec3; 3]> = mesh.placed_triangles(item.matrix()).collect();
        let sees = |corners: [DVec3; 3], place: DVec3| {
            self.sees(place, triangle::cross(corners).normalize_or(DVec3::Y))
        };
        let ends = cumulative_shares(triangles.iter().map(|&corners| triangle::cross(corners).length()));
        let is_seen = |&sample: &usize| {
            let DVec3 { x: which, y: outward, z: across } = (STEPS * sample as f64).fract();
            let corners @ [a, b, c] =
                triangles[(ends.partition_point(|&end| end <= which) - 1).min(triangles.len() - 1)];
            sees(corners, a.lerp(b.lerp(c, across), outward.sqrt()))
        };
        let seen = (1..=SAMPLES).filter(is_seen).count();
        if seen > 0 {
            return item.area() * seen as f64 / SAMPLES as f64;
        }
        // A large wall may show only in patches, as between timbers and windows.
        let closer = ((SAMPLES_PER_AREA * item.area()) as usize).min(MOST_SAMPLES);
        if is_envelope(item) && (SAMPLES + 1..=closer).any(|sample| is_seen(&sample)) {
            return item.area() / SAMPLES as f64;
        }
        // Of a chimney, only the very top is seen.
        let top = |corners: &[DVec3; 3]| {
            corners.iter().copied().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default()
        };
        triangles.sort_by(|a, b| top(b).y.total_cmp(&top(a).y));
        let near_top =
            |corners: &[DVec3; 3]| top(corners).move_towards(corners.iter().sum::<DVec3>() / 3.0, 0.3);
        let is_top_seen = triangles.iter().take(SAMPLES).any(|corners| sees(*corners, near_top(corners)));
        if is_top_seen { item.area() / (2 * SAMPLES) as f64 } else { 0.0 }
    }
}
