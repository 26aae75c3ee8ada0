//! Simplification by edge collapse, after Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics"
//! (1997).
//!
//! The result has the mesh's topology, and lies within a given Hausdorff distance of it. No shell is flattened or turned
//! inside out, and a mesh that did not cross itself still does not.
//!
//! A [`quadric`] at each point of the [`surface`] prices its edges. Each [`pass`] collapses the cheapest edges that
//! keep the topology, the bound on the [`deviation`] and the size of the [`shells`]. Looking for crossings costs more
//! than a pass, so it is done once at the end. Only if there is one are the last passes run again, each with that test.
//!
//! meshoptimizer is quicker, but it may change the genus, pinch an edge or cross itself.

mod deviation;
mod pass;
mod quadric;
mod shells;
mod surface;
#[cfg(test)]
mod tests;

use crate::base::cancel::Cancel;
use crate::geometry::planar::Edge;
use crate::geometry::{Closure, Mesh, Result};
use rustc_hash::FxHashSet;
pub use surface::Borders;
use surface::{Limit, Surface};

/// A surface with no more than this many times the triangles wanted is kept to go back to.
const NEARLY_DONE: usize = 3;

/// Banned edges are tried again if no more than this share of the triangles is left since they last were.
const WORTH_RETRYING: f64 = 0.95;

/// Once the error stops most edges, a pass tries them all. It must collapse one for so many surplus triangles.
const TRIANGLES_PER_COLLAPSE: usize = 200;

/// No surface moves further than `error`, so it may stop short of `most_triangles`.
pub fn simplify(
    mesh: &Mesh,
    most_triangles: usize,
    error: f64,
    borders: Borders,
    cancel: &Cancel,
) -> Result<Mesh> {
    let limit = Limit::new(mesh, error);
    let mut surface = Surface::of(mesh, limit, borders);
    let mut earlier = Vec::new();
    while surface.triangles.len() > most_triangles {
        cancel.check()?;
        if surface.triangles.len() <= NEARLY_DONE * most_triangles.max(1000) {
            earlier.push(surface.clone());
        }
        let collapses = pass::collapse_cheapest(&mut surface, most_triangles, &FxHashSet::default());
        if !collapses.is_empty() {
            surface.compact();
        }
        if has_stalled(&surface, most_triangles, &collapses) {
            break;
        }
    }
    if mesh.closure == Closure::SelfIntersecting || surface.crossing_points(cancel)?.is_empty() {
        return Ok(surface.into_mesh(mesh));
    }
    for sound in earlier.into_iter().rev().chain(std::iter::once_with(|| Surface::of(mesh, limit, borders))) {
        if sound.crossing_points(cancel)?.is_empty() {
            return Ok(carefully(sound, most_triangles, cancel)?.into_mesh(mesh));
        }
    }
    // It crossed itself before.
    Ok(surface.into_mesh(mesh))
}

/// Whether a pass has done so little that another is not worth its time.
fn has_stalled(surface: &Surface, most_triangles: usize, collapses: &[Edge]) -> bool {
    match surface.limit {
        Limit::Radius(_) => collapses.is_empty(),
        Limit::Deviation(_) => {
            collapses.len() * TRIANGLES_PER_COLLAPSE <= surface.triangles.len().saturating_sub(most_triangles)
        }
    }
}

/// From a surface that does not cross itself.
fn carefully(mut surface: Surface, most_triangles: usize, cancel: &Cancel) -> Result<Surface> {
    let mut banned: FxHashSet<Edge> = FxHashSet::default();
    let mut count_at_first_ban = surface.triangles.len();
    while surface.triangles.len() > most_triangles {
        let mut trial = surface.clone();
        let mut collapses = pass::collapse_cheapest(&mut trial, most_triangles, &banned);
        if has_stalled(&surface, most_triangles, &collapses) {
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
