//! Ground that is made level inside regions.

use super::kind::{Field, Kind};
use super::lattice::{BLANK, Estimates, Lattice, SIDE};
use crate::base::digest::Digest;
use crate::base::interval::Interval;
use crate::geometry::planar::EdgeTree;
use crate::geometry::{Bounds, Bvh, Plane, Region};
use glam::{DAffine3, DVec2, DVec3};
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
        self.pads.1.touching(&within.between_heights(0.0, 0.0), |pad| found.push(pad));
        found.sort_unstable();
        found.into_iter().map(|pad| &self.pads.0[pad])
    }

    fn column(&self, point: DVec3) -> Column {
        let mut column = Column::UNTOUCHED;
        let mut within = None;
        for pad in self.near(&Bounds::of([point])) {
            let kept = kept(pad.distance(point, self.falloff), self.falloff);
            column =
                Column { kept: column.kept * kept, level: column.level * kept + pad.height * (1.0 - kept) };
            within = (kept == 0.0).then_some(column).or(within);
        }
        within.unwrap_or(column)
    }
}

/// Above a place, the field is the old ground's times `kept`, and y times the rest of 1, less `level`.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub kept: f64,
    pub level: f64,
}

impl Column {
    pub const UNTOUCHED: Self = Self { kept: 1.0, level: 0.0 };

    /// The new surface, from the old one.
    pub fn surface(self, old: impl FnOnce() -> Option<f64>) -> Option<f64> {
        Some(self.level + if self.kept == 0.0 { 0.0 } else { self.kept * old()? })
    }
}

/// How much of the old ground is left at a distance from the new.
pub(super) fn kept(distance: f64, falloff: f64) -> f64 {
    let share = (distance / falloff).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

pub(super) fn estimates_by_column(
    ground: &Field,
    lattice: &Lattice,
    column: impl Fn(DVec3) -> Column,
) -> Option<Estimates> {
    let mut estimates = ground.estimates(lattice, f64::INFINITY)?;
    let heights = lattice.0[1].map(|y| y as f32);
    let mut highest = lattice.0[1].iter().fold(0.0, |highest, y| y.abs().max(highest));
    for (z, rows) in estimates.rows.chunks_mut(SIDE).enumerate() {
        let [mut kept, mut levels] = [BLANK; 2];
        for x in 0..SIDE {
            let Column { kept: share, level } = column(lattice.point([x, 0, z]));
            highest = level.abs().max(highest);
            [kept[x], levels[x]] = [share as f32, level as f32];
        }
        for (row, y) in rows.iter_mut().zip(heights) {
            (0..SIDE).for_each(|x| row[x] = row[x] * kept[x] + y * (1.0 - kept[x]) - levels[x]);
        }
    }
    estimates.rounded_again(2.0 * highest)
}

impl Kind for Levelled {
    fn value(&self, point: DVec3) -> f64 {
        // A pad's own ground is level even where the slope of another reaches it.
        let mut value = self.part[0].value(point);
        let mut within = None;
        for pad in self.near(&Bounds::of([point])) {
            let kept = kept(pad.distance(point, self.falloff), self.falloff);
            value = value * kept + (point.y - pad.height) * (1.0 - kept);
            if kept == 0.0 {
                within = Some(value);
            }
        }
        within.unwrap_or(value)
    }

    fn surface(&self, place: DVec2) -> Option<f64> {
        self.column(Plane::Plan.lift(place)).surface(|| self.part[0].kind.surface(place))
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        let over = |pad: &Pad| Interval::between(within.min.y, within.max.y) - pad.height.into();
        Some(self.near(within).map(over).fold(self.part[0].range(within)?, Interval::hull).loosened())
    }

    fn parts(&self) -> &[Field] {
        &self.part
    }

    fn estimates(&self, lattice: &Lattice, _band: f64) -> Option<Estimates> {
        estimates_by_column(&self.part[0], lattice, |point| self.column(point))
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
