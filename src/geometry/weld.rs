//! Finding the points that coincide within a tolerance.

use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// For each point, the index of the first that lies within `tolerance` of it. Those do not move, so nothing drifts.
pub fn representatives(points: &[DVec3], tolerance: f64) -> Vec<u32> {
    // Cells are much wider than the tolerance, so that a point seldom has to look beyond its own.
    let cell_of = |point: DVec3| (point / (16.0 * tolerance) + 0.37).floor().as_i64vec3();
    let mut cells = FxHashMap::<I64Vec3, SmallVec<[u32; 2]>>::default();
    let first = |(index, &point): (u32, &DVec3)| {
        let [low, high] = [point - tolerance, point + tolerance].map(cell_of);
        let around = [low.x, high.x]
            .into_iter()
            .flat_map(|x| [low.y, high.y].map(|y| [low.z, high.z].map(|z| I64Vec3::new(x, y, z))))
            .flatten();
        let near = around
            .take(if low == high { 1 } else { 8 })
            .filter_map(|cell| cells.get(&cell))
            .flatten()
            .copied();
        near.filter(|&other| points[other as usize].distance(point) <= tolerance).min().unwrap_or_else(|| {
            cells.entry(cell_of(point)).or_default().push(index);
            index
        })
    };
    (0u32..).zip(points).map(first).collect()
}
