//! Where a set's sections are: a stroke on each side of a plan, with an arrow the way that it looks and its letter.

use crate::exchange::drawing::layer::{Pen, StrokeSet};
use crate::exchange::drawing::view::View;
use crate::shape::CuttingPlane;
use glam::DVec2;

pub struct SectionMark {
    pub letter: String,
    plane: CuttingPlane,
}

impl SectionMark {
    /// The first is A. After Z comes A2.
    pub fn new(number: usize, plane: CuttingPlane) -> Self {
        let letter = char::from(b'A' + (number % 26) as u8);
        let letter = if number < 26 { letter.to_string() } else { format!("{letter}{}", number / 26 + 1) };
        Self { letter, plane }
    }
}

/// They stand outside `extent`.
pub fn draw(marks: &[SectionMark], view: &View, extent: [DVec2; 2], millimetre: f64) -> Vec<StrokeSet> {
    let mut strokes = StrokeSet::new(Pen::FIRM);
    let mut notes = StrokeSet::new(Pen::NOTE);
    let middle = extent[0].midpoint(extent[1]);
    let half = (extent[1] - extent[0]) / 2.0;
    for SectionMark { letter, plane } in marks {
        let looking = -view.along_page(plane.normal());
        let aside = (view.on_page(plane.frame.translation) - middle).dot(looking);
        if aside.abs() > half.dot(looking.abs()) {
            continue;
        }
        for out in [looking.perp(), -looking.perp()] {
            let edge = middle + looking * aside + out * half.dot(out.abs());
            let at = |outward: f64, onward: f64| edge + (out * outward + looking * onward) * millimetre;
            strokes.line([at(2.0, 0.0), at(8.0, 0.0)]);
            notes.solid([at(4.6, 0.0), at(8.0, 0.0), at(6.3, 2.6)]);
            notes.centred_label(letter, at(6.3, 5.4), DVec2::X, 4.0 * millimetre);
        }
    }
    vec![strokes, notes]
}
