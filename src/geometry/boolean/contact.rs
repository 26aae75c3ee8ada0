//! Where two meshes come close, and which of their faces are flush.

use super::operand::Operand;
use crate::base::cancel::{Cancel, Cancelled};
use crate::geometry::{Bounds, FLUSH, Mesh, bvh::Bvh, planar};
use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Leaves room for a vertex to be snapped onto three planes.
const NEAR: f64 = 4.0 * FLUSH;
const BATCH: usize = 2048;

/// An operand's triangles over a shared list of points, counter-clockwise in the working frame.
pub struct Body<'a> {
    pub mesh: &'a Mesh,
    pub points: Range<usize>,
    pub triangles: Vec<[u32; 3]>,
    pub face_of: Vec<u32>,
    pub bounds: Bounds,
}

impl<'a> Body<'a> {
    pub fn new(operand: &Operand<'a>, points: &mut Vec<DVec3>) -> Self {
        let (mesh, first, mirrored) = (operand.mesh, points.len(), operand.is_mirrored());
        points.extend(operand.points());
        let corners = |triangle| {
            let [a, b, c] = mesh.corners(triangle).map(|position| position + first as u32);
            if mirrored { [a, c, b] } else { [a, b, c] }
        };
        let mut face_of = Vec::with_capacity(mesh.triangles.len());
        for (index, face) in (0u32..).zip(&mesh.faces) {
            face_of.resize(face.end as usize, index);
        }
        Self {
            mesh,
            points: first..points.len(),
            triangles: (0..mesh.triangles.len()).map(corners).collect(),
            face_of,
            bounds: Bounds::of(points[first..].iter().copied()),
        }
    }

    pub fn corners(&self, points: &[DVec3], triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|corner| points[corner as usize])
    }

    pub fn face(&self, face: u32) -> &[[u32; 3]] {
        &self.triangles[self.mesh.face_triangles(face as usize)]
    }

    pub fn tree(&self, points: &[DVec3], within: &Bounds) -> Bvh {
        let bounds = |triangle| {
            Some(Bounds::of(self.corners(points, triangle))).filter(|bounds| bounds.touches(within))
        };
        Bvh::new((0..self.triangles.len()).map(|triangle| bounds(triangle).unwrap_or_default()))
    }

    /// A point of a face, and its normal as long as twice its area.
    pub fn plane(&self, points: &[DVec3], face: u32) -> (DVec3, DVec3) {
        let crosses =
            self.mesh.face_triangles(face as usize).map(|triangle| cross(self.corners(points, triangle)));
        (points[self.face(face)[0][0] as usize], crosses.sum())
    }
}

pub fn cross([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// How far the furthest of some points lies from a plane.
pub fn greatest_height(points: impl IntoIterator<Item = DVec3>, origin: DVec3, normal: DVec3) -> f64 {
    points.into_iter().map(|point| normal.dot(point - origin).abs()).fold(0.0, f64::max)
}

/// The pairs of triangles, one of each body, that may touch.
pub fn near_pairs(
    points: &[DVec3],
    [first, second]: &[Body; 2],
    cancel: &Cancel,
) -> Result<Vec<[u32; 2]>, Cancelled> {
    let tree = second.tree(points, &first.bounds.grown(NEAR));
    let clear_of = |plane: [DVec3; 3], others: [DVec3; 3]| {
        let normal = cross(plane);
        let heights = DVec3::from(others.map(|other| normal.dot(other - plane[0])));
        let gap = heights.min_element().max(-heights.max_element());
        gap > 0.0 && gap * gap > NEAR * NEAR * normal.length_squared()
    };
    let batch = |start: usize| {
        let mut pairs = Vec::new();
        for triangle in start..first.triangles.len().min(start + BATCH) {
            cancel.check()?;
            let ours = first.corners(points, triangle);
            tree.touching(&Bounds::of(ours).grown(NEAR), |other| {
                let theirs = second.corners(points, other);
                if !clear_of(ours, theirs) && !clear_of(theirs, ours) {
                    pairs.push([triangle as u32, other as u32]);
                }
            });
        }
        Ok(pairs)
    };
    let batches: Result<Vec<_>, _> =
        (0..first.triangles.len()).into_par_iter().step_by(BATCH).map(batch).collect();
    Ok(batches?.concat())
}

/// Finds the pairs of faces that are flush, and lays the second body's exactly on the first's.
/// The first body never moves, so a long chain of booleans does not drift.
pub fn snap_flush_faces(points: &mut [DVec3], bodies: &[Body; 2], near: &[[u32; 2]]) -> Vec<[u32; 2]> {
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
        let (origin, normal) = (planes[larger].0, planes[larger].1.normalize());
        let corners =
            bodies[1 - larger].face(pair[1 - larger]).iter().flatten().map(|&corner| points[corner as usize]);
        // A needle lies in every plane through it, and would tie those planes into one.
        let is_needle =
            || planes[1 - larger].1.length() <= FLUSH / 10.0 * Bounds::of(corners.clone()).size().length();
        corners.clone().all(|corner| normal.dot(corner - origin).abs() < FLUSH) && !is_needle()
    });

    // A corner may be flush with several planes that are not square to each other; turns settle it on all.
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

/// Whether an edge of the mesh passes through one of its faces by more than `FLUSH`.
pub fn crosses_itself(mesh: &Mesh, cancel: &Cancel) -> Result<bool, Cancelled> {
    let tree = Bvh::new((0..mesh.triangles.len()).map(|triangle| Bounds::of(mesh.points(triangle))));
    let is_pierced = |triangle: usize| {
        let corners = mesh.points(triangle);
        let normal = cross(corners).normalize_or_zero();
        let mut pierced = false;
        tree.touching(&Bounds::of(corners), |other| {
            pierced |= planar::around(&mesh.points(other)).any(|[from, to]| {
                let [below, above] = [from, to].map(|end| normal.dot(end - corners[0]));
                below < -FLUSH && above > FLUSH && {
                    let hit = from.lerp(to, below / (below - above));
                    planar::around(&corners)
                        .all(|[a, b]| (b - a).cross(hit - a).dot(normal) >= -1e-12 * a.distance(b))
                }
            });
        });
        pierced
    };
    let found = (0..mesh.triangles.len())
        .into_par_iter()
        .with_min_len(BATCH)
        .any(|triangle| cancel.check().is_err() || is_pierced(triangle));
    cancel.check().map(|()| found)
}
