//! Signed distances to solids and to paths.

use super::kind::Kind;
use crate::base::interval::Interval;
use crate::geometry::query::{FAR, Solid};
use crate::geometry::triangle::to_segment_squared;
use crate::geometry::{Bounds, Bvh};
use glam::{DAffine3, DVec3};
use std::sync::Arc;

/// Any number of solids, which may overlap.
pub struct Solids {
    /// Each with its rigid frame.
    members: Vec<(Arc<Solid>, DAffine3)>,
    tree: Bvh,
}

impl Solids {
    pub fn new(members: Vec<(Arc<Solid>, DAffine3)>) -> Self {
        Self {
            tree: Bvh::new(members.iter().map(|(solid, frame)| solid.bounds().transformed(frame))),
            members,
        }
    }
}

impl Kind for Solids {
    fn value(&self, point: DVec3) -> f64 {
        let mut least = FAR;
        self.tree.nearest(point, FAR * FAR, |member| {
            let (solid, frame) = &self.members[member];
            let own = frame.matrix3.transpose() * (point - frame.translation);
            least = least.min(solid.signed_distance(own, least.max(f64::MIN_POSITIVE.sqrt())));
            // Once inside one, all that remain to be asked are those whose box holds the point.
            least.max(0.0).powi(2).max(f64::MIN_POSITIVE)
        });
        least
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        around(self.value(within.centre()), 1.0, within)
    }

    fn extent(&self) -> Bounds {
        self.tree.bounds()
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.members[..]) + self.tree.bytes()
    }
}

/// Everything within a radius of some segments.
pub struct Tube {
    segments: Vec<[DVec3; 2]>,
    tree: Bvh,
    radius: f64,
}

impl Tube {
    pub fn new(segments: Vec<[DVec3; 2]>, radius: f64) -> Self {
        Self { tree: Bvh::new(segments.iter().map(|&ends| Bounds::of(ends))), segments, radius }
    }
}

impl Kind for Tube {
    fn value(&self, point: DVec3) -> f64 {
        self.tree
            .nearest(point, FAR * FAR, |segment| to_segment_squared(point, self.segments[segment]))
            .sqrt()
            - self.radius
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        around(self.value(within.centre()), 1.0, within)
    }

    fn extent(&self) -> Bounds {
        self.tree.bounds().grown(self.radius)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.segments[..]) + self.tree.bytes()
    }
}

/// The range of something that changes by at most `slope` for each metre.
fn around(value: f64, slope: f64, within: &Bounds) -> Option<Interval> {
    Interval::from(value).widened(slope * within.size().length() * (0.5 + 1e-9) + 1e-9).finite()
}
