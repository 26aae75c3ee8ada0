//! Doors in plan, drawn open. They swing inward, toward their −Z, and are hung on the left as seen from outside.

use crate::base::digest::Digest;
use crate::exchange::drawing::layer::{Pen, StrokeSet};
use crate::exchange::drawing::subject::Subject;
use crate::exchange::drawing::view::View;
use crate::exchange::takeoff::Element;
use crate::geometry::Bounds;
use crate::shape::{Class, Item};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;

/// In metres. A wider door has two leaves, and one wider than two of the widest slides or tilts.
const WIDEST_LEAF: f64 = 1.25;
const LEAF_THICKNESS: f64 = 0.04;
const ARC_STEPS: usize = 24;

/// The doors that swing and that a plan cuts.
fn doors<'a>(subject: &'a Subject, view: &'a View) -> impl Iterator<Item = &'a Element> {
    subject.of_class(Class::Door).filter(|door| {
        let stands = door.frame.y_axis.y > 0.99;
        view.is_plan()
            && view.is_cut
            && view.plane.meets(&door.bounds)
            && stands
            && door.size.width() < 2.0 * WIDEST_LEAF
    })
}

/// Along the door's own axes.
fn bounds_of(part: &Item, door: &Element) -> Bounds {
    part.geometry.bounds().transformed(&part.matrix_in(&door.measuring_frame()))
}

/// The parts that lie across the middle of the doorway, within a frame.
fn leaves_of(door: &Element) -> impl Iterator<Item = &Item> {
    door.parts.iter().filter(|part| {
        let Bounds { min, max } = bounds_of(part, door);
        max.x - min.x < door.size.width() - 0.01 && (min.x..max.x).contains(&door.size.bounds.centre().x)
    })
}

/// Tells a part from every other.
pub fn name(part: &Item) -> Digest {
    Digest::of(&(part.identity, part.frame))
}

/// The [`name`]s of the closed leaves, in place of which the swings are drawn.
pub fn leaves(subject: &Subject, view: &View) -> FxHashSet<Digest> {
    doors(subject, view).flat_map(leaves_of).map(name).collect()
}

pub fn draw(subject: &Subject, view: &View) -> StrokeSet {
    let mut stroke_set = StrokeSet::new(Pen::BEYOND);
    for door in doors(subject, view) {
        let clear = leaves_of(door)
            .map(|leaf| bounds_of(leaf, door))
            .reduce(Bounds::union)
            .unwrap_or(door.size.bounds);
        let frame = door.measuring_frame();
        let is_double = clear.size().x > WIDEST_LEAF;
        let is_mirrored = door.parts[0].frame.matrix3.determinant() < 0.0;
        let width = clear.size().x / if is_double { 2.0 } else { 1.0 };
        for (hinge, way) in [(clear.min.x, 1.0), (clear.max.x, -1.0)] {
            if !is_double && is_mirrored != (way < 0.0) {
                continue;
            }
            // From the hinge: across the doorway, and into the room.
            let place = |offset: DVec2| {
                view.on_page(frame.transform_point3(DVec3::new(
                    hinge + way * offset.x,
                    0.0,
                    door.size.bounds.min.z - offset.y,
                )))
            };
            let leaf = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]
                .map(|corner| corner * DVec2::new(LEAF_THICKNESS, width));
            stroke_set.outline(leaf.map(place));
            let open = (LEAF_THICKNESS / width).min(1.0).acos();
            stroke_set.line(
                (0..=ARC_STEPS)
                    .map(|step| place(DVec2::from_angle(open * step as f64 / ARC_STEPS as f64) * width)),
            );
        }
    }
    stroke_set
}
