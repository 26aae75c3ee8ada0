//! The levels of floors, eaves and ridges, beside a section or an elevation, and the ground line.

use super::context::Annotating;
use crate::exchange::drawing::clearance::Avoid;
use crate::exchange::drawing::font;
use crate::exchange::drawing::layer::{Align, Label, Pen, StrokeSet};
use crate::exchange::drawing::subject::Subject;
use crate::exchange::drawing::view::SheetKind;
use crate::exchange::takeoff::{Element, Storey};
use crate::geometry::planar::rectangle;
use crate::geometry::{Bounds, SURVEY, triangle};
use crate::shape::Class;
use glam::{DVec2, DVec3, dvec2};

const TEXT: f64 = 2.5;
/// How far the ground line runs past the building, and the levels stand from it.
const GROUND: f64 = 6.0;
const GAP: f64 = 9.0;
/// A level that is too near to another stands in the next column, of so many.
const COLUMNS: usize = 2;
/// The cosine of the least slope of a pitched roof, 5°.
const NEARLY_FLAT: f64 = 0.996;

/// In metres, with its sign.
pub fn figure(level: f64) -> String {
    match (level * 1e3).round() / 1e3 {
        0.0 => "±0.000".to_owned(),
        level => format!("{level:+.3}").replace('-', "−"),
    }
}

/// Under a plan.
pub fn of_floor(cx: &mut Annotating) -> Vec<StrokeSet> {
    let mut notes = StrokeSet::new(Pen::NOTE);
    if let Some(floor) = cx.picture.sheet.floor.filter(|_| cx.picture.levelled.is_none()) {
        let at = cx.extent[0] - DVec2::Y * 5.0 * cx.millimetre;
        notes.label(&format!("Floor level {}", figure(floor)), at, TEXT * cx.millimetre, Align::Start);
    }
    vec![notes]
}

pub fn draw(cx: &mut Annotating) -> Vec<StrokeSet> {
    let Annotating { picture, millimetre, .. } = *cx;
    let base = picture.sheet.view.plane.frame.translation.y;
    let levels = levels(cx, base);
    let text = |(level, name): &(f64, String)| {
        format!("{}  {}", figure(*level), font::fitted(name, 1.0, 12.0).0).trim_end().to_owned()
    };
    let width = levels.iter().map(|level| font::width(&text(level)) * TEXT).fold(0.0, f64::max) + 5.0;
    let mut notes = StrokeSet::new(Pen::NOTE);
    for level in &levels {
        let at = |column: usize, offset: DVec2| {
            dvec2(picture.extent[1].x, level.0 - base)
                + (offset + DVec2::X * (GAP + column as f64 * (width + 3.0))) * millimetre
        };
        let is_free = |&column: &usize| {
            cx.clearance.is_clear(
                &rectangle(dvec2(0.0, 0.05), dvec2(width, 3.1)).map(|corner| at(column, corner)),
                Avoid::Everything,
            )
        };
        let Some(column) = (0..COLUMNS).find(is_free) else { continue };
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
    vec![ground_line(cx, base), notes]
}

fn has_storeys(subject: &Subject) -> bool {
    subject.storeys().iter().any(|storey| storey.value.is_some())
        || subject.of_class(Class::Wall).next().is_some()
}

/// With their names, the most needed first. `base` is the level of the page's origin.
fn levels(cx: &Annotating, base: f64) -> Vec<(f64, String)> {
    let Annotating { subject, picture, .. } = *cx;
    let [lowest, highest] = picture.extent.map(|corner| corner.y + base);
    let storeys = if has_storeys(subject) { subject.storeys() } else { Vec::new() };
    let (heads, floors): (Vec<&Storey>, Vec<&Storey>) =
        storeys.into_iter().partition(|storey| storey.is_roof);
    let mut levels: Vec<(f64, String)> = floors.iter().map(|storey| (storey.level, storey.name())).collect();
    levels.extend(roof_levels(subject));
    for head in heads.into_iter().filter(|_| picture.sheet.kind == SheetKind::Section) {
        let is_new = levels.iter().all(|(level, _)| (level - head.level).abs() > 1e-3);
        levels.extend(is_new.then(|| (head.level, "Wall head".to_owned())));
    }
    levels.retain(|(level, _)| (lowest - 1.0..highest + SURVEY).contains(level));
    if levels.is_empty() {
        levels.push((lowest, String::new()));
    }
    // A ridge's capping is no level of its own.
    let top = subject.built.map_or(highest, |built| built.max.y);
    if top < highest + SURVEY && levels.iter().all(|(level, _)| top - level > 0.2) {
        levels.push((top, if subject.built.is_some() { "Top" } else { "" }.to_owned()));
    }
    levels
}

/// At the ground floor, if no ground is modelled.
fn ground_line(cx: &Annotating, base: f64) -> StrokeSet {
    let [min, max] = cx.picture.extent;
    let is_ground_floor =
        |storey: &&Storey| storey.value.as_ref().is_none_or(|value| value.as_number() == Some(0.0));
    let floor = cx
        .subject
        .storeys()
        .into_iter()
        .find(is_ground_floor)
        .filter(|_| has_storeys(cx.subject) && !cx.picture.has_ground);
    let level = floor.map(|storey| storey.level - base).filter(|level| (level - min.y).abs() < 1.0);
    let ends = [min.x - GROUND * cx.millimetre, max.x + GROUND * cx.millimetre];
    StrokeSet::of_segments(Pen::FIRM, level.map(|level| ends.map(|across| dvec2(across, level))))
}

/// Of the largest roof: its eaves and its ridge, or the top of a flat one.
fn roof_levels(subject: &Subject) -> Vec<(f64, String)> {
    let area = |roof: &&Element| roof.bounds.size().x * roof.bounds.size().z;
    // A gutter may reach farther than its roof, but has far less in it.
    let bulk = |roof: &&Element| area(roof) * roof.parts.iter().map(|part| part.area()).sum::<f64>();
    let Some(roof) = subject.of_class(Class::Roof).max_by(|a, b| bulk(a).total_cmp(&bulk(b))) else {
        return Vec::new();
    };
    let upness = |corners: &[DVec3; 3]| triangle::cross(*corners).normalize_or_zero().y;
    let triangles = roof.meshes().flat_map(|(_, mesh, matrix)| mesh.placed_triangles(matrix));
    let (pitched, flat): (Vec<_>, Vec<_>) =
        triangles.filter(|corners| upness(corners) > 0.05).partition(|corners| upness(corners) < NEARLY_FLAT);
    let size = |triangles: &[[DVec3; 3]]| {
        triangles.iter().map(|corners| triangle::cross(*corners).length()).sum::<f64>()
    };
    let levels = if size(&pitched) > size(&flat) {
        let Bounds { min, max } = Bounds::of(pitched.into_flattened());
        vec![(min.y, "Eaves"), (max.y, "Ridge")]
    } else {
        Vec::from_iter(flat.iter().flatten().map(|corner| corner.y).reduce(f64::max).map(|top| (top, "Roof")))
    };
    levels.into_iter().map(|(level, name)| (level + roof.frame.translation.y, name.to_owned())).collect()
}
