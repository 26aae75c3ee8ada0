//! What one item falls into, kept in the memo for all items of its shape.

use crate::base::{digest::Content, memo::Memoised, memory};
use crate::geometry::{Plane, Region};
use crate::node::{Context, Result};
use crate::shape::{Geometry, Identity, Item, Materials, Scalar, Tags, quantised};
use glam::{DAffine3, DMat3, DVec2, DVec3};
use std::sync::Arc;

#[derive(Default)]
pub struct Part {
    /// About its own frame, so that equal parts are one.
    pub geometry: Geometry,
    pub stretch: Option<Arc<DMat3>>,
    /// Within the frame of the whole.
    pub frame: DAffine3,
    pub tags: Tags,
    /// Stands for it among the parts, if something steadier than its place does.
    pub identity: Option<Identity>,
    /// It takes the paint of just this slot of the whole.
    pub slot: Option<u32>,
    /// In the frame of the whole. With one, it is tagged `bearing` and `facing`.
    pub facing: Option<DVec3>,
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
    pub fn emit(&self, cx: &mut Context, output: usize, whole: &Item, frame: &DAffine3) -> Result {
        cx.announce(self.0.len())?;
        for (index, part) in self.0.iter().enumerate() {
            let compass =
                part.facing.map(|way| Tags::compass(frame.transform_vector3(way), cx.setting.to_model));
            let tags = part.tags.under(&compass.unwrap_or_default());
            let mut child = whole.child(index, part.geometry.clone(), *frame * part.frame, &tags);
            child.stretch.clone_from(&part.stretch);
            if let Some(identity) = part.identity {
                child.identity = whole.identity.child(identity);
            }
            if let Some(slot) = part.slot {
                child.materials = Materials::new([whole.materials.paint(slot).cloned()]);
            }
            cx.emit_to(output, child)?;
        }
        Ok(())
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
