//! Where a set's sections are: a stroke on each side of a plan, with an arrow the way that it looks, its letter,
//! and under that the number of its sheet.

use super::context::Annotating;
use crate::exchange::drawing::clearance::{Avoid, Clearance};
use crate::exchange::drawing::layer::{Label, Pen, StrokeSet, circle};
use crate::geometry::planar::rectangle;
use crate::geometry::{Plane, Region};
use crate::shape::CuttingPlane;
use glam::{DVec2, dvec2};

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
const STROKE: f64 = 6.0;
/// How far the arrow's tip stands out from the bubble.
const TIP: f64 = 2.8;
/// A mark is moved along its line in steps of this length.
const STEP: f64 = 2.0;

/// One end of a section's line.
#[derive(Clone, Copy)]
struct End {
    /// Of its stroke.
    start: DVec2,
    /// Away from the building, and the way that the section looks. Each is one millimetre long.
    out: DVec2,
    looking: DVec2,
}

pub fn draw(cx: &mut Annotating, marks: &[SectionMark]) -> Vec<StrokeSet> {
    let (view, millimetre) = (&cx.picture.sheet.view, cx.millimetre);
    let [mut strokes, mut bubbles] = [Pen::FIRM, Pen::NOTE].map(StrokeSet::new);
    let [min, max] = cx.extent;
    let around = Region::between(Plane::Wall, min, max);
    for mark in marks {
        let looking = -view.along_page(mark.plane.normal());
        let middle = min.midpoint(max);
        let middle = middle + looking * (view.on_page(mark.plane.frame.translation) - middle).dot(looking);
        for out in [looking.perp(), -looking.perp()] {
            let [from, to] = [-1.0, 1.0].map(|way| middle + out * way * min.distance(max));
            let edge = around.spans_along([from, to]).last().map(|span| from.lerp(to, span[1]));
            let at_edge =
                edge.map(|start| End { start, out: out * millimetre, looking: looking * millimetre });
            let Some(end) = at_edge.and_then(|end| end.settled(&cx.clearance, middle)) else { continue };
            let (stroke, bubble) = ([end.start, end.at(STROKE, 0.0)], end.bubble(mark, millimetre));
            cx.clearance.add_lines(&StrokeSet::of_segments(Pen::FIRM, [stroke]));
            cx.clearance.add_lines(&bubble);
            strokes.line(stroke);
            bubbles.lines.extend(bubble.lines);
            bubbles.solids.extend(bubble.solids);
            bubbles.labels.extend(bubble.labels);
        }
    }
    vec![strokes, bubbles]
}

impl End {
    fn at(&self, outward: f64, onward: f64) -> DVec2 {
        self.start + self.out * outward + self.looking * onward
    }

    /// Moved out until it is clear, and then as near to the `middle` of the plan as the other notes allow.
    fn settled(self, clearance: &Clearance, middle: DVec2) -> Option<Self> {
        let moved = |end: Self, steps: i32| Self { start: end.at(f64::from(steps) * STEP, 0.0), ..end };
        let is_free = |end: &Self| {
            let needed = rectangle(dvec2(-STEP, -RADIUS), dvec2(STROKE + 2.0 * RADIUS, RADIUS + TIP));
            clearance.is_clear(&needed.map(|corner| end.at(corner.x, corner.y)), Avoid::Everything)
        };
        let outside = (1..200).map(|steps| moved(self, steps)).find(is_free)?;
        let nearer = (0..500).map(|steps| moved(outside, -steps));
        nearer
            .take_while(|end| (end.at(-2.0 * STEP, 0.0) - middle).dot(end.out) > 0.0 && is_free(end))
            .last()
            .or(Some(outside))
    }

    fn bubble(&self, mark: &SectionMark, millimetre: f64) -> StrokeSet {
        let centre = self.at(STROKE + RADIUS, 0.0);
        let mut bubble = StrokeSet::new(Pen::NOTE);
        bubble.outline(circle(centre, RADIUS * millimetre));
        bubble.line([-RADIUS, RADIUS].map(|across| centre + DVec2::X * across * millimetre));
        let arrow = [(-2.2, -0.6), (0.0, 0.05), (2.2, -0.6), (0.0, TIP)];
        bubble.solid(arrow.map(|(aside, onward)| self.at(STROKE + RADIUS + aside, RADIUS + onward)));
        for (text, rise, size) in [(&mark.letter, 1.8, 3.0), (&mark.sheet.to_string(), -1.8, 2.4)] {
            bubble.labels.push(Label::centred(
                text,
                centre + DVec2::Y * rise * millimetre,
                DVec2::X,
                size * millimetre,
            ));
        }
        bubble
    }
}
