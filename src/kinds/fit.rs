//! Fitting a module into bays.

use super::parts;
use crate::geometry::{self, FLUSH};
use crate::node::{Context, NodeError, Result, Spec, choices, node};
use crate::shape::{Figures, Geometry, Item, Shapes};
use glam::{BVec3, DAffine3, DVec3};

#[derive(Clone, Copy, PartialEq)]
enum Sizing {
    Stretch,
    Proportional,
    Actual,
}

#[derive(Clone, Copy, PartialEq)]
enum Anchor {
    Origin,
    Back,
    Front,
}

choices!(Sizing { "stretch" => Stretch, "proportional" => Proportional, "actual" => Actual });
choices!(Anchor { "origin" => Origin, "back" => Back, "front" => Front });

pub fn specs() -> Vec<Spec> {
    vec![FitInputs::spec("Spreading")]
}

node! {
    /// Puts all the shapes in the middle of each bay, with the tags of both. Model them as the bay lies in its frame:
    /// facing +Z for a wall, and +Y for a plan.
    Each "fit" ["module", "morph", "insert", "stretch into"] => fit;
    struct FitInputs<'a> {
        /// Regions, or solids, whose bounds are filled along all three axes.
        on: &'a Item = shapes(),
        /// What to put there, such as an imported module. Their tags win.
        shapes: &'a Shapes = shapes(),
        /// `stretch` fills the bay, `proportional` scales evenly as far as fits, and `actual` keeps the size.
        size: Sizing = choice::<Sizing>(),
        /// What lies on a region's plane: the model's origin, or the back or the front of its bounds.
        anchor: Anchor = choice::<Anchor>(),
        /// Kept clear all round.
        margin: f64 = distance(0.0),
        /// On a plan that is drawn askew, the shapes follow its longest side and not its frame.
        align: bool = flag(true).rare(),
    }
}

fn fit(cx: &mut Context, FitInputs { on, shapes, size, anchor, margin, align }: FitInputs) -> Result {
    let facing = match &on.geometry {
        Geometry::Region(region) => region.plane.facing(),
        Geometry::Mesh(_) => DVec3::ZERO,
        _ => return Err(NodeError::wrong_item("on", "a region or a solid", on)),
    };
    if shapes.is_empty() {
        return Ok(());
    }
    let module = cx.remember(shapes, |_| Ok(Figures::of(shapes)))?.bounds;
    let aligned = match on.geometry.region() {
        Some(region) if align => parts::aligned(region)?,
        _ => None,
    };
    let (bay, turn) = match aligned {
        Some((region, turn)) => (Geometry::from(region).bounds(), turn),
        None => (on.own_bounds(), DAffine3::IDENTITY),
    };
    let is_across = facing.cmpeq(DVec3::ZERO);
    let room = bay.size() - 2.0 * margin;
    if (is_across & room.cmplt(DVec3::splat(FLUSH))).any() {
        cx.warn("the `margin` leaves no room in the bay");
        return Ok(());
    }
    let scale = scale(size, room / module.size(), is_across & module.size().cmpgt(DVec3::splat(FLUSH)));
    if (is_across & (module.size() * scale).cmpgt(room + FLUSH)).any() {
        cx.warn("at their true size the shapes stick out of the bay");
    }
    if anchor != Anchor::Origin && is_across.all() {
        cx.warn("`anchor` has no effect on a solid");
    }
    let on_plane = match anchor {
        Anchor::Origin => DVec3::ZERO,
        Anchor::Back => module.min,
        Anchor::Front => module.max,
    };
    let centred = DAffine3::from_translation(-DVec3::select(is_across, module.centre(), on_plane));
    let into_bay = turn * DAffine3::from_translation(bay.centre()) * DAffine3::from_scale(scale);
    cx.announce(shapes.len())?;
    let fitted = shapes.iter().map(|item| item.placed(into_bay * (centred * item.frame)));
    cx.emit_children(&fitted.collect::<geometry::Result<Shapes>>()?)
}

/// `filling` is the scale that would fill the bay, along the axes where that has a meaning.
fn scale(sizing: Sizing, filling: DVec3, has_meaning: BVec3) -> DVec3 {
    match sizing {
        Sizing::Stretch => DVec3::select(has_meaning, filling, DVec3::ONE),
        Sizing::Proportional if has_meaning.any() => {
            DVec3::splat(DVec3::select(has_meaning, filling, DVec3::INFINITY).min_element())
        }
        Sizing::Proportional | Sizing::Actual => DVec3::ONE,
    }
}
