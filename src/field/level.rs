//! Ground that is made level inside regions.

use super::kind::{Field, Kind};
use super::lattice::{BLANK, Estimates, Lattice, SIDE};
use crate::base::digest::Digest;
use crate::base::interval::Interval;
use crate::geometry::planar::EdgeTree;
use crate::geometry::{Bounds, Bvh, Plane, Region};
use glam::{DAffine3, DVec3};
use smallvec::SmallVec;
use std::sync::Arc;

struct Pad {
    /// In the world's (x, z).
    outline: EdgeTree,
    height: f64,
    key: Digest,
}

impl Pad {
    /// Zero inside, and at most `limit`.
    fn distance(&self, point: DVec3, limit: f64) -> f64 {
        let point = Plane::Plan.project(point);
        if self.outline.winding(point) == 0 { self.outline.distance(point, limit) } else { 0.0 }
    }
}

pub struct Levelled {
    part: [Field; 1],
    pads: Arc<(Vec<Pad>, Bvh)>,
    falloff: f64,
}

impl Levelled {
    /// Each region is seen from above, and lies at the height of its frame.
    pub fn new(ground: Field, regions: &[(&Region, DAffine3)], falloff: f64) -> Self {
        let pad = |(region, frame): &(&Region, DAffine3)| {
            let in_plan = |point| Plane::Plan.project(frame.transform_point3(region.plane.lift(point)));
            let (points, edges) = region.figure();
            let outline = EdgeTree::new((points.into_iter().map(in_plan).collect(), edges));
            Pad {
                outline,
                height: frame.translation.y,
                key: Digest::of(&(&region.rings, region.plane == Plane::Plan, frame)),
            }
        };
        let pads: Vec<Pad> = regions.iter().map(pad).collect();
        let reach = |pad: &Pad| {
            Bounds::of(pad.outline.extent().map(|corner| Plane::Plan.lift(corner))).grown(falloff)
        };
        let tree = Bvh::new(pads.iter().map(reach));
        Self { part: [ground], pads: Arc::new((pads, tree)), falloff }
    }

    /// The pads that may reach a box, in order.
    fn near(&self, within: &Bounds) -> impl Iterator<Item = &Pad> {
        let mut found = SmallVec::<[usize; 8]>::new();
        self.pads.1.touching(&Bounds { min: within.min.with_y(0.0), max: within.max.with_y(0.0) }, |pad| {
            found.push(pad)
        });
        found.sort_unstable();
        found.into_iter().map(|pad| &self.pads.0[pad])
    }

    /// Above a point, the field is the ground's times the first number, and y times the rest of 1, less the second.
    fn column(&self, point: DVec3) -> [f64; 2] {
        let mut column = [1.0, 0.0];
        let mut within = None;
        for pad in self.near(&Bounds::of([point])) {
            let kept = self.kept(pad.distance(point, self.falloff));
            column = [column[0] * kept, column[1] * kept + pad.height * (1.0 - kept)];
            within = (kept == 0.0).then_some(column).or(within);
        }
        within.unwrap_or(column)
    }

    /// How much of the old ground is left at a distance from a pad.
    fn kept(&self, distance: f64) -> f64 {
        let share = (distance / self.falloff).clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    }
}

impl Kind for Levelled {
    fn value(&self, point: DVec3) -> f64 {
        // A pad's own ground is level even where the slope of another reaches it.
        let mut value = self.part[0].value(point);
        let mut within = None;
        for pad in self.near(&Bounds::of([point])) {
            let kept = self.kept(pad.distance(point, self.falloff));
            value = value * kept + (point.y - pad.height) * (1.0 - kept);
            if kept == 0.0 {
                within = Some(value);
            }
        }
        within.unwrap_or(value)
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        let over = |pad: &Pad| Interval::between(within.min.y, within.max.y) - pad.height.into();
        Some(self.near(within).map(over).fold(self.part[0].range(within)?, Interval::hull).loosened())
    }

    fn parts(&self) -> &[Field] {
        &self.part
    }

    fn estimates(&self, lattice: &Lattice, _band: f64) -> Option<Estimates> {
        let mut estimates = self.part[0].estimates(lattice, f64::INFINITY)?;
        let heights = lattice.0[1].map(|y| y as f32);
        let mut highest = lattice.0[1].iter().fold(0.0, |highest, y| y.abs().max(highest));
        for (z, rows) in estimates.rows.chunks_mut(SIDE).enumerate() {
            let [mut kept, mut levels] = [BLANK; 2];
            for x in 0..SIDE {
                let [share, level] = self.column(lattice.point([x, 0, z]));
                highest = level.abs().max(highest);
                [kept[x], levels[x]] = [share as f32, level as f32];
            }
            for (row, y) in rows.iter_mut().zip(heights) {
                (0..SIDE).for_each(|x| row[x] = row[x] * kept[x] + y * (1.0 - kept[x]) - levels[x]);
            }
        }
        estimates.rounded_again(2.0 * highest)
    }

    fn narrowed(&self, within: &Bounds, band: f64) -> Option<Field> {
        let near: Vec<Digest> = self.near(within).map(|pad| pad.key).collect();
        if near.is_empty() {
            return Some(self.part[0].narrowed(within, band));
        }
        let ground = self.part[0].narrowed(within, f64::INFINITY);
        Some(Field::derived(
            ("levelled", near, self.falloff),
            Self { part: [ground], pads: self.pads.clone(), ..*self },
        ))
    }

    fn bytes(&self) -> usize {
        self.pads.0.iter().map(|pad| pad.outline.bytes()).sum()
    }
}
