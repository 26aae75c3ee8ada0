//! Where two meshes come close, and which of their faces are coplanar.

use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::boolean::routes::body::Body;
use crate::geometry::triangle::{cross, greatest_height};
use crate::geometry::{Bounds, Bvh, FLUSH, Result};
use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Leaves room for a vertex to be snapped onto three planes.
const NEAR: f64 = 4.0 * FLUSH;

const BATCH: usize = 2048;
const STRIP: usize = 16;

/// Most pairs that come close do not cross.
const PAIRS_TO_A_CROSSING: usize = 4;

/// The pairs of triangles, one of each body, that may touch.
pub fn near_pairs(points: &[DVec3], [first, second]: &[Body; 2], cancel: &Cancel) -> Result<Vec<[u32; 2]>> {
    let [ours, theirs] = candidates(points, [first, second]);
    let tree = Bvh::new(theirs.iter().map(|&triangle| {
        let bounds = Bounds::of(second.corners(points, triangle));
        if bounds.touches(&first.bounds.grown(NEAR)) { bounds } else { Bounds::EMPTY }
    }));
    let clear_of = |plane: [DVec3; 3], others: [DVec3; 3]| {
        let normal = cross(plane);
        let heights = DVec3::from(others.map(|other| normal.dot(other - plane[0])));
        let gap = heights.min_element().max(-heights.max_element());
        gap > 0.0 && gap * gap > NEAR * NEAR * normal.length_squared()
    };
    let count = AtomicUsize::new(0);
    let batch = |triangles: &[usize]| {
        let mut pairs = Vec::new();
        for &triangle in triangles {
            cancel.check()?;
            let before = pairs.len();
            let own = first.corners(points, triangle);
            tree.touching(&Bounds::of(own).grown(NEAR), |found| {
                let other = second.corners(points, theirs[found]);
                if !clear_of(own, other) && !clear_of(other, own) {
                    pairs.push([triangle as u32, theirs[found] as u32]);
                }
            });
            if pairs.len() > before {
                let added = pairs.len() - before;
                limits::CROSSINGS.check((count.fetch_add(added, Relaxed) + added) / PAIRS_TO_A_CROSSING)?;
            }
        }
        Ok(pairs)
    };
    let batches: Result<Vec<_>> = ours.par_chunks(BATCH).map(batch).collect();
    Ok(batches?.concat())
}

/// For each body, at least the triangles that are near the other. Most of two large meshes are far apart, and triangles
/// that follow each other mostly lie together, so they are first compared in strips.
fn candidates(points: &[DVec3], bodies: [&Body; 2]) -> [Vec<usize>; 2] {
    if bodies.iter().any(|body| body.triangles.len() <= BATCH) {
        return bodies.map(|body| (0..body.triangles.len()).collect());
    }
    let strips = |body: &Body| -> Vec<Bounds> {
        let corners =
            |strip: &[[u32; 3]]| Bounds::of(strip.as_flattened().iter().map(|&at| points[at as usize]));
        body.triangles.chunks(STRIP).map(|strip| corners(strip).grown(NEAR)).collect()
    };
    let (first, second) = rayon::join(|| strips(bodies[0]), || strips(bodies[1]));
    let near = |body: &Body, own: &[Bounds], others: &[Bounds]| {
        let tree = Bvh::new(others.iter().copied());
        let is_near = |&(_, strip): &(usize, &Bounds)| tree.any(|bounds| bounds.touches(strip));
        let triangles = |(strip, _)| strip * STRIP..body.triangles.len().min((strip + 1) * STRIP);
        own.iter().enumerate().filter(is_near).flat_map(triangles).collect()
    };
    rayon::join(|| near(bodies[0], &first, &second), || near(bodies[1], &second, &first)).into()
}

/// Finds the pairs of faces that are coplanar within `FLUSH`, and lays the second body's exactly on the first's.
/// The first body never moves, so a long chain of booleans does not drift.
pub fn snap_coplanar_faces(points: &mut [DVec3], bodies: &[Body; 2], near: &[[u32; 2]]) -> Vec<[u32; 2]> {
    let is_parallel = |pair: &&[u32; 2]| {
        let [a, b] = [0, 1].map(|side| cross(bodies[side].corners(points, pair[side] as usize)));
        a.cross(b).length_squared() <= 1e-4 * a.length_squared() * b.length_squared()
    };
    let faces = |pair: &[u32; 2]| [0, 1].map(|side| bodies[side].face_of[pair[side] as usize]);
    let mut pairs: Vec<[u32; 2]> = near.iter().filter(is_parallel).map(faces).collect();
    pairs.sort_unstable_by_key(|&[first, second]| (second, first));
    pairs.dedup();

    let mut planes = FxHashMap::default();
    let mut plane = |side: usize, face: u32, points: &[DVec3]| {
        *planes.entry((side, face)).or_insert_with(|| bodies[side].plane(points, face))
    };
    pairs.retain(|pair| {
        let planes = [0, 1].map(|side| plane(side, pair[side], points));
        let larger = usize::from(planes[1].1.length_squared() > planes[0].1.length_squared());
        let origin = planes[larger].0;
        let normal = planes[larger].1.normalize();
        let corners =
            bodies[1 - larger].face(pair[1 - larger]).iter().flatten().map(|&corner| points[corner as usize]);
        // A needle lies in every plane through it, and would tie those planes into one.
        let is_needle =
            || planes[1 - larger].1.length() <= FLUSH / 10.0 * Bounds::of(corners.clone()).size().length();
        corners.clone().all(|corner| normal.dot(corner - origin).abs() < FLUSH) && !is_needle()
    });

    // A corner may lie on several planes that are not perpendicular; alternating projections converge on all.
    for _ in 0..16 {
        let mut furthest = 0.0_f64;
        for hosts in pairs.chunk_by(|a, b| a[1] == b[1]) {
            let corners = || bodies[1].face(hosts[0][1]).iter().flatten();
            // Of hosts that are all but in one plane, the nearest: a face that lies on one already stays there.
            let measured = hosts.iter().map(|host| {
                let (origin, normal) = plane(0, host[0], points);
                let normal = normal.normalize_or_zero();
                let corners = corners().map(|&corner| points[corner as usize]);
                (greatest_height(corners, origin, normal), origin, normal)
            });
            let Some((_, origin, normal)) = measured.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
            for &corner in corners() {
                let point = &mut points[corner as usize];
                let height = normal.dot(*point - origin);
                if height.abs() < 2.0 * FLUSH {
                    *point -= normal * height;
                    furthest = furthest.max(height.abs());
                }
            }
        }
        if furthest < 1e-12 {
            break;
        }
    }
    pairs
}
