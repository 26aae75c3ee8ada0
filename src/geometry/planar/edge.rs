//! Directed edges between numbered points.

use std::collections::BTreeSet;

pub type Edge = [u32; 2];

/// Each element with the next, and the last with the first.
pub fn around<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + Clone + '_ {
    (0..ring.len()).map(|index| [ring[index], ring[if index + 1 == ring.len() { 0 } else { index + 1 }]])
}

/// The edges of a ring of `count` points that are numbered from `first`.
pub fn ring_edges(first: usize, count: usize) -> impl Iterator<Item = Edge> {
    (0..count).map(move |index| {
        [(first + index) as u32, (first + if index + 1 == count { 0 } else { index + 1 }) as u32]
    })
}

pub fn reversed([from, to]: Edge) -> Edge {
    [to, from]
}

/// The same name for an edge and its opposite.
pub fn undirected([from, to]: Edge) -> Edge {
    [from.min(to), from.max(to)]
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

/// Joins edges end to end, and gives the points of each chain. One that closes ends with its first point again.
pub fn chains(edges: &[Edge]) -> Vec<Vec<u32>> {
    let mut left: BTreeSet<Edge> = edges.iter().copied().collect();
    let ends: BTreeSet<u32> = edges.iter().map(|edge| edge[1]).collect();
    let open_starts = edges.iter().filter(|edge| !ends.contains(&edge[0]));
    let mut chains = Vec::new();
    for &[start, _] in open_starts.chain(edges) {
        let mut chain = vec![start];
        let mut at = start;
        while let Some(&edge) = left.range([at, 0]..=[at, u32::MAX]).next() {
            left.remove(&edge);
            at = edge[1];
            chain.push(at);
        }
        chains.extend((chain.len() > 1).then_some(chain));
    }
    chains
}

/// The points that the edges use, and the edges in terms of places in that list.
pub fn renumber(mut edges: Vec<Edge>) -> (Vec<u32>, Vec<Edge>) {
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
    for end in edges.as_flattened_mut() {
        let place = &mut places[(*end - low) as usize];
        if *place == u32::MAX {
            *place = names.len() as u32;
            names.push(*end);
        }
        *end = *place;
    }
    (names, edges)
}
