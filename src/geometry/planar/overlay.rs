//! Laying figures over each other, to learn which of them cover each side of every edge.

use super::edge::{Edge, reversed, ring_edges, undirected};
use super::noding::{self, Splits};
use super::polygon::rings;
use super::sweep_line::{SweepEdge, SweepOrder};
use crate::base::limits::OverLimit;
use glam::{DVec2, DVec3};
use smallvec::SmallVec;

/// An edge of the figure numbered `layer`.
#[derive(Clone, Copy)]
pub struct LayerEdge {
    pub edge: Edge,
    pub layer: u32,
    /// The caller's name for the edge, which its parts keep.
    pub origin: u32,
}

/// How often each figure winds around a place.
#[derive(Clone, Default)]
pub struct Cover(SmallVec<[(u32, i32); 4]>);

impl Cover {
    pub fn winding(&self, layer: u32) -> i32 {
        self.0.iter().find(|entry| entry.0 == layer).map_or(0, |entry| entry.1)
    }

    /// The figures that are there, in rising order.
    pub fn layers(&self) -> impl Iterator<Item = u32> + '_ {
        self.0.iter().map(|entry| entry.0)
    }

    fn add(&mut self, layer: u32, turns: i32) {
        match self.0.binary_search_by_key(&layer, |entry| entry.0) {
            Ok(at) if self.0[at].1 == -turns => {
                self.0.remove(at);
            }
            Ok(at) => self.0[at].1 += turns,
            Err(at) => self.0.insert(at, (layer, turns)),
        }
    }
}

/// An edge between two places with different labels.
pub struct Border<L> {
    pub edge: Edge,
    pub left: L,
    pub right: L,
    /// The lowest `origin` among the edges along it.
    pub origin: u32,
}

/// Labels every place by its cover, and gives the borders. The edges must meet only at their ends.
pub fn borders<L: Copy + PartialEq>(
    layer_edges: &mut [LayerEdge],
    point: impl Fn(u32) -> DVec2,
    mut label: impl FnMut(&Cover) -> L,
) -> Vec<Border<L>> {
    layer_edges.sort_unstable_by_key(|layer_edge| (undirected(layer_edge.edge), layer_edge.origin));
    let bundles: Vec<&[LayerEdge]> =
        layer_edges.chunk_by(|a, b| undirected(a.edge) == undirected(b.edge)).collect();
    let edges: Vec<Edge> = bundles.iter().map(|bundle| bundle[0].edge).collect();
    let events = SweepOrder::new(&edges, point);
    let outside = (Cover::default(), label(&Cover::default()));
    let mut over = vec![outside.clone(); edges.len()];
    let mut crossing = Vec::<SweepEdge>::new();
    let mut borders = Vec::new();
    for rank in 0..events.points.len() as u32 {
        let first = crossing.partition_point(|swept| events.passes_below(swept, rank));
        let ending = crossing[first..].iter().take_while(|swept| swept.to == rank).count();
        let (mut cover, mut under) =
            crossing[..first].last().map_or(&outside, |swept| &over[swept.index as usize]).clone();
        for swept in events.leaving(rank) {
            let edge = [swept.from, swept.to].map(|end| events.names[end as usize]);
            let bundle = bundles[swept.index as usize];
            for layer_edge in bundle {
                cover.add(layer_edge.layer, if layer_edge.edge == edge { 1 } else { -1 });
            }
            let left = label(&cover);
            if left != under {
                borders.push(Border { edge, left, right: under, origin: bundle[0].origin });
            }
            over[swept.index as usize] = (cover.clone(), left);
            under = left;
        }
        crossing.splice(first..first + ending, events.leaving(rank).iter().copied());
    }
    borders
}

/// Figures in one plane, gathered to be combined.
#[derive(Default)]
pub struct Overlay {
    points: Vec<DVec3>,
    layer_edges: Vec<LayerEdge>,
}

/// What noding had to do.
pub struct NodingReport {
    /// A place where two edges crossed outright.
    pub crossing: Option<DVec2>,
    /// Some edge was split, or some points were one.
    pub touched: bool,
}

impl Overlay {
    /// Adds to a figure. Edges are numbered, as their `origin`, in the order in which they are added.
    pub fn add(
        &mut self,
        layer: u32,
        points: impl IntoIterator<Item = DVec2>,
        edges: impl IntoIterator<Item = Edge>,
    ) {
        let first = self.points.len() as u32;
        self.points.extend(points.into_iter().map(|point| point.extend(0.0)));
        for edge in edges {
            self.layer_edges.push(LayerEdge {
                edge: edge.map(|end| first + end),
                layer,
                origin: self.layer_edges.len() as u32,
            });
        }
    }

    pub fn add_ring(&mut self, layer: u32, ring: &[DVec2]) {
        self.add(layer, ring.iter().copied(), ring_edges(0, ring.len()));
    }

    pub fn point(&self, name: u32) -> DVec2 {
        self.points[name as usize].truncate()
    }

    pub fn edges(&self) -> &[LayerEdge] {
        &self.layer_edges
    }

    pub fn point_count(&self) -> usize {
        self.points.len()
    }

    /// Splits edges where they meet. A split may bend an edge by up to `FLUSH`, so it repeats until no more are needed.
    pub fn node(&mut self) -> Result<NodingReport, OverLimit> {
        let mut report = NodingReport { crossing: None, touched: false };
        for _ in 0..8 {
            let edges = noding::distinct(self.layer_edges.iter().map(|layer_edge| layer_edge.edge));
            let mut names = noding::points_of(edges.iter().copied());
            let first_crossing = self.points.len() as u32;
            self.points.extend(noding::crossings(&self.points, &edges, DVec3::Z)?);
            names.extend(first_crossing..self.points.len() as u32);
            let representative = noding::weld(&self.points, &names);
            let welded = |edge: Edge| edge.map(|end| representative[end as usize]);
            let count = names.len();
            names.retain(|&name| representative[name as usize] == name);
            let crossing = names.last().filter(|&&name| name >= first_crossing);
            report.crossing = report.crossing.or(crossing.map(|&name| self.point(name)));

            let splits = Splits::find(&self.points, &noding::distinct(edges.into_iter().map(welded)), &names);
            for layer_edge in std::mem::take(&mut self.layer_edges) {
                splits.parts(welded(layer_edge.edge), |edge| {
                    self.layer_edges.push(LayerEdge { edge, ..layer_edge })
                });
            }
            report.touched |= names.len() < count || !splits.is_empty();
            if splits.is_empty() {
                break;
            }
        }
        Ok(report)
    }

    /// The borders between labels. Call [`Self::node`] first.
    pub fn borders<L: Copy + PartialEq>(&mut self, label: impl FnMut(&Cover) -> L) -> Vec<Border<L>> {
        borders(&mut self.layer_edges, |name| self.points[name as usize].truncate(), label)
    }

    /// The rings around the places that are `inside`.
    pub fn outline(&mut self, inside: impl FnMut(&Cover) -> bool) -> Vec<Vec<DVec2>> {
        let directed = |border: &Border<bool>| if border.left { border.edge } else { reversed(border.edge) };
        let edges: Vec<Edge> = self.borders(inside).iter().map(directed).collect();
        let rings = rings(&edges, |name| self.point(name));
        rings.iter().map(|ring| ring.iter().map(|&name| self.point(name)).collect()).collect()
    }
}
