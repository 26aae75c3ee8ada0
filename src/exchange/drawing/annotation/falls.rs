//! The notes of a roof plan: the levels of each face, and an arrow down each slope with its pitch.

use super::context::Annotating;
use super::levels::figure;
use crate::base::words::rounded;
use crate::exchange::drawing::clearance::Avoid;
use crate::exchange::drawing::layer::{Label, Pen, StrokeSet, readable_way};
use crate::exchange::drawing::picture::Slope;
use crate::geometry::planar::rectangle;
use glam::{DVec2, dvec2};

const TEXT: f64 = 2.3;
const HALF_ARROW: f64 = 4.0;
/// From the arrow to the middle of a text beside it.
const ASIDE: f64 = 1.9;

pub fn draw(cx: &mut Annotating) -> Vec<StrokeSet> {
    let millimetre = cx.millimetre;
    let mut notes = StrokeSet::new(Pen::NOTE);
    for &Slope { middle, downhill, pitch, levels: [lowest, highest] } in &cx.picture.slopes {
        let along = readable_way(downhill.unwrap_or(DVec2::X));
        let beside = |text: String, aside: f64| {
            [Label::centred(&text, middle + along.perp() * aside * millimetre, along, TEXT * millimetre)]
                .into_iter()
        };
        let Some(downhill) = downhill else {
            let level = beside(format!("Flat roof {}", figure(highest)), 0.0);
            notes.labels.extend(cx.clearance.place_avoiding(level, Avoid::Everything));
            continue;
        };
        let at = |point: DVec2| middle + downhill.rotate(point) * millimetre;
        if !cx
            .clearance
            .is_clear(&rectangle(dvec2(-HALF_ARROW, -0.6), dvec2(HALF_ARROW, 0.6)).map(at), Avoid::Everything)
        {
            continue;
        }
        let Some(pitch) =
            cx.clearance.place_avoiding(beside(format!("{}°", rounded(pitch, 1)), ASIDE), Avoid::Everything)
        else {
            continue;
        };
        let levels = beside(format!("{} to {}", figure(lowest), figure(highest)), -ASIDE - 0.4);
        notes
            .labels
            .extend([pitch].into_iter().chain(cx.clearance.place_avoiding(levels, Avoid::Everything)));
        notes.line([-HALF_ARROW, HALF_ARROW].map(|along| at(DVec2::X * along)));
        notes.solid(
            [dvec2(0.0, 0.0), dvec2(-2.0, 0.6), dvec2(-2.0, -0.6)]
                .map(|corner| at(corner + DVec2::X * HALF_ARROW)),
        );
    }
    vec![notes]
}
