//! The order in which a sweep line meets points and edges.

use super::edge::{Edge, renumber};
use super::polygon::orientation;
use glam::DVec2;

/// The sweep line is tilted by an amount that no drawing uses, so rounding never reorders the points of a straight run.
const TILT: f64 = 0.000_731_058_578;

/// An edge from the point that the line meets first, both named by their rank in the sweep.
#[derive(Clone, Copy)]
pub struct SweepEdge {
    pub from: u32,
    pub to: u32,
    /// The edge itself runs this way, so its left is above it.
    pub forward: bool,
    /// Its place in the list of edges.
    pub index: u32,
}

pub struct SweepOrder {
    /// By rank.
    pub points: Vec<DVec2>,
    /// The caller's number for each rank.
    pub names: Vec<u32>,
    edges_by_start: Vec<SweepEdge>,
    first_edge: Vec<u32>,
}

/// The line meets points in rising order of this.
#[inline]
pub fn place_in_sweep(point: DVec2) -> f64 {
    point.x + TILT * point.y
}

impl SweepOrder {
    pub fn new(edges: &[Edge], point: impl Fn(u32) -> DVec2) -> Self {
        Self::of_chains(edges, &point, |swept| point(edges[swept.index as usize][usize::from(swept.forward)]))
    }

    /// Each edge stands for a chain that never turns back. `heading` gives the point to which one sets out.
    pub fn of_chains(
        edges: &[Edge],
        point: impl Fn(u32) -> DVec2,
        heading: impl Fn(&SweepEdge) -> DVec2,
    ) -> Self {
        let (names, local) = renumber(edges.to_vec());
        // The place along the sweep and then the index, as one number, which sorts far quicker than a pair.
        let mut order: Vec<i128> = (0u32..)
            .zip(&names)
            .map(|(index, &name)| {
                // The bits of a float, arranged to sort as it does.
                let bits = place_in_sweep(point(name)).to_bits() as i64;
                i128::from(bits ^ ((bits >> 63) as u64 >> 1) as i64) << 64 | i128::from(index)
            })
            .collect();
        order.sort_unstable();
        let mut rank = vec![0; names.len()];
        let indices = || order.iter().map(|&key| key as u32 as usize);
        for (place, index) in (0u32..).zip(indices()) {
            rank[index] = place;
        }
        let names: Vec<u32> = indices().map(|index| names[index]).collect();
        let points: Vec<DVec2> = names.iter().map(|&name| point(name)).collect();

        let mut first_edge = vec![0u32; names.len() + 1];
        for [a, b] in &local {
            first_edge[rank[*a as usize].min(rank[*b as usize]) as usize] += 1;
        }
        for index in 1..first_edge.len() {
            first_edge[index] += first_edge[index - 1];
        }
        let mut edges_by_start = vec![SweepEdge { from: 0, to: 0, forward: false, index: 0 }; edges.len()];
        for (index, edge) in (0u32..).zip(&local) {
            let [a, b] = edge.map(|end| rank[end as usize]);
            let slot = &mut first_edge[a.min(b) as usize];
            *slot -= 1;
            edges_by_start[*slot as usize] =
                SweepEdge { from: a.min(b), to: a.max(b), forward: a < b, index };
        }
        for fan in edges_by_start.chunk_by_mut(|a, b| a.from == b.from) {
            // Insertion sort: fans are tiny, and it cannot panic when edges overlap.
            for sorted in 1..fan.len() {
                for at in (0..sorted).rev() {
                    let [lower, upper] = [&fan[at], &fan[at + 1]].map(&heading);
                    if orientation(points[fan[at].from as usize], lower, upper) >= 0.0 {
                        break;
                    }
                    fan.swap(at, at + 1);
                }
            }
        }
        Self { points, names, edges_by_start, first_edge }
    }

    /// Those that [leave](Self::leaving) each point in turn.
    pub fn edges(&self) -> &[SweepEdge] {
        &self.edges_by_start
    }

    /// The edges that start at a point, from the lowest to the highest.
    pub fn leaving(&self, rank: u32) -> &[SweepEdge] {
        &self.edges_by_start
            [self.first_edge[rank as usize] as usize..self.first_edge[rank as usize + 1] as usize]
    }

    #[inline(always)]
    pub fn passes_below(&self, swept: &SweepEdge, rank: u32) -> bool {
        let at = |end: u32| self.points[end as usize];
        swept.to != rank && orientation(at(swept.from), at(swept.to), at(rank)) > 0.0
    }
}
