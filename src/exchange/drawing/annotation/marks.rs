//! The type marks of windows and doors.

use super::context::Annotating;
use crate::exchange::drawing::clearance::Avoid;
use crate::exchange::drawing::font;
use crate::exchange::drawing::layer::{Label, Pen, StrokeSet};
use crate::exchange::takeoff::Element;
use crate::shape::{Class, Opens};
use glam::{DVec2, FloatExt, dvec2};

const SIZE: f64 = 1.8;
/// In metres. A mark stands no farther from its window or door than the thickest wall needs.
const FARTHEST: f64 = 0.6;

fn is_legible(element: &Element, millimetre: f64) -> bool {
    font::width(&element.mark) * SIZE * millimetre < 2.0 * element.size.width().max(1.0)
}

/// Each stands outside its window, or on the side of its door that has no swing.
pub fn in_plan(cx: &mut Annotating) -> Vec<StrokeSet> {
    let (view, millimetre) = (&cx.picture.sheet.view, cx.millimetre);
    let mut marks = StrokeSet::new(Pen::NOTE);
    for element in cx.subject.takeoff.elements.iter().filter(|element| element.fills_opening()) {
        let frame = element.measuring_frame();
        if !view.plane.meets(&element.bounds) || !element.is_upright() || !is_legible(element, millimetre) {
            continue;
        }
        let middle = view.on_page(frame.transform_point3(element.size.bounds.centre()));
        let [along, out] = [frame.x_axis, frame.z_axis].map(|axis| view.along_page(axis).normalize());
        let is_behind = element.is(Class::Door) && element.leaves().opens == Opens::Out;
        let steps = (FARTHEST / millimetre / 0.4).min(100.0) as usize + 5;
        let place = move |(side, step, shift): (f64, usize, f64)| {
            let gap = (1.4 + 0.4 * step as f64) * if is_behind { -side } else { side };
            Label::centred(
                &element.mark,
                middle + (out * gap + along * shift) * millimetre,
                along,
                SIZE * millimetre,
            )
        };
        let shifts = [0.0, 1.5, -1.5, 3.0, -3.0];
        let places = [1.0, -1.0].into_iter().flat_map(|side| {
            shifts.into_iter().flat_map(move |shift| (0..steps).map(move |step| (side, step, shift)))
        });
        marks.labels.extend(cx.clearance.place(places.map(place)));
    }
    vec![marks.backing(), marks]
}

/// Each stands over its head, or else under its sill, or on it.
pub fn in_elevation(cx: &mut Annotating) -> Vec<StrokeSet> {
    let millimetre = cx.millimetre;
    let mut marks = StrokeSet::new(Pen::NOTE);
    for &(index, [min, max]) in &cx.picture.facade.fillings {
        let element = &cx.subject.takeoff.elements[index];
        let beside = [
            max.y + 1.6 * millimetre,
            max.y + 2.3 * millimetre,
            min.y - 1.7 * millimetre,
            min.y - 2.4 * millimetre,
        ];
        let within = [min.y.lerp(max.y, 0.3), min.y.midpoint(max.y)];
        let place = |level| {
            Label::centred(&element.mark, dvec2(min.x.midpoint(max.x), level), DVec2::X, SIZE * millimetre)
        };
        if is_legible(element, millimetre) {
            let label = cx.clearance.place_avoiding(beside.into_iter().map(place), Avoid::Everything);
            marks.labels.extend(label.or_else(|| cx.clearance.place(within.into_iter().map(place))));
        }
    }
    vec![marks.backing(), marks]
}
