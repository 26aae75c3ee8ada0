//! The lines where one body meets another, or passes through itself.

use super::scene::{Scene, Segment, Triangle};
use crate::geometry::{Bounds, Bvh, Closure, FLUSH, planar};
use glam::DVec3;
use rayon::prelude::*;
use smallvec::SmallVec;

/// The sine of the angle within which faces are parallel.
pub(super) const PARALLEL: f64 = 1e-4;

pub(super) fn crossings<'a>(scene: &'a Scene) -> impl ParallelIterator<Item = Segment> + 'a {
    let Scene { bodies, reaches, triangles, tree, .. } = scene;
    let around = Bvh::new(reaches.iter().flatten().map(|reach| reach.grown(FLUSH)));
    let crosses_itself = |body: usize| bodies[body].mesh.closure == Closure::SelfIntersecting;
    let may_meet = |(body, reach): (usize, &Option<Bounds>)| {
        let mut touched = 0;
        reach.iter().for_each(|reach| around.touching(&reach.grown(FLUSH), |_| touched += 1));
        touched > 1 || crosses_itself(body)
    };
    let may_meet: Vec<bool> = reaches.par_iter().enumerate().map(may_meet).collect();

    triangles.par_iter().enumerate().flat_map_iter(move |(index, triangle)| {
        let mut found = SmallVec::<[Segment; 2]>::new();
        let Some(body) = triangle.body.map(|body| body as usize).filter(|&body| may_meet[body]) else {
            return found;
        };
        tree.touching(&triangle.bounds().grown(FLUSH), |earlier| {
            let other = &triangles[earlier];
            let is_apart =
                || other.body != triangle.body || (crosses_itself(body) && !are_adjacent(triangle, other));
            if earlier < index && is_apart() {
                let ends = common_segment(triangle, other);
                found.extend(ends.map(|ends| Segment { ends, owner: bodies[body].owner, is_path: false }));
            }
        });
        found
    })
}

fn are_adjacent(a: &Triangle, b: &Triangle) -> bool {
    a.corners.iter().filter(|corner| b.corners.contains(corner)).count() > 1
}

fn common_segment(a: &Triangle, b: &Triangle) -> Option<[DVec3; 2]> {
    let along = Some(a.normal().cross(b.normal())).filter(|along| along.length() > PARALLEL)?.normalize();
    let [from, to] = in_plane(a, b, along)?;
    let [start, end] = [from, to].map(|point| point.dot(along));
    let [least, most] = in_plane(b, a, along)?.map(|point| point.dot(along));
    let kept = [start.max(least), end.min(most)];
    (kept[1] - kept[0] > FLUSH).then(|| kept.map(|place| from.lerp(to, (place - start) / (end - start))))
}

/// The ends of the stretch that a triangle has in another's plane, in order `along` it.
fn in_plane(triangle: &Triangle, other: &Triangle, along: DVec3) -> Option<[DVec3; 2]> {
    let normal = other.normal();
    let height =
        |point: DVec3| Some((point - other.corners[0]).dot(normal)).filter(|height| height.abs() >= FLUSH);
    let mut points =
        planar::around(&triangle.corners).filter_map(|[from, to]| match [from, to].map(height) {
            [None, _] => Some(from),
            [Some(start), Some(end)] if start * end < 0.0 => Some(from.lerp(to, start / (start - end))),
            _ => None,
        });
    let [from, to] = [points.next()?, points.next()?];
    Some(if from.dot(along) < to.dot(along) { [from, to] } else { [to, from] })
}
