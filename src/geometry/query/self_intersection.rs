//! Whether a closed mesh passes through itself.

use super::oriented::{Entry, OrientedTree};
use crate::base::cancel::{Cancel, Cancelled};
use crate::geometry::triangle::cross;
use crate::geometry::{Bounds, Closure, FLUSH, Mesh, planar};
use glam::DVec3;

/// A face of more triangles is tested against its plane first, if it is among so many of the largest.
const INTRICATE: usize = 200;
const MOST_INTRICATE: usize = 32;

impl Mesh {
    /// Whether it is closed and passes through itself.
    pub fn is_self_intersecting(&self) -> bool {
        if self.closure != Closure::Unproven {
            return self.closure == Closure::SelfIntersecting;
        }
        // The test runs on the pool, where waiting for another thread's answer could deadlock.
        let known = self.derived.is_self_intersecting.get().copied();
        let answer = known.unwrap_or_else(|| intersects_itself(self, &Default::default()).unwrap_or(true));
        *self.derived.is_self_intersecting.get_or_init(|| answer)
    }
}

/// Marks a solid as self-intersecting if it passes through itself or is inside out.
pub fn mark_self_intersection(mut mesh: Mesh, cancel: &Cancel) -> Result<Mesh, Cancelled> {
    if mesh.closure == Closure::Solid && (mesh.volume() <= 0.0 || intersects_itself(&mesh, cancel)?) {
        mesh.closure = Closure::SelfIntersecting;
    }
    Ok(mesh)
}

/// Whether an edge of the mesh passes through one of its faces by more than `FLUSH`.
pub fn intersects_itself(mesh: &Mesh, cancel: &Cancel) -> Result<bool, Cancelled> {
    let mut entries = Entry::all_of(mesh);
    let cross = |a: &Entry, b: &Entry| {
        cancel.check().is_err() || pierces(&a.corners, &b.corners) || pierces(&b.corners, &a.corners)
    };
    let found = !entries.is_empty() && OrientedTree::new(&mut entries).any_pair(&cross);
    cancel.check()?;
    Ok(found)
}

/// Every pair of triangles for which [`intersects_itself`] would hold, in no fixed order.
pub fn crossing_triangles(mesh: &Mesh, cancel: &Cancel) -> Result<Vec<[usize; 2]>, Cancelled> {
    let (found, pairs) = std::sync::mpsc::channel();
    let mut entries = suspects(mesh);
    let note = |a: &Entry, b: &Entry| {
        if pierces(&a.corners, &b.corners) || pierces(&b.corners, &a.corners) {
            found.send([a.triangle as usize, b.triangle as usize]).ok();
        }
        cancel.check().is_err()
    };
    if !entries.is_empty() {
        OrientedTree::new(&mut entries).any_pair(&note);
    }
    cancel.check()?;
    Ok(pairs.try_iter().collect())
}

/// Whether an edge of one triangle passes through another from behind.
fn pierces(piercer: &[DVec3; 3], corners: &[DVec3; 3]) -> bool {
    let normal = cross(*corners);
    if !straddles(piercer, corners[0], normal) {
        return false;
    }
    let normal = normal.normalize_or_zero();
    planar::around(piercer).any(|[from, to]| {
        let [below, above] = [from, to].map(|end| normal.dot(end - corners[0]));
        if below >= -FLUSH || above <= FLUSH {
            return false;
        }
        let hit = from.lerp(to, below / (below - above));
        planar::around(corners).all(|[a, b]| (b - a).cross(hit - a).dot(normal) >= -1e-12 * a.distance(b))
    })
}

/// Whether a triangle reaches more than `FLUSH` to both sides of a plane. The normal may have any length.
fn straddles(triangle: &[DVec3; 3], origin: DVec3, normal: DVec3) -> bool {
    let heights = DVec3::from(triangle.map(|corner| normal.dot(corner - origin)));
    let lesser = heights.max_element().min(-heights.min_element());
    lesser > 0.0 && lesser * lesser > FLUSH * FLUSH * normal.length_squared()
}

/// The triangles that may cross others. A face with many holes is cut into slivers that come near everything, but it
/// can only cross what straddles its plane, and mostly nothing does.
fn suspects(mesh: &Mesh) -> Vec<Entry> {
    let mut entries = Entry::all_of(mesh);
    let mut intricate: Vec<usize> =
        (0..mesh.faces.len()).filter(|&face| mesh.face_triangles(face).len() > INTRICATE).collect();
    intricate.sort_by_key(|&face| std::cmp::Reverse(mesh.face_triangles(face).len()));
    intricate.truncate(MOST_INTRICATE);
    let mut is_clear = vec![false; entries.len()];
    for face in intricate {
        let own = &entries[mesh.face_triangles(face)];
        let normal = mesh.face_normal(face);
        let bounds = Bounds::of(own.iter().flat_map(|entry| entry.corners));
        let straddling = entries.iter().filter(|entry| straddles(&entry.corners, own[0].corners[0], normal));
        let straddling =
            straddling.map(|entry| Bounds::of(entry.corners)).filter(|other| other.touches(&bounds));
        let danger = straddling.fold(Bounds::EMPTY, Bounds::union);
        for entry in own {
            is_clear[entry.triangle as usize] = !Bounds::of(entry.corners).touches(&danger);
        }
    }
    entries.retain(|entry| !is_clear[entry.triangle as usize]);
    entries
}
