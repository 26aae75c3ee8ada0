//! Orientation, area and winding numbers, and rings traced from edges.

use super::edge::{Edge, around, renumber};
use crate::geometry::{Bounds, Bvh};
use glam::DVec2;
use std::ops::Range;

/// Twice the signed area of a triangle, with an exact sign.
#[inline]
pub fn orientation(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    // Nearly always the plain product is far enough from zero, and that is worth inlining.
    let left = (a.x - c.x) * (b.y - c.y);
    let right = (a.y - c.y) * (b.x - c.x);
    if (left - right).abs() > 2.0 * f64::EPSILON * (left.abs() + right.abs()) {
        return left - right;
    }
    let coord = |point: DVec2| robust::Coord { x: point.x, y: point.y };
    robust::orient2d(coord(a), coord(b), coord(c))
}

/// Equal for equal points, and for no others.
pub fn point_key(point: DVec2) -> [u64; 2] {
    point.to_array().map(crate::base::digest::float_key)
}

/// By how much a ring turns left at one of its points, in radians.
pub fn turn_at(ring: &[DVec2], index: usize) -> f64 {
    let [before, here, after] = [ring.len() - 1, 0, 1].map(|step| ring[(index + step) % ring.len()]);
    (here - before).angle_to(after - here)
}

/// Positive if the ring runs counter-clockwise.
pub fn ring_area(ring: &[DVec2]) -> f64 {
    around(ring).map(|[a, b]| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() / 2.0
}

/// The least and the greatest coordinates.
pub fn extent(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    let nothing = [DVec2::INFINITY, DVec2::NEG_INFINITY];
    points.into_iter().fold(nothing, |[min, max], point| [min.min(point), max.max(point)])
}

/// The corners of a rectangle, counter-clockwise from the least.
pub fn rectangle(min: DVec2, max: DVec2) -> [DVec2; 4] {
    [min, min.with_x(max.x), max, min.with_y(max.y)]
}

/// Spans along one line in order, with those joined that overlap or are less than `gap` apart.
pub fn joined_spans(spans: impl IntoIterator<Item = [f64; 2]>, gap: f64) -> Vec<[f64; 2]> {
    let mut spans = Vec::from_iter(spans);
    spans.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    spans.dedup_by(|later, earlier| {
        let joins = later[0] < earlier[1] + gap;
        if joins {
            earlier[1] = earlier[1].max(later[1]);
        }
        joins
    });
    spans
}

/// Its corners, counter-clockwise, by Andrew's monotone chain.
pub fn convex_hull(points: &[DVec2]) -> Vec<DVec2> {
    let mut sorted = points.to_vec();
    sorted.sort_unstable_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
    sorted.dedup();
    if sorted.len() < 3 {
        return sorted;
    }
    let mut hull = Vec::new();
    for _ in ["lower", "upper"] {
        let start = hull.len();
        for &point in &sorted {
            while matches!(hull[start..], [.., a, b] if orientation(a, b, point) <= 0.0) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        sorted.reverse();
    }
    hull
}

/// How often the edges wind around a point.
pub fn winding(edges: impl IntoIterator<Item = [DVec2; 2]>, point: DVec2) -> i32 {
    let crossing = |[a, b]: [DVec2; 2]| match (a.y <= point.y, b.y <= point.y) {
        (true, false) if orientation(a, b, point) > 0.0 => 1,
        (false, true) if orientation(a, b, point) < 0.0 => -1,
        _ => 0,
    };
    edges.into_iter().map(crossing).sum()
}

/// Follows edges into rings. Where rings touch, each stays with the piece of the inside that it bounds.
pub fn rings(edges: &[Edge], point: impl Fn(u32) -> DVec2) -> Vec<Vec<u32>> {
    let (names, edges) = renumber(edges.to_vec());
    // The edges that leave each point lie together in `targets`, and those that are still free come first.
    let mut leaving = vec![0..0u32; names.len()];
    edges.iter().for_each(|edge| leaving[edge[0] as usize].end += 1);
    // Starting where there is no choice means that coming back there closes the ring.
    let key = |(index, own): (usize, &Range<u32>)| (own.end, names[index], index as u32);
    let mut starts: Vec<(u32, u32, u32)> = leaving.iter().enumerate().map(key).collect();
    let mut taken = 0;
    for own in &mut leaving {
        (*own, taken) = (taken..taken, taken + own.end);
    }
    let mut targets = vec![0; edges.len()];
    for &[from, to] in &edges {
        targets[leaving[from as usize].end as usize] = to;
        leaving[from as usize].end += 1;
    }
    starts.sort_unstable_by_key(|&(choices, name, _)| u64::from(choices) << 32 | u64::from(name));
    let mut rings = Vec::new();
    for start in
        starts.into_iter().flat_map(|(choices, _, start)| std::iter::repeat_n(start, choices as usize))
    {
        let mut ring = Vec::new();
        let mut at = start as usize;
        while !leaving[at].is_empty() {
            let choices = &mut targets[leaving[at].start as usize..leaving[at].end as usize];
            let sharpest_left = match ring.last() {
                Some(&last) if choices.len() > 1 => {
                    let here = point(names[at]);
                    // `angle_to` cannot tell apart the two sides of a thin wedge.
                    let turn = |index: usize| {
                        let [before, after] =
                            [here - point(last), point(names[choices[index] as usize]) - here];
                        before.perp_dot(after).atan2(before.dot(after))
                    };
                    (0..choices.len()).max_by(|&a, &b| turn(a).total_cmp(&turn(b))).unwrap_or(0)
                }
                _ => 0,
            };
            ring.push(names[at]);
            choices[..=sharpest_left].rotate_right(1);
            leaving[at].start += 1;
            at = choices[0] as usize;
            if at == start as usize {
                break;
            }
        }
        if ring.len() > 2 {
            rings.push(ring);
        }
    }
    rings
}

/// For each outer ring, its number and then those of its holes.
pub fn nesting(rings: &[Vec<DVec2>]) -> Vec<Vec<usize>> {
    let areas: Vec<f64> = rings.iter().map(|ring| ring_area(ring)).collect();
    let (outers, holes): (Vec<usize>, Vec<usize>) = (0..rings.len()).partition(|&ring| areas[ring] > 0.0);
    let mut pieces: Vec<Vec<usize>> = outers.iter().map(|&outer| vec![outer]).collect();
    if holes.is_empty() {
        return pieces;
    }
    let tree = Bvh::new(outers.iter().map(|&outer| Bounds::of_flat(rings[outer].iter().copied())));
    for hole in holes {
        let probe = rings[hole][0].midpoint(rings[hole][1]);
        let mut near = tree.near(&Bounds::of_flat([probe]));
        near.sort_by(|&a, &b| areas[outers[a]].total_cmp(&areas[outers[b]]));
        // Some ring holds it, so the largest, which would cost the most, need not be asked.
        let Some((largest, others)) = near.split_last() else { continue };
        let innermost = others.iter().find(|&&piece| winding(around(&rings[outers[piece]]), probe) > 0);
        pieces[*innermost.unwrap_or(largest)].push(hole);
    }
    pieces
}
