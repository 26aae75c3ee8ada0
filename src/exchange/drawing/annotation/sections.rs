//! Where a set's sections are: a stroke on each side of a plan, with an arrow the way that it looks, its letter,
//! and under that the number of its sheet.

use super::context::Annotating;
use crate::exchange::drawing::clearance::Avoid;
use crate::exchange::drawing::layer::{Label, Pen, StrokeSet};
use crate::geometry::{Plane, Region};
use crate::shape::CuttingPlane;
use glam::DVec2;

pub struct SectionMark {
    pub letter: String,
    pub plane: CuttingPlane,
    pub sheet: usize,
}

impl SectionMark {
    /// The first is A. After Z comes A2.
    pub fn new(number: usize, plane: CuttingPlane) -> Self {
        let letter = char::from(b'A' + (number % 26) as u8);
        let letter = if number < 26 { letter.to_string() } else { format!("{letter}{}", number / 26 + 1) };
        Self { letter, plane, sheet: 0 }
    }
}

const RADIUS: f64 = 4.0;

/// Each stands as near to the building as the notes round it allow.
pub fn draw(cx: &mut Annotating, marks: &[SectionMark]) -> Vec<StrokeSet> {
    let (view, millimetre) = (&cx.picture.sheet.view, cx.millimetre);
    let [mut strokes, mut notes] = [Pen::FIRM, Pen::NOTE].map(StrokeSet::new);
    let [min, max] = cx.extent;
    let around = Region::between(Plane::Wall, min, max);
    for SectionMark { letter, plane, sheet } in marks {
        let looking = -view.along_page(plane.normal());
        let middle = min.midpoint(max);
        let middle = middle + looking * (view.on_page(plane.frame.translation) - middle).dot(looking);
        for out in [looking.perp(), -looking.perp()] {
            let [from, to] = [-1.0, 1.0].map(|way| middle + out * way * min.distance(max));
            let Some(edge) = around.spans_along([from, to]).last().map(|span| from.lerp(to, span[1])) else {
                continue;
            };
            let at = |gap: f64, outward: f64, onward: f64| {
                edge + (out * (gap + outward) + looking * onward) * millimetre
            };
            let is_free = |&gap: &f64| {
                let room = [
                    (0.0, -RADIUS),
                    (6.0 + 2.0 * RADIUS, -RADIUS),
                    (6.0 + 2.0 * RADIUS, RADIUS + 3.0),
                    (0.0, RADIUS + 3.0),
                ];
                cx.clearance
                    .is_clear(&room.map(|(outward, onward)| at(gap, outward, onward)), Avoid::Everything)
            };
            let Some(outside) = (1..200).map(|step| f64::from(2 * step)).find(is_free) else { continue };
            let to_middle = (edge - min.midpoint(max)).dot(out) / millimetre;
            let nearer =
                (0..500).map(|step| outside - f64::from(2 * step)).take_while(|gap| *gap > 4.0 - to_middle);
            let gap =
                nearer.take_while(|gap| is_free(gap) && is_free(&(gap - 2.0))).last().unwrap_or(outside);
            let centre = at(gap, 6.0 + RADIUS, 0.0);
            let mut bubble = StrokeSet::new(Pen::NOTE);
            bubble.outline((0..36).map(|step| {
                centre + DVec2::from_angle(f64::from(step) * 10f64.to_radians()) * RADIUS * millimetre
            }));
            bubble.line([-RADIUS, RADIUS].map(|across| centre + DVec2::X * across * millimetre));
            strokes.line([at(gap, 0.0, 0.0), at(gap, 6.0, 0.0)]);
            bubble.solid(
                [(-2.2, RADIUS - 0.6), (0.0, RADIUS + 0.05), (2.2, RADIUS - 0.6), (0.0, RADIUS + 2.8)]
                    .map(|(aside, onward)| at(gap, 6.0 + RADIUS + aside, onward)),
            );
            for (text, rise, size) in [(letter.clone(), 1.8, 3.0), (sheet.to_string(), -1.8, 2.4)] {
                notes.labels.push(Label::centred(
                    &text,
                    centre + DVec2::Y * rise * millimetre,
                    DVec2::X,
                    size * millimetre,
                ));
            }
            cx.clearance.add_lines(&bubble);
            cx.clearance.add_lines(&strokes);
            notes.lines.extend(bubble.lines);
            notes.solids.extend(bubble.solids);
        }
    }
    vec![strokes, notes]
}
