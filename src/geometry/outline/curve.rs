//! A line in a plane, measured along its length.

use crate::geometry::triangle::to_side_squared;
use crate::geometry::{Bounds, Bvh, FLUSH};
use glam::DVec2;

/// Straight facets end to end. It has two points at least.
#[derive(Clone)]
pub struct Curve {
    pub points: Vec<DVec2>,
    /// Of each point from the first.
    pub distances: Vec<f64>,
}

impl Curve {
    pub fn through(points: impl IntoIterator<Item = DVec2>) -> Self {
        let points = Vec::from_iter(points);
        let mut distances = vec![0.0];
        for &[from, to] in points.array_windows() {
            distances.push(distances[distances.len() - 1] + from.distance(to));
        }
        Self { points, distances }
    }

    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    pub fn facet_at(&self, distance: f64) -> usize {
        self.distances[1..self.points.len() - 1].partition_point(|&end| end <= distance)
    }

    pub fn direction_of(&self, facet: usize) -> DVec2 {
        (self.points[facet + 1] - self.points[facet]).normalize_or_zero()
    }

    /// The facet at a distance, and the share of the way along that.
    fn share_at(&self, distance: f64) -> (usize, f64) {
        let facet = self.facet_at(distance);
        let [start, end] = [self.distances[facet], self.distances[facet + 1]];
        (facet, ((distance - start) / (end - start).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0))
    }

    pub fn point_at(&self, distance: f64) -> DVec2 {
        let (facet, share) = self.share_at(distance);
        self.points[facet].lerp(self.points[facet + 1], share)
    }

    /// The points strictly between two distances. Those within `margin` of either are left out.
    pub fn points_between(&self, [start, end]: [f64; 2], margin: f64) -> std::ops::Range<usize> {
        let first = self.distances.partition_point(|&distance| distance <= start + margin);
        first..self.distances.partition_point(|&distance| distance < end - margin).max(first)
    }

    /// The part of it between two distances.
    pub fn between(&self, span @ [start, end]: [f64; 2]) -> Self {
        let inner = self.points[self.points_between(span, FLUSH)].iter().copied();
        Self::through([self.point_at(start)].into_iter().chain(inner).chain([self.point_at(end)]))
    }

    pub fn mitred(&self, facet: usize) -> Mitred {
        let way = self.direction_of(facet);
        let neighbours = [facet.saturating_sub(1), (facet + 1).min(self.points.len() - 2)];
        // At a corner of more than a right angle it ends square.
        let mitre =
            |other: DVec2| if way.dot(other) > 0.0 { (way + other) / way.dot(way + other) } else { way };
        Mitred {
            ends: [self.points[facet], self.points[facet + 1]],
            way,
            mitres: neighbours.map(|other| mitre(self.direction_of(other))),
        }
    }

    /// How far along it a point beside it lies. Every facet has a say, the nearer the more, so this never jumps inside a bend.
    pub fn blended_distance(&self, point: DVec2) -> f64 {
        let weighted = |(facet, [start, end]): (usize, &[f64; 2])| {
            let mitred = self.mitred(facet);
            let along = start + (point - mitred.ends[0]).dot(mitred.way);
            DVec2::new(along, 1.0) * (end - start) / (mitred.distance_squared(point) + 1.0).powi(3)
        };
        let sum: DVec2 = self.distances.array_windows().enumerate().map(weighted).sum();
        sum.x / sum.y
    }

    /// For each place where it crosses another, the distances along both.
    pub fn crossings(&self, other: &Self) -> impl Iterator<Item = [f64; 2]> {
        let pairs = (1..self.points.len())
            .flat_map(|own| (1..other.points.len()).map(move |theirs| [own - 1, theirs - 1]));
        pairs.filter_map(|[own, theirs]| {
            let [way, their_way] = [self.direction_of(own), other.direction_of(theirs)];
            let gap = (other.points[theirs] - self.points[own]) / way.perp_dot(their_way);
            let found =
                [self.distances[own] + gap.perp_dot(their_way), other.distances[theirs] + gap.perp_dot(way)];
            let is_on = |curve: &Self, facet: usize, along: f64| {
                (curve.distances[facet]..=curve.distances[facet + 1]).contains(&along)
            };
            (is_on(self, own, found[0]) && is_on(other, theirs, found[1])).then_some(found)
        })
    }

    /// Of values that are given for its points, the one at a distance.
    pub fn value_at(&self, values: &[f64], distance: f64) -> f64 {
        let (facet, share) = self.share_at(distance);
        values[facet] + (values[facet + 1] - values[facet]) * share
    }
}

/// A facet that ends on the lines which halve its corners. So a distance along the curve runs on smoothly beside it too.
#[derive(Clone, Copy)]
pub struct Mitred {
    pub ends: [DVec2; 2],
    way: DVec2,
    /// Square to those lines, and of such a length that they measure along the facet.
    pub mitres: [DVec2; 2],
}

impl Mitred {
    #[inline]
    pub fn distance_squared(&self, point: DVec2) -> f64 {
        let [from_start, from_end] = [point - self.ends[0], point - self.ends[1]];
        let beyond = (-self.way.dot(from_start)).max(self.way.dot(from_end)).max(0.0);
        beyond * beyond + self.way.perp_dot(from_start).powi(2)
    }

    /// A point's share of the way along it, and its distance to the left.
    #[inline]
    pub fn locate(&self, point: DVec2) -> [f64; 2] {
        let past_start = (point - self.ends[0]).dot(self.mitres[0]);
        let before_end = (self.ends[1] - point).dot(self.mitres[1]);
        // Inside a tight bend the two lines cross.
        [past_start / (past_start + before_end).max(FLUSH), self.way.perp_dot(point - self.ends[0])]
    }
}

/// Measures points across a curve and along it.
pub struct Ruler<'a> {
    curve: &'a Curve,
    tree: Bvh,
}

impl<'a> Ruler<'a> {
    pub fn along(curve: &'a Curve) -> Self {
        Self { curve, tree: Bvh::new(curve.points.array_windows::<2>().map(|&ends| Bounds::of_flat(ends))) }
    }

    /// How far to the left of the curve a point lies, and how far along it.
    pub fn locate(&self, point: DVec2) -> DVec2 {
        let Curve { points, distances } = self.curve;
        let mut nearest = (f64::INFINITY, 0);
        self.tree.nearest(point.extend(0.0), f64::INFINITY, |facet| {
            let gap = to_side_squared(point, [points[facet], points[facet + 1]]);
            if (gap, facet) < nearest {
                nearest = (gap, facet);
            }
            gap
        });
        let facet = nearest.1;
        let [share, across] = self.curve.mitred(facet).locate(point);
        DVec2::new(
            across,
            distances[facet] + share.clamp(-1.0, 2.0) * (distances[facet + 1] - distances[facet]),
        )
    }
}
