//! The cross-section that a sweep carries.

use crate::geometry::boolean::{Operation, combine_figures};
use crate::geometry::outline::cumulative_shares;
use crate::geometry::planar::{self, Edge};
use crate::geometry::triangle::{share_along, to_segment_squared};
use crate::geometry::{Plane, Region, Result};
use glam::DVec2;

/// The outline of a region, or an open line that sweeps a sheet.
pub struct Profile {
    pub(super) points: Vec<DVec2>,
    pub(super) edges: Vec<Edge>,
    /// For each edge, the u of the UVs at its two ends.
    pub(super) around: Vec<[f64; 2]>,
    pub(super) closed: bool,
}

impl Profile {
    pub fn of_region(region: &Region) -> Self {
        let (points, edges) = region.figure();
        Self::new(points, edges, true)
    }

    pub fn of_line(points: Vec<DVec2>) -> Self {
        let edges = (1..points.len() as u32).map(|end| [end - 1, end]).collect();
        Self::new(points, edges, false)
    }

    fn new(points: Vec<DVec2>, edges: Vec<Edge>, closed: bool) -> Self {
        let lengths = edges.iter().map(|&[from, to]| points[from as usize].distance(points[to as usize]));
        let around = cumulative_shares(lengths).windows(2).map(|ends| [ends[0], ends[1]]).collect();
        Self { points, edges, around, closed }
    }

    pub(super) fn area(&self) -> f64 {
        let about_first = |point: u32| self.points[point as usize] - self.points[0];
        self.edges.iter().map(|&[from, to]| about_first(from).perp_dot(about_first(to))).sum::<f64>().abs()
            / 2.0
    }

    /// The part of a closed profile where a linear function is positive, with the same UVs. The function must change
    /// sign within the profile.
    pub(super) fn where_positive(&self, linear: impl Fn(DVec2) -> f64) -> Result<Option<Self>> {
        let [min, max] = planar::extent(self.points.iter().copied());
        let gradient = DVec2::new(linear(min + DVec2::X), linear(min + DVec2::Y)) - linear(min);
        let origin = min - gradient * linear(min) / gradient.length_squared();
        let inward = gradient.normalize() * 2.0 * min.distance(max);
        let along = -inward.perp();
        let half_plane =
            vec![origin - along, origin + along, origin + along + inward, origin - along + inward];
        let figures =
            [(self.points.clone(), self.edges.clone()), (half_plane, planar::ring_edges(0, 4).collect())];
        let Some(region) = combine_figures(Plane::Wall, figures, Operation::Intersect)? else {
            return Ok(None);
        };
        let around = region.sides().map(|side| self.around_at(side)).collect();
        Ok(Some(Self { around, ..Self::of_region(&region) }))
    }

    /// The u at the ends of a side that lies along the outline.
    fn around_at(&self, side: [DVec2; 2]) -> [f64; 2] {
        side.map(|end| {
            // A point just inside the side tells which of two edges is meant at a corner.
            let probe = end.lerp(side[0].midpoint(side[1]), 1e-3).extend(0.0);
            let ends = |edge: usize| self.edges[edge].map(|end| self.points[end as usize].extend(0.0));
            let gap = |edge: &usize| to_segment_squared(probe, ends(*edge));
            let edge = (0..self.edges.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
            let ([from, to], [first, last]) = (ends(edge), self.around[edge]);
            first + (last - first) * share_along(end.extend(0.0) - from, to - from)
        })
    }
}
