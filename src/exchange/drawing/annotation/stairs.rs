//! Stairs in plan: an arrow up the walking line, a break line where the plan is cut, and dashed treads above that.

use super::context::Annotating;
use crate::base::digest::Digest;
use crate::exchange::drawing::layer::{Label, Pen, StrokeSet, circle};
use crate::exchange::drawing::subject::{Subject, part_name};
use crate::exchange::drawing::view::View;
use crate::exchange::takeoff::{Element, Stairway, Tread};
use crate::geometry::hidden::{Seen, without_overlaps};
use crate::geometry::outline::corners_of;
use crate::geometry::{Bounds, Bvh, Plane};
use crate::shape::Class;
use glam::{DVec2, dvec2};
use rustc_hash::FxHashSet;

/// In metres: how far under the cut a stair's head may lie and still reach this floor, and how far over it treads are drawn.
const TO_FLOOR: f64 = 2.1;
const OVERHEAD: f64 = 3.0;
/// Past this scale the arrow's head and its text would fill the stair.
const LAST_SCALE_WITH_ARROWS: f64 = 250.0;

/// The stairs that rise from a plan's floor or arrive at it, each with the height of the cut in its frame.
fn stairs<'a>(subject: &'a Subject, view: &View) -> impl Iterator<Item = (&'a Element, &'a Stairway, f64)> {
    let level = view.plane.frame.translation.y;
    let near = subject
        .of_class(Class::Stair)
        .filter(move |stair| stair.bounds.min.y < level && stair.bounds.max.y > level - TO_FLOOR);
    let read = near
        .filter_map(move |stair| Some((stair, subject.stairway(stair)?, level - stair.frame.translation.y)));
    read.filter(|(_, stairway, _)| !stairway.line.is_empty())
}

fn passes(stairway: &Stairway, cut: f64) -> bool {
    stairway.treads.last().is_some_and(|top| top.level > cut)
}

/// The names of the parts for which a symbol stands.
pub fn parts(subject: &Subject, view: &View) -> FxHashSet<Digest> {
    let stepped =
        stairs(subject, view).filter(|(_, stairway, cut)| !stairway.is_ramp && passes(stairway, *cut));
    // A newel or a rail is cut like anything else.
    let has_treads =
        |part: &&crate::shape::Item| Plane::Plan.project(part.rough_bounds().size()).max_element() > 0.4;
    stepped.flat_map(|(stair, ..)| &stair.parts).filter(has_treads).map(part_name).collect()
}

pub fn draw(cx: &mut Annotating) -> Vec<StrokeSet> {
    let (view, millimetre) = (&cx.picture.sheet.view, cx.millimetre);
    let has_arrows = millimetre * 1000.0 <= LAST_SCALE_WITH_ARROWS;
    let [mut steps, mut overhead, mut notes] = [Pen::BEYOND, Pen::OVERHEAD, Pen::NOTE].map(StrokeSet::new);
    let mut captions = Vec::new();
    for (stair, whole, cut) in uppermost(stairs(cx.subject, view).collect()) {
        let span = if passes(whole, cut) { [cut - TO_FLOOR, cut + OVERHEAD] } else { [cut - OVERHEAD, cut] };
        let stairway = whole.between(span[0], span[1]);
        let on_page = |point: DVec2| view.on_page(stair.frame.transform_point3(Plane::Plan.lift(point)));
        let line: Vec<DVec2> = stairway.line.iter().copied().map(on_page).collect();
        if has_arrows {
            arrow(&mut notes, &line, millimetre);
        }
        if stairway.is_ramp {
            continue;
        }
        let (below, above) =
            stairway.treads.split_at(stairway.treads.partition_point(|tread| tread.level <= cut));
        let sides = |treads: &[Tread]| {
            Vec::from_iter(
                treads
                    .iter()
                    .flat_map(|tread| tread.plan.sides())
                    .map(|ends| Seen { ends: ends.map(on_page), owner: 0 }),
            )
        };
        if !cx.picture.shows_beyond {
            without_overlaps(&[], &sides(below)).into_iter().for_each(|seen| steps.line(seen.ends));
        }
        if above.is_empty() {
            continue;
        }
        let drawn = Vec::from_iter(sides(below).iter().map(|side| side.ends));
        without_overlaps(&drawn, &sides(above)).into_iter().for_each(|seen| overhead.line(seen.ends));
        break_line(below, above, millimetre).into_iter().for_each(|points| notes.line(points.map(on_page)));
        captions
            .extend(line.first_chunk().filter(|_| has_arrows).map(|&start| (start, whole.riser_and_going())));
    }
    cx.clearance.add_lines(&overhead);
    cx.clearance.reserve(&notes);
    for ([foot, next], step) in captions {
        let back = (foot - next).normalize();
        let with_step = step.map(|[riser, going]| format!("UP {:.0}/{:.0}", riser * 1e3, going * 1e3));
        let texts = Vec::from_iter(with_step.into_iter().chain(["UP".to_owned()]));
        let places = texts.iter().flat_map(|text| {
            [2.0, 2.8, 3.6].map(|gap| {
                Label::centred(text, foot + back * gap * millimetre, back.perp(), 1.8 * millimetre)
            })
        });
        notes.labels.extend(cx.clearance.place(places));
    }
    vec![steps, overhead, notes.backing(), notes]
}

/// Without those that arrive under one that goes on up, whose symbol stands for both.
fn uppermost<'a>(stairs: Vec<(&'a Element, &'a Stairway, f64)>) -> Vec<(&'a Element, &'a Stairway, f64)> {
    let plan = |stair: &Element| {
        Bounds::of_flat([stair.bounds.min, stair.bounds.max].map(|corner| Plane::Plan.project(corner)))
    };
    let (mut rising, mut arriving): (Vec<_>, Vec<_>) =
        stairs.into_iter().partition(|(_, stairway, cut)| passes(stairway, *cut));
    let over = Bvh::new(rising.iter().map(|(stair, ..)| plan(stair)));
    arriving.retain(|(stair, ..)| over.near(&Bounds::of([plan(stair).centre()])).is_empty());
    rising.extend(arriving);
    rising
}

/// From a dot at the foot to an open head.
fn arrow(notes: &mut StrokeSet, line: &[DVec2], millimetre: f64) {
    let ([foot, ..], [.., before, head]) = (line, line) else { return };
    notes.line(corners_of(line, |point| point == *foot || point == *head));
    notes.solid(circle(*foot, 0.45 * millimetre));
    let back = (before - head).normalize() * millimetre;
    notes.line([dvec2(1.8, 0.8), DVec2::ZERO, dvec2(1.8, -0.8)].map(|barb| head + back.rotate(barb)));
}

/// Aslant across the last step under the cut, with a kink in its middle. It is in the stair's own plan.
fn break_line(below: &[Tread], above: &[Tread], millimetre: f64) -> Option<[DVec2; 6]> {
    let steps = below.iter().chain(above.iter().take(2)).collect::<Vec<_>>();
    let [lower, upper] = *steps[..steps.len().min(below.len().max(1) + 1)]
        .array_windows()
        .rev()
        .find(|[a, b]| !a.is_landing && !b.is_landing)?;
    let (middle, up) =
        (lower.centroid().midpoint(upper.centroid()), (upper.centroid() - lower.centroid()).try_normalize()?);
    let across = lower.plan.points().map(|corner| up.perp_dot(corner - middle));
    let [left, right] = across.fold([0.0f64; 2], |[min, max], at| [min.min(at), max.max(at)]);
    let kink = (0.9 * millimetre).min((right - left) / 6.0);
    let points =
        [(left, 0.0), (-kink, 0.0), (-kink / 3.0, kink), (kink / 3.0, -kink), (kink, 0.0), (right, 0.0)];
    Some(points.map(|(aside, onward)| middle + up.perp() * aside + up * (onward + 0.45 * aside)))
}
