//! A skin over a series of sections.

use super::planar::{self, Edge, reversed};
use super::sweep::shares;
use super::{Closure, FLUSH, GeometryError, Mesh, MeshBuilder, Region, Result, boolean};
use crate::base::{cancel::Cancel, limits};
use glam::{DAffine3, DVec2, DVec3};

/// Rings with as many points as each other are joined point to point, and others by distance around. Their starts
/// are matched in each section's own frame, so where an outline was begun does not matter, and a turned frame
/// twists the skin.
pub fn loft(sections: &[(&Region, DAffine3)], cancel: &Cancel) -> Result<Mesh> {
    limits::TRIANGLES.check(2 * sections.iter().map(|(region, _)| region.points().count()).sum::<usize>())?;
    let centre = |(region, matrix): &(&Region, DAffine3)| {
        matrix.transform_point3(
            region.plane.lift(region.rings[0].iter().sum::<DVec2>() / region.rings[0].len() as f64),
        )
    };
    let mut rings = sections[0].0.rings.clone();
    let centres: Vec<DVec3> = sections.iter().map(centre).collect();
    let (mut builder, mut levels) = (MeshBuilder::default(), Vec::<Vec<Vec<u32>>>::new());
    for (index, (region, matrix)) in sections.iter().enumerate() {
        if region.rings.len() != sections[0].0.rings.len() {
            return Err(GeometryError::RingsDiffer(index));
        }
        let step = index.max(1);
        let [u, v] = DVec2::AXES.map(|axis| matrix.transform_vector3(region.plane.lift(axis)));
        let onward = u.cross(v).dot(centres[step] - centres[step - 1]);
        if onward.abs() < FLUSH {
            return Err(GeometryError::SectionsLevel(step));
        }
        rings = matched(&rings, &region.rings);
        let name_ring = |ring: &Vec<DVec2>| {
            let mut ring: Vec<u32> = ring
                .iter()
                .map(|&point| builder.position(matrix.transform_point3(region.plane.lift(point))))
                .collect();
            if onward < 0.0 {
                ring[1..].reverse();
            }
            ring
        };
        levels.push(rings.iter().map(name_ring).collect());
    }
    let along = shares(centres.windows(2).map(|pair| pair[0].distance(pair[1])));
    for step in 1..levels.len() {
        cancel.check()?;
        for (lower, upper) in levels[step - 1].iter().zip(&levels[step]) {
            bridge(&mut builder, lower, upper, [along[step - 1], along[step]]);
        }
    }
    let cap = |level: &[Vec<u32>]| level.iter().flat_map(|ring| planar::around(ring)).collect::<Vec<Edge>>();
    builder.flat_face(&cap(&levels[0]).into_iter().map(reversed).collect::<Vec<_>>());
    builder.flat_face(&cap(&levels[levels.len() - 1]));
    boolean::judged(builder.finish(Closure::Solid), cancel)
}

/// Some rings in the order of those before, and each starting where its partner does.
fn matched(before: &[Vec<DVec2>], rings: &[Vec<DVec2>]) -> Vec<Vec<DVec2>> {
    let middle = |ring: &[DVec2]| ring.iter().sum::<DVec2>() / ring.len() as f64;
    let mut left = rings.to_vec();
    let partner = |old: &Vec<DVec2>| {
        let unlikeness = |ring: &[DVec2]| {
            (
                (planar::ring_area(ring) > 0.0) != (planar::ring_area(old) > 0.0),
                middle(ring).distance(middle(old)),
            )
        };
        let nearest =
            (0..left.len()).reduce(|a, b| if unlikeness(&left[b]) < unlikeness(&left[a]) { b } else { a });
        let mut ring = left.remove(nearest.unwrap_or(0));
        let (ours, theirs, count) = (middle(&ring), middle(old), ring.len());
        // A few pairs around the ring tell a turn from a coincidence.
        let pairs = (0..count).step_by(if count == old.len() { count.div_ceil(8) } else { count });
        let likeness = |start: usize| {
            pairs
                .clone()
                .map(|at| {
                    (ring[(start + at) % count] - ours)
                        .normalize_or_zero()
                        .dot((old[at] - theirs).normalize_or_zero())
                })
                .sum::<f64>()
        };
        let start = (0..count).reduce(|a, b| if likeness(b) > likeness(a) + 1e-9 { b } else { a });
        ring.rotate_left(start.unwrap_or(0));
        ring
    };
    before.iter().map(partner).collect()
}

fn bridge(builder: &mut MeshBuilder, lower: &[u32], upper: &[u32], [low, high]: [f64; 2]) {
    let (point, is_matched) = (|name: u32| builder.positions[name as usize], lower.len() == upper.len());
    let [below, above] = [lower, upper]
        .map(|ring| shares(planar::around(ring).map(|[from, to]| point(from).distance(point(to)))));
    let (mut a, mut b) = (0, 0);
    while a < lower.len() || b < upper.len() {
        let middle = |shares: &[f64], at: usize| shares.get(at + 1).map_or(f64::MAX, |end| shares[at] + end);
        let lead = if is_matched { 0.0 } else { middle(&below, a) - middle(&above, b) };
        let (next_a, next_b) = (a + usize::from(lead <= 0.0), b + usize::from(lead >= 0.0));
        let corners = [
            lower[a % lower.len()],
            lower[next_a % lower.len()],
            upper[next_b % upper.len()],
            upper[b % upper.len()],
        ];
        builder.sharp_facet(
            corners,
            [(below[a], low), (below[next_a], low), (above[next_b], high), (above[b], high)].map(DVec2::from),
        );
        (a, b) = (next_a, next_b);
    }
}
