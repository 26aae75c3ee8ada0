//! Rough surfaces, projected from the six sides of a box.

use super::survey::{Chart, Survey};
use crate::geometry::Partition;
use glam::DVec3;
use rayon::prelude::*;

/// Normals are averaged with their neighbours' this often, so that the borders of islands are not ragged.
const SMOOTHING_ROUNDS: usize = 3;

/// An island with less of the rough area joins a neighbour.
const LEAST_SHARE: f64 = 0.02;

/// The cosine of the most slanting view that a small island accepts, 70°.
const MOST_SLANT: f64 = 0.34;

pub fn lay(survey: &Survey, charts: &mut [Chart]) {
    if !survey.is_rough.contains(&true) {
        return;
    }
    let mut sides: Vec<DVec3> = smoothed_normals(survey).into_iter().map(nearest_axis).collect();
    absorb_small_islands(survey, &mut sides);
    for face in (0..charts.len()).filter(|&face| survey.is_rough[face]) {
        charts[face] = Chart::facing(sides[face]);
    }
}

fn rough_neighbours<'a>(survey: &'a Survey, face: usize) -> impl Iterator<Item = usize> + 'a {
    let neighbours = survey.edges.neighbours(face).map(|(other, _)| other);
    neighbours.filter(move |&other| survey.is_rough[face] && survey.is_rough[other])
}

fn smoothed_normals(survey: &Survey) -> Vec<DVec3> {
    let weighted = survey.facets.iter().map(|facet| facet.normal * facet.area).collect();
    (0..SMOOTHING_ROUNDS).fold(weighted, |normals: Vec<DVec3>, _| {
        let smoothed = |face: usize| {
            let gentle = rough_neighbours(survey, face).filter(|&other| survey.is_gentle(face, other));
            normals[face] + gentle.map(|other| normals[other]).sum::<DVec3>()
        };
        (0..normals.len()).into_par_iter().with_min_len(4096).map(smoothed).collect()
    })
}

fn nearest_axis(normal: DVec3) -> DVec3 {
    let axis = normal.abs().max_position();
    DVec3::AXES[axis] * normal[axis].signum()
}

/// Each takes the side of the larger neighbour that it faces best.
fn absorb_small_islands(survey: &Survey, sides: &mut [DVec3]) {
    let mut islands = Partition::new(sides.len());
    for face in 0..sides.len() {
        for other in rough_neighbours(survey, face).filter(|&other| sides[other] == sides[face]) {
            islands.join(face as u32, other as u32);
        }
    }
    let facets =
        |island: &[u32]| island.iter().map(|&face| &survey.facets[face as usize]).collect::<Vec<_>>();
    let rough = islands.sets().into_iter().filter(|island| survey.is_rough[island[0] as usize]);
    let mut islands: Vec<(f64, Vec<u32>)> =
        rough.map(|island| (facets(&island).iter().map(|facet| facet.area).sum(), island)).collect();
    islands.sort_by(|a, b| a.0.total_cmp(&b.0));
    let least = LEAST_SHARE * islands.iter().map(|(area, _)| area).sum::<f64>();
    let mut rank = vec![0; sides.len()];
    for (index, (_, island)) in islands.iter().enumerate() {
        island.iter().for_each(|&face| rank[face as usize] = index);
    }
    // A larger neighbour has its last side before a smaller one takes it.
    for (index, (_, island)) in islands.iter().enumerate().rev().filter(|(_, (area, _))| *area < least) {
        let normal =
            facets(island).iter().map(|facet| facet.normal * facet.area).sum::<DVec3>().normalize_or_zero();
        let neighbours = island.iter().flat_map(|&face| rough_neighbours(survey, face as usize));
        let offered = neighbours.filter(|&other| rank[other] > index).map(|other| sides[other]);
        let best = offered.max_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)));
        if let Some(side) = best.filter(|side| side.dot(normal) > MOST_SLANT) {
            island.iter().for_each(|&face| sides[face as usize] = side);
        }
    }
}
