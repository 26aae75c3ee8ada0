//! How doors and windows open. In plan, a hinged door is drawn open, with its swing, and a sliding one with an arrow.
//! One that goes up and over is dashed where it lies overhead.

use super::context::Annotating;
use crate::base::digest::Digest;
use crate::exchange::drawing::layer::{Pen, StrokeSet};
use crate::exchange::drawing::subject::{Subject, part_name};
use crate::exchange::drawing::view::View;
use crate::exchange::takeoff::{Element, Leaves};
use crate::shape::{Class, Hand, Opens, Operation};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;

/// In metres.
const LEAF_THICKNESS: f64 = 0.04;
const ARROW_HEAD: f64 = 0.06;
const ARC_STEPS: usize = 24;

/// The upright doors that a plan cuts.
fn doors<'a>(subject: &'a Subject, view: &'a View) -> impl Iterator<Item = &'a Element> {
    let is_cut = |door: &&Element| view.plane.meets(&door.bounds) && door.is_upright();
    subject.of_class(Class::Door).filter(move |door| view.is_plan() && view.is_cut && is_cut(door))
}

/// The names of the closed leaves, in place of which the swings are drawn.
pub fn leaves(subject: &Subject, view: &View) -> FxHashSet<Digest> {
    let swings = |door: &&Element| matches!(door.leaves().operation, Operation::Hinged | Operation::Double);
    doors(subject, view).filter(swings).flat_map(Element::leaf_parts).map(part_name).collect()
}

pub fn draw(cx: &mut Annotating) -> Vec<StrokeSet> {
    let (subject, view) = (cx.subject, &cx.picture.sheet.view);
    let [mut stroke_set, mut overhead] = [Pen::BEYOND, Pen::OVERHEAD].map(StrokeSet::new);
    for door in doors(subject, view) {
        let Leaves { clear, operation, hand, opens, .. } = door.leaves();
        let frame = door.measuring_frame();
        let (face, inward) =
            if opens == Opens::In { (door.size.bounds.min.z, -1.0) } else { (door.size.bounds.max.z, 1.0) };
        // From the jamb on one hand: across the doorway, and the way that it opens.
        let from_jamb = |hand: Hand| {
            let (jamb, across) = if hand == Hand::Left { (clear.min.x, 1.0) } else { (clear.max.x, -1.0) };
            move |offset: DVec2| {
                let point = DVec3::new(jamb + across * offset.x, 0.0, face + inward * offset.y);
                view.on_page(frame.transform_point3(point))
            }
        };
        let width = clear.size().x;
        match operation {
            Operation::Hinged => swing(&mut stroke_set, width, from_jamb(hand)),
            Operation::Double => {
                swing(&mut stroke_set, width / 2.0, from_jamb(Hand::Left));
                swing(&mut stroke_set, width / 2.0, from_jamb(Hand::Right));
            }
            Operation::Sliding => arrow(&mut stroke_set, width, from_jamb(hand)),
            Operation::TopHung => {
                let raised = [DVec2::ZERO, DVec2::Y, DVec2::ONE, DVec2::X]
                    .map(|corner| corner * clear.size().truncate());
                overhead.line(raised.map(from_jamb(hand)));
            }
            _ => {}
        }
    }
    vec![stroke_set, overhead]
}

fn swing(stroke_set: &mut StrokeSet, width: f64, place: impl Fn(DVec2) -> DVec2) {
    let leaf = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
    stroke_set.outline(leaf.map(|corner| place(corner * DVec2::new(LEAF_THICKNESS, width))));
    let open = (LEAF_THICKNESS / width).min(1.0).acos();
    let along_arc = |step: usize| place(DVec2::from_angle(open * step as f64 / ARC_STEPS as f64) * width);
    stroke_set.line((0..=ARC_STEPS).map(along_arc));
}

/// It points to the jamb.
fn arrow(stroke_set: &mut StrokeSet, width: f64, place: impl Fn(DVec2) -> DVec2) {
    let tip = DVec2::new(0.2 * width, 2.0 * ARROW_HEAD);
    stroke_set.line([tip, tip.with_x(0.8 * width)].map(&place));
    stroke_set.line(
        [DVec2::new(2.0, 1.0), DVec2::ZERO, DVec2::new(2.0, -1.0)].map(|off| place(tip + off * ARROW_HEAD)),
    );
}

/// The lines are full where a leaf opens toward the viewer, and dashed where it opens away.
pub fn in_elevation(cx: &mut Annotating) -> Vec<StrokeSet> {
    /// Past this scale they would only blacken the windows.
    const LAST_SCALE: f64 = 200.0;
    let pens = [Pen::BEYOND, Pen::OVERHEAD].map(|pen| Pen { width: 0.09, ..pen });
    let lines = pens
        .into_iter()
        .zip([&cx.picture.facade.opening_out, &cx.picture.facade.opening_in])
        .filter(|_| cx.millimetre * 1000.0 <= LAST_SCALE);
    lines.map(|(pen, lines)| StrokeSet::of_segments(pen, lines.iter().copied())).collect()
}
