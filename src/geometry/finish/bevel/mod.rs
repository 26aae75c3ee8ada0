//! Chamfered and rounded edges.
//!
//! The sharp edges divide the polygons round each point into sectors, and each sector draws back from its [`corners`]
//! by that corner's width. [`fit`] narrows a width until every polygon keeps its form, and [`build`] fills the gaps
//! with strips and caps. Where the result passes through itself, the widths are narrowed again. A corner of no width
//! is as it was, so this always ends in a sound mesh. A long edge that has been narrowed gets [`stations`], so that it is
//! narrow only where it must be.

mod build;
mod corners;
mod fit;
mod stations;

use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::finish::polygons::Polygons;
use crate::geometry::query::crossing_triangles;
use crate::geometry::{Closure, Mesh, Result};
pub use corners::Bevel;
use corners::Corners;
use glam::DAffine3;

/// A corner that is to blame is halved in the first so many rounds, and is then left sharp.
const PATIENT_ROUNDS: usize = 4;

pub fn bevel(mesh: &Mesh, bevel: Bevel, cancel: &Cancel) -> Result<Mesh> {
    let mut plain = Corners::of(mesh, bevel);
    if plain.corners.iter().all(|corner| corner.width == 0.0) {
        return Ok(mesh.transformed(&DAffine3::IDENTITY));
    }
    let built = settled(mesh, &mut plain, bevel, cancel)?;
    let tried = stations::along_narrowed_edges(&plain, bevel.width);
    if tried.is_empty() {
        return Ok(built);
    }
    let with = |stations: &[stations::Stations]| {
        let mut polygons: Polygons = plain.polygons.clone();
        stations.iter().for_each(|stations| stations.divide(&mut polygons));
        Corners::find(polygons, bevel)
    };
    let mut trial = with(&tried);
    settled(mesh, &mut trial, bevel, cancel)?;
    let needed = stations::needed(tried, &plain, &trial);
    if needed.is_empty() { Ok(built) } else { settled(mesh, &mut with(&needed), bevel, cancel) }
}

/// Narrows the corners until they give a sound mesh.
fn settled(mesh: &Mesh, corners: &mut Corners, bevel: Bevel, cancel: &Cancel) -> Result<Mesh> {
    let segments = bevel.segments;
    limits::TRIANGLES.check(corners.sharp_sides().count() * segments * (1 + segments))?;
    let mut changed: Vec<usize> = (0..corners.corners.len()).collect();
    let mut round = 0;
    loop {
        fit::fit(corners, changed, cancel)?;
        let built = build::build(mesh, corners, segments);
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
