//! The levels of the storeys, beside a section or an elevation, and the ground line.

use crate::exchange::drawing::font;
use crate::exchange::drawing::layer::{self, Align, Pen, StrokeSet};
use crate::exchange::drawing::subject::Subject;
use crate::exchange::drawing::view::Picture;
use crate::geometry::SURVEY;
use crate::shape::Class;
use glam::DVec2;

const TEXT: f64 = 2.5;
/// How far the ground line runs past the building, and the levels stand from it.
const GROUND: f64 = 6.0;
const GAP: f64 = 9.0;

pub fn draw(subject: &Subject, picture: &Picture, millimetre: f64) -> Vec<StrokeSet> {
    let [min, max] = layer::extent(&picture.layers);
    let storeys = subject.storeys();
    let has_storeys =
        storeys.iter().any(|storey| storey.value.is_some()) || subject.of_class(Class::Wall).next().is_some();
    let base = picture.sheet.view.plane.frame.translation.y;
    let mut levels: Vec<(f64, String)> =
        storeys.iter().filter(|_| has_storeys).map(|storey| (storey.level - base, storey.name())).collect();
    levels.retain(|(level, _)| (min.y - 1.0..max.y + SURVEY).contains(level));
    if levels.is_empty() {
        levels.push((min.y, String::new()));
    }
    levels.push((max.y, String::new()));
    levels.dedup_by(|upper, lower| upper.0 - lower.0 < 1.4 * TEXT * millimetre);

    let text = |(level, name): &(f64, String)| {
        let figure = match ((level + base) * 1e3).round() / 1e3 {
            0.0 => "±0.000".to_owned(),
            level => format!("{level:+.3}").replace('-', "−"),
        };
        format!("{figure}  {}", font::fitted(name, 1.0, 12.0).0).trim_end().to_owned()
    };
    let widest = levels.iter().map(|level| font::width(&text(level)) * TEXT).fold(0.0, f64::max);
    let mut notes = StrokeSet::new(Pen::NOTE);
    for level in &levels {
        let at = |along: f64, up: f64| DVec2::new(max.x, level.0) + DVec2::new(GAP + along, up) * millimetre;
        notes.line([at(0.0, 0.0), at(5.0 + widest, 0.0)]);
        notes.solid([at(2.0, 0.0), at(3.1, 1.9), at(0.9, 1.9)]);
        notes.label(&text(level), at(4.5, 0.8), TEXT * millimetre, Align::Start);
    }

    let mut ground = StrokeSet::new(Pen::FIRM);
    let ground_floor = storeys
        .iter()
        .find(|storey| storey.value.as_ref().is_none_or(|value| value.as_number() == Some(0.0)));
    if let Some(storey) =
        ground_floor.filter(|_| has_storeys && subject.of_class(Class::Terrain).next().is_none())
    {
        let at = |along: f64| DVec2::new(along, storey.level - base);
        let [from, to] = [min.x - GROUND * millimetre, max.x + GROUND * millimetre];
        if (min.y - 1.0..min.y + 1.0).contains(&at(0.0).y) {
            ground.line([at(from), at(to)]);
        }
    }
    vec![ground, notes]
}
