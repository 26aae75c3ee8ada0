//! What one item falls into, kept in the memo for all items of its shape.

use crate::base::{digest::Content, memo::Memoised, memory};
use crate::geometry::{FLUSH, Plane, Region, SURVEY, planar};
use crate::node::{Compass, Context, OutputId, Result};
use crate::shape::{Geometry, Identity, Item, Materials, Scalar, Tags, quantised};
use glam::{DAffine3, DMat3, DVec2, DVec3};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Part {
    /// About its own frame, so that equal parts are one.
    pub geometry: Geometry,
    pub stretch: Option<Arc<DMat3>>,
    /// Within the frame of the whole.
    pub frame: DAffine3,
    pub tags: Tags,
    /// Stands for it among the parts, if something steadier than its position does.
    pub key: Option<Identity>,
    /// It takes the paint of just this slot of the whole.
    pub slot: Option<u32>,
    /// In the frame of the whole, for the tags `bearing` and `facing`.
    pub facing: Option<DVec3>,
}

impl Part {
    /// As a child of the whole, which has this frame.
    pub fn child_of(&self, whole: &Item, index: usize, frame: &DAffine3) -> Item {
        let mut child = whole.child(index, self.geometry.clone(), *frame * self.frame, &self.tags);
        child.stretch.clone_from(&self.stretch);
        if let Some(key) = self.key {
            child = child.known_as(whole, key);
        }
        if let Some(slot) = self.slot {
            child.materials = Materials::new([whole.materials.paint(slot).cloned()]);
        }
        child
    }

    /// Its item with the tags of the way that it faces. `frame` is that of the whole.
    pub fn with_bearing(&self, mut item: Item, frame: &DAffine3, compass: Compass) -> Item {
        if let Some(direction) = self.facing {
            item.tags = item.tags.under(&compass.tags(frame.transform_vector3(direction)));
        }
        item
    }
}

#[derive(Clone)]
pub struct Parts(Arc<[Part]>);

impl Parts {
    /// `make` may use only the node's arguments and `rest`.
    pub fn remembered(
        cx: &mut Context,
        rest: &impl Content,
        make: impl FnOnce() -> Result<Vec<Part>>,
    ) -> Result<Self> {
        cx.remember(rest, |_| Ok(Self(make()?.into())))
    }

    /// As the children of an item, with this frame for the whole.
    pub fn emit(
        &self,
        cx: &mut Context,
        output: impl Into<OutputId>,
        whole: &Item,
        frame: &DAffine3,
    ) -> Result {
        self.emit_as(cx, output, whole, frame, |_, child| child)
    }

    /// As [`Self::emit`], with the tags of the way that each faces.
    pub fn emit_facing(&self, cx: &mut Context, whole: &Item, frame: &DAffine3, compass: Compass) -> Result {
        self.emit_as(cx, OutputId::FIRST, whole, frame, |part, child| {
            part.with_bearing(child, frame, compass)
        })
    }

    /// As [`Self::emit`], with each child finished by a function.
    pub fn emit_as(
        &self,
        cx: &mut Context,
        output: impl Into<OutputId>,
        whole: &Item,
        frame: &DAffine3,
        finished: impl Fn(&Part, Item) -> Item,
    ) -> Result {
        let output = output.into();
        cx.announce(self.0.len())?;
        for (index, part) in self.0.iter().enumerate() {
            cx.emit_to(output, finished(part, part.child_of(whole, index, frame)))?;
        }
        Ok(())
    }

    pub fn geometries(&self) -> impl Iterator<Item = &Geometry> {
        self.0.iter().map(|part| &part.geometry)
    }
}

impl std::ops::Deref for Parts {
    type Target = [Part];

    fn deref(&self) -> &[Part] {
        &self.0
    }
}

impl FromIterator<Part> for Parts {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Self {
        Self(parts.into_iter().collect())
    }
}

impl Memoised for Parts {
    fn claim_bytes(&self) -> usize {
        let parts = self.0.iter().map(|part| part.geometry.claim_bytes() + part.tags.claim_bytes());
        memory::of_arc(&self.0) + parts.sum::<usize>()
    }

    fn triangles_worth(&self) -> usize {
        let worth = |part: &Part| match &part.geometry {
            Geometry::Mesh(mesh) => mesh.triangles.len(),
            outline => outline.triangles_worth(),
        };
        self.0.iter().map(worth).sum()
    }
}

/// The frame in the middle of a side of a plan, with +Z out of the plan.
pub fn frame_on([from, to]: [DVec2; 2]) -> DAffine3 {
    let right = Plane::Plan.lift(from - to).normalize();
    DAffine3::from_cols(right, DVec3::Y, right.cross(DVec3::Y), Plane::Plan.lift(from.midpoint(to)))
}

/// A panel in that frame, between two heights.
pub fn panel_on(side: [DVec2; 2], [low, high]: [f64; 2]) -> Part {
    let half = quantised(side[0].distance(side[1])) / 2.0;
    let region = Region::between(Plane::Wall, DVec2::new(-half, low), DVec2::new(half, high));
    Part { geometry: region.into(), frame: frame_on(side), ..Part::default() }
}

/// A region about a new origin, rounded so that equal ones are the same.
pub fn about(region: &Region, origin: DVec2) -> Geometry {
    let moved = |ring: &Vec<DVec2>| ring.iter().map(|point| (point - origin).map(quantised)).collect();
    Region { plane: region.plane, rings: region.rings.iter().map(moved).collect() }.into()
}

/// Where a region's frame goes: at its bottom centre on a wall, or its centre in plan. With the tags of its size.
pub fn origin_and_size(region: &Region) -> (DVec2, [(&'static str, Scalar); 2]) {
    let [min, max] = region.extent();
    let centre = min.midpoint(max);
    let origin = if region.plane == Plane::Wall { centre.with_y(min.y) } else { centre };
    (origin, [("width", quantised(max.x - min.x).into()), ("height", quantised(max.y - min.y).into())])
}

/// A region as it lies in a frame whose u runs along a direction, and that frame.
pub fn turned_along(region: &Region, direction: DVec2) -> Result<(Region, DAffine3)> {
    let [u, v] = [direction, direction.perp()].map(|axis| region.plane.lift(axis));
    let frame = match region.plane {
        Plane::Plan => DAffine3::from_cols(u, DVec3::Y, v, DVec3::ZERO),
        Plane::Wall => DAffine3::from_cols(u, v, DVec3::Z, DVec3::ZERO),
    };
    let back = direction.with_y(-direction.y);
    Ok((region.mapped(|point| back.rotate(point))?, frame))
}

/// A plan that is drawn askew, as [`turned_along`] gives it after the least turn that makes its longest side square to
/// the frame. `None` for a wall region, a round plan, or one with a long side that is square already.
pub fn aligned(region: &Region) -> Result<Option<(Region, DAffine3)>> {
    /// Of the perimeter. A shorter side may be a facet of a curve, or a splayed corner.
    const LONG_SIDE: f64 = 0.1;
    if region.plane != Plane::Plan {
        return Ok(None);
    }
    let straight = region.straightened();
    let least = LONG_SIDE * straight.perimeter();
    let sides = || straight.sides().map(|[from, to]| to - from);
    let is_round =
        straight.sides().count() > 8 && sides().all(|side| side.length() < least) && is_convex(&straight);
    if is_round || sides().any(|side| side.length() >= least && side.abs().min_element() < SURVEY) {
        return Ok(None);
    }
    let longest = straight.longest_side();
    let quarters = [longest, longest.perp(), -longest, -longest.perp()];
    let direction = quarters.into_iter().max_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or(longest);
    if direction.y.abs() < FLUSH { Ok(None) } else { turned_along(region, direction).map(Some) }
}

fn is_convex(region: &Region) -> bool {
    let sides: Vec<DVec2> = planar::around(&region.rings[0]).map(|[from, to]| to - from).collect();
    planar::around(&sides).all(|[before, after]| before.perp_dot(after) >= 0.0)
}
