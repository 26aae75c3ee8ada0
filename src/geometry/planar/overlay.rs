//! Laying figures over each other, to learn which of them cover each side of every edge.

use super::contacts::{self, Contacts, Extent, Run};
use super::cover::borders;
use super::edge::{Edge, ring_edges};
use super::noding;
use super::polygon::rings;
use crate::base::limits::OverLimit;
use crate::geometry::{Bvh, FLUSH};
use glam::DVec2;

pub use super::cover::{Border, Cover, LayerEdge};

/// An edge that is bent by less cannot have come to touch anything new.
const UNBENT: f64 = FLUSH / 1000.0;
/// The sine of the least angle at which two edges cross cleanly.
const STEEP: f64 = 0.01;
/// Whatever else passes within `FLUSH` of a clean crossing meets one of its edges within this distance.
const CROWDED: f64 = 4.0 * FLUSH / STEEP;

/// Figures in one plane, gathered to be combined.
#[derive(Default)]
pub struct Overlay {
    points: Vec<DVec2>,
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
    /// For so many edges, and for some points where they cross.
    pub fn with_room(edges: usize) -> Self {
        Self { points: Vec::with_capacity(edges + edges / 2), layer_edges: Vec::with_capacity(edges) }
    }

    /// Adds to a figure. Edges are numbered, as their `origin`, in the order in which they are added.
    pub fn add(
        &mut self,
        layer: u32,
        points: impl IntoIterator<Item = DVec2>,
        edges: impl IntoIterator<Item = Edge>,
    ) {
        let first = self.points.len() as u32;
        self.points.extend(points);
        let numbered = edges.into_iter().zip(self.layer_edges.len() as u32..);
        self.layer_edges.extend(numbered.map(|([from, to], origin)| LayerEdge {
            edge: [first + from, first + to],
            layer,
            origin,
        }));
    }

    pub fn add_ring(&mut self, layer: u32, ring: &[DVec2]) {
        self.add(layer, ring.iter().copied(), ring_edges(0, ring.len()));
    }

    #[inline]
    pub fn point(&self, name: u32) -> DVec2 {
        self.points[name as usize]
    }

    pub fn edges(&self) -> &[LayerEdge] {
        &self.layer_edges
    }

    pub fn point_count(&self) -> usize {
        self.points.len()
    }

    /// Splits edges where they meet. A split may bend an edge by up to `FLUSH`, so it looks again round those that have.
    pub fn node(&mut self) -> Result<NodingReport, OverLimit> {
        let mut report = NodingReport { crossing: None, touched: false };
        self.layer_edges.retain(|own| own.edge[0] != own.edge[1]);
        let mut doubtful: Option<Bvh> = None;
        for round in 0..8_u32 {
            let edges: Vec<Edge> = self.layer_edges.iter().map(|own| own.edge).collect();
            let mut runs = contacts::runs(&self.points, &edges);
            if let Some(places) = &doubtful {
                runs.retain(|Run { extent, .. }| places.any(|place| place.touches(&extent.bounds())));
            }
            let contacts = Contacts::among(&self.points, &edges, &runs)?;
            if contacts.near.is_empty() && contacts.touches.is_empty() && contacts.crossings.is_empty() {
                break;
            }
            report.touched = true;
            // Points that are barely apart can split each other's edges for ever, so in the end they are welded.
            let bent = self.split(contacts, FLUSH * f64::from(1 << round.saturating_sub(2)), &mut report);
            if bent.is_empty() {
                break;
            }
            doubtful = Some(Bvh::new(bent.iter().map(Extent::bounds)));
        }
        Ok(report)
    }

    fn ends(&self, edge: u32) -> [DVec2; 2] {
        let [from, to] = self.layer_edges[edge as usize].edge;
        [self.point(from), self.point(to)]
    }

    /// Welds the points that are within `reach` of each other, and splits. Gives the places where that may have made new contacts.
    fn split(
        &mut self,
        Contacts { mut near, touches, crossings }: Contacts,
        reach: f64,
        report: &mut NodingReport,
    ) -> Vec<Extent> {
        let first_crossing = self.points.len() as u32;
        self.points.extend(crossings.iter().map(|crossing| crossing.place));
        let mut is_doubtful = vec![false; self.layer_edges.len()];
        let mut on_edges = touches;
        let way = |edge: u32| self.ends(edge)[1] - self.ends(edge)[0];
        for (name, crossing) in (first_crossing..).zip(&crossings) {
            let [one, other] = [way(crossing.edges[0]), way(crossing.edges[1])];
            let is_shallow =
                one.perp_dot(other).powi(2) < STEEP * STEEP * one.length_squared() * other.length_squared();
            for edge in crossing.edges {
                is_doubtful[edge as usize] |= is_shallow;
                on_edges.push((edge, name));
            }
        }
        on_edges.sort_unstable_by_key(|&(edge, point)| u64::from(edge) << 32 | u64::from(point));
        on_edges.dedup();
        let mut stops: Vec<Stop> = on_edges.into_iter().map(|(edge, point)| self.stop(edge, point)).collect();
        for own in stops.chunk_by_mut(|a, b| a.edge == b.edge) {
            own.sort_by(|a, b| a.along.total_cmp(&b.along));
            let edge = own[0].edge as usize;
            let [from, to] = self.layer_edges[edge].edge;
            let mut last = from;
            for next in own.iter().map(|stop| stop.point).chain([to]) {
                let gap = self.point(last).distance_squared(self.point(next));
                if gap < CROWDED * CROWDED && (last.max(next) >= first_crossing || reach > FLUSH) {
                    near.extend([last, next]);
                    is_doubtful[edge] |= gap > UNBENT * UNBENT;
                }
                last = next;
            }
            is_doubtful[edge] |= own.iter().any(|stop| stop.bends);
        }

        near.sort_unstable();
        near.dedup();
        let welded = noding::weld_among(self.points.len(), &near, reach, |name| self.point(name).extend(0.0));
        let mut staying =
            (first_crossing..self.points.len() as u32).filter(|&name| welded[name as usize] == name);
        report.crossing = report.crossing.or(staying.next_back().map(|name| self.point(name)));

        let has_moved = |name: u32| {
            let other = welded[name as usize];
            other != name && self.point(other).distance_squared(self.point(name)) > UNBENT * UNBENT
        };
        let mut parts = Vec::with_capacity(self.layer_edges.len() + stops.len());
        let mut places = Vec::new();
        let mut rest = &stops[..];
        for (index, own) in (0u32..).zip(&self.layer_edges) {
            let count = rest.iter().take_while(|stop| stop.edge == index).count();
            let mut last = own.edge[0];
            for next in rest[..count].iter().map(|stop| stop.point).chain([own.edge[1]]) {
                let edge @ [from, to] = [welded[last as usize], welded[next as usize]];
                if from != to {
                    parts.push(LayerEdge { edge, ..*own });
                    if is_doubtful[index as usize] || has_moved(last) || has_moved(next) {
                        places.push(Extent::of([self.point(from), self.point(to)]));
                    }
                }
                last = next;
            }
            rest = &rest[count..];
        }
        self.layer_edges = parts;
        places
    }

    fn stop(&self, edge: u32, point: u32) -> Stop {
        let [from, to] = self.ends(edge);
        let [way, offset] = [to - from, self.point(point) - from];
        let bends = way.perp_dot(offset).powi(2) > UNBENT * UNBENT * way.length_squared();
        Stop { edge, point, along: way.dot(offset), bends }
    }

    /// The borders between labels. Call [`Self::node`] first.
    pub fn borders<L: Copy + PartialEq>(&self, label: impl FnMut(&Cover) -> L) -> Vec<Border<L>> {
        borders(&self.layer_edges, |name| self.point(name), label)
    }

    /// The rings around the places that are `inside`.
    pub fn outline(&self, inside: impl FnMut(&Cover) -> bool) -> Vec<Vec<DVec2>> {
        let edges: Vec<Edge> = self.borders(inside).iter().map(Border::directed).collect();
        let rings = rings(&edges, |name| self.point(name));
        rings.iter().map(|ring| ring.iter().map(|&name| self.point(name)).collect()).collect()
    }
}

/// A point at which an edge is split.
struct Stop {
    edge: u32,
    point: u32,
    /// It rises along the edge.
    along: f64,
    bends: bool,
}
