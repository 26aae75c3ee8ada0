//! Polylines in space.

use super::{FLUSH, GeometryError, Result};
use crate::base::limits;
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
        super::planar::around(&self.points).take(self.points.len() - usize::from(!self.closed))
    }

    pub fn length(&self) -> f64 {
        self.segments().map(|[from, to]| from.distance(to)).sum()
    }
}
