//! Flat figures as sets of directed edges between numbered points, with the inside on the left.
//!
//! Edges need no order and no nesting, and opposite edges cancel. That one form carries regions, the faces
//! of a boolean and sections.

mod events;
pub mod noding;
pub mod overlay;
mod triangulate;

pub use triangulate::triangulate;

use glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub type Edge = [u32; 2];

/// Twice the signed area of a triangle, with an exact sign.
#[inline]
pub fn orientation(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    // Nearly always the plain product is far enough from zero, and that is worth inlining.
    let (left, right) = ((a.x - c.x) * (b.y - c.y), (a.y - c.y) * (b.x - c.x));
    if (left - right).abs() > 2.0 * f64::EPSILON * (left.abs() + right.abs()) {
        return left - right;
    }
    let coord = |point: DVec2| robust::Coord { x: point.x, y: point.y };
    robust::orient2d(coord(a), coord(b), coord(c))
}

/// Each element with the next, and the last with the first.
pub fn around<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + Clone + '_ {
    (0..ring.len()).map(|index| [ring[index], ring[if index + 1 == ring.len() { 0 } else { index + 1 }]])
}

/// The edges of a ring of `count` points that are numbered from `first`.
pub fn ring_edges(first: usize, count: usize) -> impl Iterator<Item = Edge> {
    (0..count).map(move |index| [(first + index) as u32, (first + (index + 1) % count) as u32])
}

pub fn reversed([from, to]: Edge) -> Edge {
    [to, from]
}

/// The same name for an edge and its opposite.
pub fn undirected([from, to]: Edge) -> Edge {
    [from.min(to), from.max(to)]
}

/// Positive if the ring runs counter-clockwise.
pub fn ring_area(ring: &[DVec2]) -> f64 {
    around(ring).map(|[a, b]| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() / 2.0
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

/// Removes opposite pairs and edges of no length. What is left is in a canonical order.
pub fn cancel(edges: &mut Vec<Edge>) {
    edges.sort_unstable_by_key(|&[from, to]| u64::from(from.min(to)) << 32 | u64::from(from.max(to)));
    let mut kept = 0;
    for index in 0..edges.len() {
        let edge = edges[index];
        if kept > 0 && edges[kept - 1] == reversed(edge) {
            kept -= 1;
        } else if edge[0] != edge[1] {
            edges[kept] = edge;
            kept += 1;
        }
    }
    edges.truncate(kept);
}

/// Follows edges into rings. Where rings touch, each stays with the piece of the inside that it bounds.
pub fn rings(edges: &[Edge], point: impl Fn(u32) -> DVec2) -> Vec<Vec<u32>> {
    let mut leaving: FxHashMap<u32, SmallVec<[u32; 2]>> = FxHashMap::default();
    for &[from, to] in edges {
        leaving.entry(from).or_default().push(to);
    }
    let mut starts: Vec<u32> = edges.iter().map(|edge| edge[0]).collect();
    // Starting where there is no choice means that coming back there closes the ring.
    starts.sort_unstable_by_key(|start| (leaving[start].len(), *start));
    let mut rings = Vec::new();
    for start in starts {
        let (mut ring, mut at) = (Vec::new(), start);
        while let Some(choices) = leaving.get_mut(&at).filter(|choices| !choices.is_empty()) {
            let sharpest_left = match ring.last() {
                Some(&last) if choices.len() > 1 => {
                    let turn =
                        |index: usize| (point(at) - point(last)).angle_to(point(choices[index]) - point(at));
                    (0..choices.len()).max_by(|&a, &b| turn(a).total_cmp(&turn(b))).unwrap_or(0)
                }
                _ => 0,
            };
            ring.push(at);
            at = choices.remove(sharpest_left);
            if at == start {
                break;
            }
        }
        if ring.len() > 2 {
            rings.push(ring);
        }
    }
    rings
}
