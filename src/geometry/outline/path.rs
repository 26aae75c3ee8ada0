//! Polylines in space.

use crate::base::limits;
use crate::geometry::{FLUSH, GeometryError, Result, planar};
use glam::DVec3;

/// At least two points, none on top of its neighbour.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub points: Vec<DVec3>,
    pub closed: bool,
}

impl Path {
    /// Repeated points are dropped. A path that ends where it began is closed.
    pub fn new(mut points: Vec<DVec3>, mut closed: bool) -> Result<Self> {
        limits::POINTS.check(points.len())?;
        points.dedup_by(|a, b| a.distance(*b) < FLUSH);
        if points.len() > 2 && points[0].distance(points[points.len() - 1]) < FLUSH {
            // There and back is no ring.
            closed = points.len() > 3;
            points.truncate(points.len() - usize::from(closed));
        }
        if points.len() < 2 {
            return Err(GeometryError::NoLength);
        }
        Ok(Self { closed: closed && points.len() > 2, points })
    }

    pub fn segments(&self) -> impl Iterator<Item = [DVec3; 2]> + '_ {
        planar::around(&self.points).take(self.points.len() - usize::from(!self.closed))
    }

    /// Its points, and the first again if it is closed.
    pub fn course(&self) -> impl Iterator<Item = DVec3> + '_ {
        self.points.iter().chain(self.closed.then(|| &self.points[0])).copied()
    }

    /// Its points, with more along each segment that is longer than `longest`.
    pub fn divided(&self, longest: f64) -> Vec<DVec3> {
        let steps = self.segments().flat_map(|[from, to]| {
            let count = ((from.distance(to) - FLUSH) / longest).ceil().max(1.0);
            (0..count as usize).map(move |step| from.lerp(to, step as f64 / count))
        });
        steps.chain((!self.closed).then(|| self.points[self.points.len() - 1])).collect()
    }

    pub fn length(&self) -> f64 {
        self.segments().map(|[from, to]| from.distance(to)).sum()
    }
}

/// Running totals of some lengths, from 0 to 1.
pub fn cumulative_shares(lengths: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut totals = vec![0.0];
    for length in lengths {
        totals.push(totals[totals.len() - 1] + length);
    }
    let whole = totals[totals.len() - 1].max(f64::MIN_POSITIVE);
    totals.into_iter().map(|total| total / whole).collect()
}
