//! Finding where the edges of flat figures touch or cross, in one pass.
//!
//! Edges are gathered into monotone runs, as in JTS's monotone chains. The edges of one run cannot meet, so only those
//! of runs whose boxes touch are tried against each other.

use super::edge::{Edge, undirected};
use crate::base::limits::{self, OverLimit};
use crate::geometry::bvh::ZOrder;
use crate::geometry::{Bounds, Bvh, FLUSH};
use glam::DVec2;
use std::cell::LazyCell;
use std::ops::Range;

/// A longer run has a looser box, and a shorter one makes more boxes.
const LONGEST_RUN: usize = 8;
/// So few runs are quicker to try in pairs than to build a tree for.
const FEW_RUNS: usize = 48;

/// Edges are named by their place in the list that was searched.
#[derive(Default)]
pub struct Contacts {
    /// Points that are within `FLUSH` of another.
    pub near: Vec<u32>,
    /// An edge, and a point that is within `FLUSH` of it but not of its ends.
    pub touches: Vec<(u32, u32)>,
    pub crossings: Vec<Crossing>,
}

pub struct Crossing {
    /// The one with the lower-numbered ends is first.
    pub edges: [u32; 2],
    pub place: DVec2,
    /// The ends of the first, as one number.
    name: u64,
}

/// Edges that follow on from each other, and all lead into one quadrant.
pub struct Run {
    pub edges: Range<usize>,
    pub extent: Extent,
}

/// A box with room for the tolerance.
#[derive(Clone, Copy)]
pub struct Extent([DVec2; 2]);

impl Extent {
    #[inline]
    pub fn of([from, to]: [DVec2; 2]) -> Self {
        Self([from.min(to) - FLUSH, from.max(to) + FLUSH])
    }

    #[inline]
    fn touches(&self, other: &Self) -> bool {
        (self.0[0].cmple(other.0[1]) & other.0[0].cmple(self.0[1])).all()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.0[0].extend(0.0), max: self.0[1].extend(0.0) }
    }
}

pub fn runs(points: &[DVec2], edges: &[Edge]) -> Vec<Run> {
    let at = |name: u32| points[name as usize];
    // An edge of next to no length has no quadrant, and is a run by itself.
    let quadrant = |[from, to]: Edge| {
        let along = at(to) - at(from);
        (along.abs().max_element() > 2.0 * FLUSH).then(|| along.cmplt(DVec2::ZERO).bitmask())
    };
    let mut runs = Vec::with_capacity(edges.len() / 2);
    let mut start = 0;
    while start < edges.len() {
        let heading = quadrant(edges[start]);
        let goes_on = |next: usize| edges[next][0] == edges[next - 1][1] && quadrant(edges[next]) == heading;
        let last = if heading.is_some() { edges.len().min(start + LONGEST_RUN) } else { start + 1 };
        let end = (start + 1..last).find(|&next| !goes_on(next)).unwrap_or(last);
        runs.push(Run {
            edges: start..end,
            extent: Extent::of([at(edges[start][0]), at(edges[end - 1][1])]),
        });
        start = end;
    }
    runs
}

impl Contacts {
    pub fn among(points: &[DVec2], edges: &[Edge], runs: &[Run]) -> Result<Self, OverLimit> {
        let mut search = Search { points, edges, found: Self::default() };
        for run in runs.iter().filter(|run| run.edges.len() == 1) {
            let [from, to] = search.ends(run.edges.start);
            if from.distance_squared(to) < FLUSH * FLUSH {
                search.found.near.extend(edges[run.edges.start]);
            }
        }
        if runs.len() <= FEW_RUNS {
            for (index, one) in runs.iter().enumerate() {
                let others = runs[index + 1..].iter().filter(|other| one.extent.touches(&other.extent));
                others.for_each(|other| search.try_runs(one, other));
            }
        } else {
            Bvh::new(runs.iter().map(|run| run.extent.bounds())).try_pairs(|one, other| {
                search.try_runs(&runs[one], &runs[other]);
                search.tidy()
            })?;
        }
        search.sort_crossings();
        Ok(search.found)
    }
}

struct Search<'a> {
    points: &'a [DVec2],
    edges: &'a [Edge],
    found: Contacts,
}

impl Search<'_> {
    #[inline]
    fn ends(&self, edge: usize) -> [DVec2; 2] {
        let [from, to] = self.edges[edge];
        [self.points[from as usize], self.points[to as usize]]
    }

    /// Keeps what a heap of coincident figures gives within bounds.
    fn tidy(&mut self) -> Result<(), OverLimit> {
        let Contacts { near, touches, crossings } = &mut self.found;
        if near.len() > 8 * self.points.len() {
            near.sort_unstable();
            near.dedup();
        }
        limits::CROSSINGS.check(crossings.len().max(touches.len() / 8))
    }

    fn try_runs(&mut self, one: &Run, other: &Run) {
        // A run's edges that reach a box follow on from each other.
        let reaching = |run: &Run, extent: &Extent| {
            let reaches = |edge: &usize| Extent::of(self.ends(*edge)).touches(extent);
            let first = run.edges.clone().find(reaches).unwrap_or(run.edges.end);
            first..(first..run.edges.end).skip(1).find(|edge| !reaches(edge)).unwrap_or(run.edges.end)
        };
        let own = reaching(one, &other.extent);
        if own.is_empty() {
            return;
        }
        let theirs = reaching(other, &Extent::of([self.ends(own.start)[0], self.ends(own.end - 1)[1]]));
        for candidate in theirs {
            let extent = Extent::of(self.ends(candidate));
            for edge in own.clone() {
                if Extent::of(self.ends(edge)).touches(&extent) {
                    self.try_edges(edge, candidate);
                }
            }
        }
    }

    fn try_edges(&mut self, one: usize, other: usize) {
        let (Some(one_is_crossed), Some(other_is_crossed)) =
            (self.try_ends(one, other), self.try_ends(other, one))
        else {
            return;
        };
        if one_is_crossed && other_is_crossed {
            let is_in_order = undirected(self.edges[one]) < undirected(self.edges[other]);
            let edges = if is_in_order { [one, other] } else { [other, one] };
            let ends = |edge: usize| {
                let [low, high] = undirected(self.edges[edge]);
                [self.points[low as usize], self.points[high as usize]]
            };
            let [[from, to], [start, end]] = [ends(edges[0]), ends(edges[1])];
            let left = (end - start).perp().normalize();
            let [before, after] = [left.dot(from - start), left.dot(to - start)];
            let place = from + (to - from) * (before / (before - after));
            let [low, high] = undirected(self.edges[edges[0]]);
            let name = u64::from(low) << 32 | u64::from(high);
            self.found.crossings.push(Crossing { edges: [edges[0] as u32, edges[1] as u32], place, name });
        }
    }

    /// Notes the ends of `other` that touch an edge. If none does, tells whether they lie on opposite sides of it.
    #[inline]
    fn try_ends(&mut self, edge: usize, other: usize) -> Option<bool> {
        let names = self.edges[edge];
        let [from, to] = self.ends(edge);
        let along = to - from;
        let length_squared = along.length_squared();
        let mut is_clear = true;
        let mut product = 1.0;
        for tip in self.edges[other] {
            let offset = self.points[tip as usize] - from;
            let side = along.perp_dot(offset);
            if names.contains(&tip) {
                is_clear = false;
            } else if side * side <= FLUSH * FLUSH * length_squared {
                let gaps = [offset, offset - along].map(DVec2::length_squared);
                if let Some(end) = gaps.iter().position(|&gap| gap < FLUSH * FLUSH) {
                    self.found.near.extend([names[end], tip]);
                    is_clear = false;
                } else if offset.dot(along) > 0.0 && offset.dot(along) < length_squared {
                    self.found.touches.push((edge as u32, tip));
                    is_clear = false;
                }
            }
            product *= side;
        }
        is_clear.then_some(product < 0.0)
    }

    /// Their order decides where a ring of nothing but crossings starts, and so how a saved graph's sides are numbered.
    fn sort_crossings(&mut self) {
        let mut crossings = std::mem::take(&mut self.found.crossings);
        let name = |edge: u32| undirected(self.edges[edge as usize]);
        crossings.sort_unstable_by_key(|crossing| crossing.name);
        let middle = |edge: usize| self.ends(edge)[0].midpoint(self.ends(edge)[1]);
        let order = LazyCell::new(|| ZOrder::over(Bounds::of_flat((0..self.edges.len()).map(middle))));
        for on_one_edge in crossings.chunk_by_mut(|a, b| a.name == b.name) {
            on_one_edge.sort_by_key(|&Crossing { edges: [_, other], .. }| {
                (order.code(middle(other as usize).extend(0.0)), name(other))
            });
        }
        self.found.crossings = crossings;
    }
}
