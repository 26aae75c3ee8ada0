//! Filling a figure with small, well-shaped triangles.

use super::delaunay::Delaunay;
use super::edge::{Edge, undirected};
use super::edge_tree::EdgeTree;
use super::triangulate::triangulate;
use glam::{DVec2, dvec2};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The lattice's step, as a share of the longest edge. It is odd, so that points seldom lie on one circle.
const STEP: f64 = 0.9371;

/// Triangles with no edge longer than `longest`, which the figure's own must not be. New points are appended.
pub fn mesh_evenly(points: &mut Vec<DVec2>, edges: &[Edge], longest: f64) -> Vec<[u32; 3]> {
    let given = points.len();
    points.extend(lattice(points, edges, STEP * longest));
    let triangles = Delaunay::new(points, edges).and_then(|whole| whole.inside()).unwrap_or_else(|| {
        points.truncate(given);
        let mut triangles = Vec::new();
        triangulate(edges, |name| points[name as usize], &mut triangles);
        triangles
    });
    halve_long_edges(points, triangles, longest)
}

/// The points of a triangular lattice that are inside the figure, and half a step clear of its edges.
fn lattice(points: &[DVec2], edges: &[Edge], step: f64) -> Vec<DVec2> {
    let rise = step * 0.75_f64.sqrt();
    let mut rows = BTreeMap::<i64, Vec<f64>>::new();
    for [from, to] in edges.iter().map(|edge| edge.map(|end| points[end as usize])) {
        let [low, high] = [from.y.min(to.y), from.y.max(to.y)].map(|y| (y / rise).ceil() as i64);
        for row in low..high {
            rows.entry(row)
                .or_default()
                .push(from.lerp(to, (row as f64 * rise - from.y) / (to.y - from.y)).x);
        }
    }
    let mut inside = Vec::new();
    for (row, mut crossings) in rows {
        crossings.sort_unstable_by(f64::total_cmp);
        let shift = if row % 2 == 0 { 0.0 } else { 0.5 };
        for span in crossings.as_chunks::<2>().0 {
            let [first, end] = span.map(|x| (x / step - shift).ceil() as i64);
            inside
                .extend((first..end).map(|column| dvec2((column as f64 + shift) * step, row as f64 * rise)));
        }
    }
    if !inside.is_empty() {
        let outline = EdgeTree::new((points.to_vec(), edges.to_vec()));
        inside.retain(|&point| outline.distance(point, step) > 0.45 * step);
    }
    inside
}

/// Whether an edge is halved depends on it alone, so the triangles on both its sides agree.
fn halve_long_edges(points: &mut Vec<DVec2>, mut pending: Vec<[u32; 3]>, longest: f64) -> Vec<[u32; 3]> {
    let mut middles = FxHashMap::default();
    let mut triangles = Vec::with_capacity(pending.len());
    while let Some(mut corners) = pending.pop() {
        let [a, b, c] = corners.map(|corner| points[corner as usize]);
        let lengths = glam::dvec3(a.distance(b), b.distance(c), c.distance(a));
        if lengths.max_element() <= longest * (1.0 + 1e-9) {
            triangles.push(corners);
            continue;
        }
        corners.rotate_left(lengths.max_position());
        let [from, to, apex] = corners;
        let middle = *middles.entry(undirected([from, to])).or_insert_with(|| {
            points.push(points[from as usize].midpoint(points[to as usize]));
            points.len() as u32 - 1
        });
        pending.extend([[from, middle, apex], [middle, to, apex]]);
    }
    triangles
}
