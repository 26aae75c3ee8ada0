//! Fewer triangles, by collapsing the edges that matter least (Garland and Heckbert, 1997).
//!
//! A [`quadric`] at each point measures how far the [`surface`] has strayed there. Each [`pass`] sorts the edges by
//! that, and collapses the cheapest that leave the topology as it is. Looking for crossings costs more than a pass, so
//! it is done once at the end. Only if there is one are the last passes run again, each with that test.
//!
//! meshoptimizer is quicker, but it may change the genus, pinch an edge or cross itself.

mod pass;
mod quadric;
mod surface;

use crate::base::cancel::Cancel;
use crate::geometry::planar::Edge;
use crate::geometry::{Closure, Mesh, Result};
use rustc_hash::FxHashSet;
use surface::Surface;

/// A surface with no more than this many times the triangles wanted is kept to go back to.
const NEARLY_DONE: usize = 3;

/// Banned edges are tried again if no more than this share of the triangles is left since they last were.
const WORTH_RETRYING: f64 = 0.95;

/// Stops short of `most_triangles` only where no edge can go.
pub fn simplify(mesh: &Mesh, most_triangles: usize, cancel: &Cancel) -> Result<Mesh> {
    let mut surface = Surface::of(mesh);
    let mut earlier = Vec::new();
    while surface.triangles.len() > most_triangles {
        cancel.check()?;
        if surface.triangles.len() <= NEARLY_DONE * most_triangles.max(1000) {
            earlier.push(surface.clone());
        }
        if pass::collapse_cheapest(&mut surface, most_triangles, &FxHashSet::default()).is_empty() {
            break;
        }
        surface.compact();
    }
    if mesh.closure == Closure::SelfIntersecting || surface.crossing_points(cancel)?.is_empty() {
        return Ok(surface.into_mesh(mesh));
    }
    for sound in earlier.into_iter().rev().chain(std::iter::once_with(|| Surface::of(mesh))) {
        if sound.crossing_points(cancel)?.is_empty() {
            return Ok(carefully(sound, most_triangles, cancel)?.into_mesh(mesh));
        }
    }
    // It crossed itself before.
    Ok(surface.into_mesh(mesh))
}

/// From a surface that does not cross itself.
fn carefully(mut surface: Surface, most_triangles: usize, cancel: &Cancel) -> Result<Surface> {
    let mut banned: FxHashSet<Edge> = FxHashSet::default();
    let mut count_at_first_ban = surface.triangles.len();
    while surface.triangles.len() > most_triangles {
        let mut trial = surface.clone();
        let mut collapses = pass::collapse_cheapest(&mut trial, most_triangles, &banned);
        if collapses.is_empty() {
            // What stood in an edge's way may have gone since.
            if surface.triangles.len() as f64 > WORTH_RETRYING * count_at_first_ban as f64 {
                break;
            }
            count_at_first_ban = surface.triangles.len();
            banned.clear();
        }
        loop {
            let crossing = trial.crossing_points(cancel)?;
            let guilty: Vec<Edge> = collapses.extract_if(.., |edge| crossing.contains(&edge[0])).collect();
            if guilty.is_empty() {
                break;
            }
            banned.extend(guilty.into_iter().map(|edge| surface.lasting_name(edge)));
            trial = surface.clone();
            collapses = pass::collapse_these(&mut trial, collapses);
        }
        surface = trial;
        surface.compact();
    }
    Ok(surface)
}
