//! The falls of a roof plan: an arrow down each slope, with its pitch.

use super::context::Annotating;
use crate::base::words::rounded;
use crate::exchange::drawing::clearance::Avoid;
use crate::exchange::drawing::layer::{Label, Pen, StrokeSet};
use crate::exchange::drawing::picture::Slope;
use glam::dvec2;

const TEXT: f64 = 2.5;
const HALF_ARROW: f64 = 5.0;

pub fn draw(cx: &mut Annotating) -> Vec<StrokeSet> {
    let millimetre = cx.millimetre;
    let mut notes = StrokeSet::new(Pen::NOTE);
    for Slope { middle, downhill, pitch } in &cx.picture.slopes {
        let at = |along: f64, aside: f64| middle + downhill.rotate(dvec2(along, aside)) * millimetre;
        let room = [at(-HALF_ARROW, -4.0), at(HALF_ARROW, -4.0), at(HALF_ARROW, 4.0), at(-HALF_ARROW, 4.0)];
        if !cx.clearance.is_clear(&room, Avoid::Everything) {
            continue;
        }
        let text = format!("{}°", rounded(*pitch, 1));
        let level = Label::centred(&text, *middle, *downhill, TEXT * millimetre);
        let label = Label { at: level.at + level.along.perp() * 1.8 * millimetre, ..level };
        cx.clearance.add_text(&label);
        notes.labels.push(label);
        notes.line([at(-HALF_ARROW, 0.0), at(HALF_ARROW, 0.0)]);
        notes.solid([at(HALF_ARROW, 0.0), at(HALF_ARROW - 2.0, 0.6), at(HALF_ARROW - 2.0, -0.6)]);
    }
    vec![notes]
}
