//! Whether a closed mesh passes through itself.

use super::oriented::{Entry, OrientedTree};
use crate::base::cancel::{Cancel, Cancelled};
use crate::geometry::triangle::cross;
use crate::geometry::{Closure, FLUSH, Mesh, planar};
use glam::DVec3;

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

/// Whether an edge of one triangle passes through another from behind.
fn pierces(piercer: &[DVec3; 3], corners: &[DVec3; 3]) -> bool {
    let normal = cross(*corners).normalize_or_zero();
    planar::around(piercer).any(|[from, to]| {
        let [below, above] = [from, to].map(|end| normal.dot(end - corners[0]));
        let straddles = below < -FLUSH && above > FLUSH;
        if !straddles {
            return false;
        }
        let hit = from.lerp(to, below / (below - above));
        planar::around(corners).all(|[a, b]| (b - a).cross(hit - a).dot(normal) >= -1e-12 * a.distance(b))
    })
}
