//! Chamfered and rounded edges.
//!
//! The sharp edges divide the polygons round each point into sectors, and each sector draws back from its [`corners`]
//! by that corner's width. [`fit`] narrows a width until every polygon keeps its form, and [`build`] fills the gaps
//! with strips and caps. Where the result passes through itself, the widths are narrowed again. A corner of no width
//! is as it was, so this always ends in a sound mesh.

mod build;
mod corners;
mod fit;

use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::query::crossing_triangles;
use crate::geometry::{Closure, Mesh, Result};
pub use corners::Bevel;
use corners::Corners;
use glam::DAffine3;

/// A corner that is to blame is halved in the first so many rounds, and is then left sharp.
const PATIENT_ROUNDS: usize = 4;

pub fn bevel(mesh: &Mesh, bevel: Bevel, cancel: &Cancel) -> Result<Mesh> {
    let mut corners = Corners::of(mesh, bevel);
    if corners.corners.iter().all(|corner| corner.width == 0.0) {
        return Ok(mesh.transformed(&DAffine3::IDENTITY));
    }
    let segments = bevel.segments;
    limits::TRIANGLES.check(corners.sharp_sides().count() * segments * (1 + segments))?;
    let mut changed: Vec<usize> = (0..corners.corners.len()).collect();
    let mut round = 0;
    loop {
        fit::fit(&mut corners, changed, cancel)?;
        let built = build::build(mesh, &corners, segments);
        let crossings = match mesh.closure {
            Closure::SelfIntersecting => Vec::new(),
            _ => crossing_triangles(&built.mesh, cancel)?,
        };
        changed = crossings.into_iter().flat_map(|pair| built.corners_to_blame(pair)).collect();
        changed.sort_unstable();
        changed.dedup();
        // What no width bears on crossed itself before.
        changed.retain(|&corner| corners.corners[corner].width > 0.0);
        if changed.is_empty() {
            return Ok(built.mesh);
        }
        let share = if round < PATIENT_ROUNDS { 0.5 } else { 0.0 };
        changed.iter().for_each(|&corner| corners.corners[corner].narrow(share));
        round += 1;
    }
}
