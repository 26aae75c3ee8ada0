//! Making edges meet only at shared points, with anything closer than `FLUSH` taken to touch.
//!
//! Points are in space, so that the faces of a solid, each in its own plane, agree on the edges that they share.

use super::edge::{Edge, undirected};
use crate::base::limits::{self, OverLimit};
use crate::geometry::{Bounds, Bvh, FLUSH};
use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The distinct points of some edges, in rising order.
pub fn points_of(edges: impl IntoIterator<Item = Edge>) -> Vec<u32> {
    let mut names: Vec<u32> = edges.into_iter().flatten().collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The distinct undirected edges among some edges, less those of no length.
pub fn distinct(edges: impl IntoIterator<Item = Edge>) -> Vec<Edge> {
    let mut edges: Vec<Edge> = edges.into_iter().filter(|[from, to]| from != to).map(undirected).collect();
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// For each of so many points, its representative. Of the `candidates`, which must be in rising order, each
/// is merged into an earlier one within `reach`. Those that stay do not move, so nothing drifts.
pub fn weld_among(count: usize, candidates: &[u32], reach: f64, point: impl Fn(u32) -> DVec3) -> Vec<u32> {
    // No row of points in a drawing is square to this direction.
    const ACROSS: DVec3 = DVec3::new(0.539_344_66, 0.331_662_48, 0.774_020_27);
    let mut order: Vec<(f64, u32)> = candidates.iter().map(|&name| (point(name).dot(ACROSS), name)).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut representative: Vec<u32> = (0..count as u32).collect();
    let mut staying = Vec::new();
    for run in order.chunk_by_mut(|a, b| b.0 - a.0 < reach).filter(|run| run.len() > 1) {
        run.sort_unstable_by_key(|entry| entry.1);
        staying.clear();
        for &(_, name) in &*run {
            let is_near = |&&other: &&u32| point(other).distance_squared(point(name)) < reach * reach;
            match staying.iter().find(is_near) {
                Some(&other) => representative[name as usize] = other,
                None => staying.push(name),
            }
        }
    }
    representative
}

/// Where edges in one plane cross outright: not at a shared point, nor where one merely ends on another.
pub fn crossings(points: &[DVec3], edges: &[Edge], normal: DVec3) -> Result<Vec<DVec3>, OverLimit> {
    let ends = |edge: Edge| edge.map(|end| points[end as usize]);
    let tree = Bvh::new(edges.iter().map(|&edge| Bounds::of(ends(edge))));
    let sides = |[from, to]: [DVec3; 2], others: [DVec3; 2]| {
        let left = normal.cross(to - from).normalize_or_zero();
        let [a, b] = others.map(|other| left.dot(other - from));
        (a * b < 0.0).then_some([a, b])
    };
    let mut found = Vec::new();
    for (index, &edge) in edges.iter().enumerate() {
        let [from, to] = ends(edge);
        tree.along(from, to, 2.0 * FLUSH, |later| {
            if later > index && !edges[later].iter().any(|end| edge.contains(end)) {
                let other = ends(edges[later]);
                let touches = |[a, b]: [DVec3; 2], tips: [DVec3; 2]| {
                    tips.iter().any(|&tip| lies_on(a, b, tip).is_some())
                };
                if let (Some([a, b]), Some(_)) = (sides(other, [from, to]), sides([from, to], other))
                    && !touches(other, [from, to])
                    && !touches([from, to], other)
                {
                    found.push(from + (to - from) * (a / (a - b)));
                }
            }
        });
        limits::CROSSINGS.check(found.len())?;
    }
    Ok(found)
}

/// How far along a segment a point lies, if it is within `FLUSH` of it and between its ends.
pub fn lies_on(from: DVec3, to: DVec3, point: DVec3) -> Option<f64> {
    let along = to - from;
    let offset = point - from;
    let share = offset.dot(along) / along.length_squared();
    (share > 0.0 && share < 1.0 && offset.distance_squared(along * share) < FLUSH * FLUSH).then_some(share)
}

/// The points that lie on each edge.
pub struct Splits(FxHashMap<Edge, SmallVec<[u32; 4]>>);

impl Splits {
    /// `edges` are undirected and distinct.
    pub fn find(points: &[DVec3], edges: &[Edge], candidates: &[u32]) -> Self {
        let tree = Bvh::new(candidates.iter().map(|&name| Bounds::of([points[name as usize]])));
        let mut splits = FxHashMap::default();
        let mut on_edge: Vec<(f64, u32)> = Vec::new();
        for &edge in edges {
            let [from, to] = edge.map(|end| points[end as usize]);
            tree.along(from, to, FLUSH, |index| {
                let name = candidates[index];
                if !edge.contains(&name) {
                    on_edge.extend(lies_on(from, to, points[name as usize]).map(|share| (share, name)));
                }
            });
            if !on_edge.is_empty() {
                on_edge.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
                splits.insert(edge, on_edge.drain(..).map(|split| split.1).collect());
            }
        }
        Self(splits)
    }

    pub fn splits(&self, edge: Edge) -> bool {
        self.0.contains_key(&undirected(edge))
    }

    /// Visits the parts of an edge, each running the edge's way.
    pub fn parts(&self, edge: Edge, mut visit: impl FnMut(Edge)) {
        let [mut from, last] = undirected(edge);
        let on_edge = self.0.get(&[from, last]).map_or(&[][..], |on_edge| on_edge);
        for &to in on_edge.iter().chain([&last]) {
            if from != to {
                visit(if edge[0] < edge[1] { [from, to] } else { [to, from] });
            }
            from = to;
        }
    }
}
