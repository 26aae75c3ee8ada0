//! The order in which a sweep line meets points and edges.

use super::edge::Edge;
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

impl SweepOrder {
    pub fn new(edges: &[Edge], point: impl Fn(u32) -> DVec2) -> Self {
        let (names, local) = renumber(edges);
        // The place along the sweep and then the index, as one number, which sorts far quicker than a pair.
        let mut order: Vec<i128> = (0u32..)
            .zip(&names)
            .map(|(index, &name)| {
                let at = point(name);
                // The bits of a float, arranged to sort as it does.
                let bits = (at.x + TILT * at.y).to_bits() as i64;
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
                    let [from, lower, upper] =
                        [fan[at].from, fan[at].to, fan[at + 1].to].map(|end| points[end as usize]);
                    if orientation(from, lower, upper) >= 0.0 {
                        break;
                    }
                    fan.swap(at, at + 1);
                }
            }
        }
        Self { points, names, edges_by_start, first_edge }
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

/// The points that the edges use, and the edges in terms of places in that list.
fn renumber(edges: &[Edge]) -> (Vec<u32>, Vec<Edge>) {
    let ends = edges.as_flattened();
    let (low, high) = ends.iter().fold((u32::MAX, 0), |(low, high), &end| (low.min(end), high.max(end)));
    let span = high.saturating_sub(low) as usize + 1;
    let mut names = Vec::with_capacity(edges.len());
    if span > 64 * edges.len() {
        names.extend_from_slice(ends);
        names.sort_unstable();
        names.dedup();
        let local = edges
            .iter()
            .map(|edge| edge.map(|end| names.partition_point(|&name| name < end) as u32))
            .collect();
        return (names, local);
    }
    let mut places = vec![u32::MAX; span];
    let mut local = edges.to_vec();
    for end in local.as_flattened_mut() {
        let place = &mut places[(*end - low) as usize];
        if *place == u32::MAX {
            *place = names.len() as u32;
            names.push(*end);
        }
        *end = *place;
    }
    (names, local)
}
