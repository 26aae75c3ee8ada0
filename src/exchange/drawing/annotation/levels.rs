//! The levels of floors, eaves and ridges, beside a section or an elevation, and the ground line.

use super::context::Annotating;
use crate::exchange::drawing::clearance::Avoid;
use crate::exchange::drawing::font;
use crate::exchange::drawing::layer::{Align, Label, Pen, StrokeSet};
use crate::exchange::drawing::subject::Subject;
use crate::exchange::takeoff::Element;
use crate::geometry::{Bounds, SURVEY, triangle};
use crate::shape::Class;
use glam::{DVec2, dvec2};

const TEXT: f64 = 2.5;
/// How far the ground line runs past the building, and the levels stand from it.
const GROUND: f64 = 6.0;
const GAP: f64 = 9.0;
/// A level that is too near to another stands in the next column, of so many.
const COLUMNS: usize = 2;
/// The cosine of the least slope of a pitched roof, 5°.
const LEAST_PITCH: f64 = 0.996;

pub fn draw(cx: &mut Annotating) -> Vec<StrokeSet> {
    let Annotating { subject, picture, millimetre, .. } = *cx;
    let [min, max] = picture.extent;
    let base = picture.sheet.view.plane.frame.translation.y;
    let storeys = subject.storeys();
    let has_storeys =
        storeys.iter().any(|storey| storey.value.is_some()) || subject.of_class(Class::Wall).next().is_some();
    let floors = storeys.iter().filter(|storey| has_storeys && !storey.is_roof);
    let mut levels: Vec<(f64, String)> = floors.map(|storey| (storey.level, storey.name())).collect();
    levels.extend(roof_levels(subject));
    levels.retain(|(level, _)| (min.y - 1.0..max.y + SURVEY).contains(&(level - base)));
    if levels.is_empty() {
        levels.push((min.y + base, String::new()));
    }
    // A ridge's capping is no level of its own.
    let top = subject.built.map_or(max.y + base, |built| built.max.y);
    if top < max.y + base + SURVEY && levels.iter().all(|(level, _)| top - level > 0.2) {
        levels.push((top, if subject.built.is_some() { "Top" } else { "" }.to_owned()));
    }

    let text = |(level, name): &(f64, String)| {
        let figure = match (level * 1e3).round() / 1e3 {
            0.0 => "±0.000".to_owned(),
            level => format!("{level:+.3}").replace('-', "−"),
        };
        format!("{figure}  {}", font::fitted(name, 1.0, 12.0).0).trim_end().to_owned()
    };
    let width = levels.iter().map(|level| font::width(&text(level)) * TEXT).fold(0.0, f64::max) + 5.0;
    let mut notes = StrokeSet::new(Pen::NOTE);
    for level in &levels {
        let at = |column: usize, offset: DVec2| {
            dvec2(max.x, level.0 - base)
                + (offset + DVec2::X * (GAP + column as f64 * (width + 3.0))) * millimetre
        };
        let room = |column: usize| {
            [dvec2(0.0, 0.05), dvec2(width, 0.05), dvec2(width, 3.1), dvec2(0.0, 3.1)]
                .map(|corner| at(column, corner))
        };
        let Some(column) =
            (0..COLUMNS).find(|&column| cx.clearance.is_clear(&room(column), Avoid::Everything))
        else {
            continue;
        };
        let mut mark = StrokeSet::new(Pen::NOTE);
        mark.line([0.0, width].map(|along| at(column, DVec2::X * along)));
        mark.solid([dvec2(2.0, 0.0), dvec2(3.1, 1.9), dvec2(0.9, 1.9)].map(|corner| at(column, corner)));
        let label = Label::level(&text(level), at(column, dvec2(4.5, 0.8)), TEXT * millimetre, Align::Start);
        cx.clearance.add_lines(&mark);
        cx.clearance.add_text(&label);
        notes.lines.extend(mark.lines);
        notes.solids.extend(mark.solids);
        notes.labels.push(label);
    }

    let mut ground = StrokeSet::new(Pen::FIRM);
    let ground_floor = storeys
        .iter()
        .find(|storey| storey.value.as_ref().is_none_or(|value| value.as_number() == Some(0.0)));
    let level = ground_floor.filter(|_| has_storeys && !picture.has_ground).map(|storey| storey.level - base);
    if let Some(level) = level.filter(|level| (min.y - 1.0..min.y + 1.0).contains(level)) {
        ground.line(
            [min.x - GROUND * millimetre, max.x + GROUND * millimetre].map(|along| dvec2(along, level)),
        );
    }
    vec![ground, notes]
}

/// Of the largest roof: its eaves and its ridge, or the top of a flat one.
fn roof_levels(subject: &Subject) -> Vec<(f64, String)> {
    let area = |roof: &&Element| roof.bounds.size().x * roof.bounds.size().z;
    // A gutter may reach farther than its roof, but has far less in it.
    let bulk = |roof: &&Element| area(roof) * roof.parts.iter().map(|part| part.area()).sum::<f64>();
    let Some(roof) = subject.of_class(Class::Roof).max_by(|a, b| bulk(a).total_cmp(&bulk(b))) else {
        return Vec::new();
    };
    let mut upward = Vec::new();
    for (_, mesh, matrix) in roof.meshes() {
        for corners in (0..mesh.triangles.len())
            .map(|index| mesh.points(index).map(|point| matrix.transform_point3(point)))
        {
            let (normal, size) =
                (triangle::cross(corners) * matrix.matrix3.determinant().signum()).normalize_and_length();
            upward.extend((normal.y > 0.05).then_some((normal.y < LEAST_PITCH, size, corners)));
        }
    }
    let size_of =
        |is_pitched: bool| upward.iter().filter(|face| face.0 == is_pitched).map(|face| face.1).sum::<f64>();
    let is_pitched = size_of(true) > size_of(false);
    let surface = Bounds::of(upward.iter().filter(|face| face.0 == is_pitched).flat_map(|face| face.2));
    let levels: &[(f64, &str)] = match is_pitched {
        _ if surface.is_empty() => &[],
        true => &[(surface.min.y, "Eaves"), (surface.max.y, "Ridge")],
        false => &[(surface.max.y, "Roof")],
    };
    levels.iter().map(|(level, name)| (level + roof.frame.translation.y, (*name).to_owned())).collect()
}
