//! Signed distances to solids and to paths.

use super::enclosure::Enclosure;
use super::kind::{Field, Kind};
use super::lattice::{Estimates, Lattice};
use crate::base::digest::Digest;
use crate::base::interval::Interval;
use crate::geometry::query::{FAR, Solid};
use crate::geometry::triangle::to_segment_squared;
use crate::geometry::{Bounds, Bvh, FLUSH};
use glam::{DAffine3, DVec3};
use std::sync::Arc;

/// Any number of solids, which may overlap.
pub struct Solids {
    members: Vec<Member>,
    tree: Bvh,
}

#[derive(Clone)]
pub struct Member {
    pub solid: Arc<Solid>,
    /// Rigid, or mirrored.
    pub frame: DAffine3,
    /// Stands for both.
    pub key: Digest,
}

impl Solids {
    pub fn new(members: Vec<Member>) -> Self {
        Self {
            tree: Bvh::new(members.iter().map(|member| member.solid.bounds().transformed(&member.frame))),
            members,
        }
    }
}

impl Kind for Solids {
    fn value(&self, point: DVec3) -> f64 {
        let mut least = FAR;
        self.tree.nearest(point, FAR * FAR, |member| {
            let Member { solid, frame, .. } = &self.members[member];
            let own = frame.matrix3.transpose() * (point - frame.translation);
            least = least.min(solid.signed_distance(own, least.max(f64::MIN_POSITIVE.sqrt())));
            // Once inside one, all that remain to be asked are those whose box holds the point.
            least.max(0.0).powi(2).max(f64::MIN_POSITIVE)
        });
        least
    }

    fn is_above(&self, point: DVec3, limit: f64) -> bool {
        self.tree.bounds().gap_squared(point) > (limit.max(0.0) + FLUSH).powi(2)
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        around(self.value(within.centre()), 1.0, within)
    }

    fn estimates(&self, lattice: &Lattice, band: f64) -> Option<Estimates> {
        if band > 0.0 {
            return Estimates::of_distances(lattice, band, |point| self.value(point));
        }
        // With no band, only the signs are wanted.
        let mut enclosure = Enclosure::new(lattice);
        self.tree.touching(&lattice.bounds().grown(FLUSH), |member| {
            let Member { solid, frame, .. } = &self.members[member];
            enclosure.add(solid, frame);
        });
        enclosure.estimates(|point| self.value(point))
    }

    fn narrowed(&self, within: &Bounds, band: f64) -> Option<Field> {
        let members: Vec<Member> =
            reaching(&self.tree, within, band)?.map(|member| self.members[member].clone()).collect();
        let keys: Vec<Digest> = members.iter().map(|member| member.key).collect();
        Some(Field::derived(("solids", keys), Self::new(members)))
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

    fn estimates(&self, lattice: &Lattice, band: f64) -> Option<Estimates> {
        Estimates::of_distances(lattice, band, |point| self.value(point))
    }

    fn narrowed(&self, within: &Bounds, band: f64) -> Option<Field> {
        let segments: Vec<_> =
            reaching(&self.tree, within, band + self.radius)?.map(|segment| self.segments[segment]).collect();
        Some(Field::derived(Digest::of(&("tube", &segments, self.radius)), Self::new(segments, self.radius)))
    }

    fn extent(&self) -> Bounds {
        self.tree.bounds().grown(self.radius)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.segments[..]) + self.tree.bytes()
    }
}

/// The entries that come within a distance of a box, in order. `None` if that distance has no end.
fn reaching(tree: &Bvh, within: &Bounds, distance: f64) -> Option<impl Iterator<Item = usize> + use<>> {
    let reach = distance.is_finite().then(|| within.grown(distance * (1.0 + 1e-9)))?;
    let mut found = Vec::new();
    tree.touching(&reach, |entry| found.push(entry));
    found.sort_unstable();
    Some(found.into_iter())
}

/// The range of something that changes by at most `slope` for each metre.
fn around(value: f64, slope: f64, within: &Bounds) -> Option<Interval> {
    Interval::from(value).widened(slope * within.size().length() * (0.5 + 1e-9) + 1e-9).finite()
}
