//! Materials: their courses and their names in an elevation, and the key to a sheet's hatches.

use super::context::Annotating;
use crate::base::words::capitalised;
use crate::exchange::drawing::clearance::Avoid;
use crate::exchange::drawing::font;
use crate::exchange::drawing::layer::{Align, Label, Pen, StrokeSet, circle};
use crate::exchange::drawing::picture::Courses;
use crate::geometry::planar::rectangle;
use glam::{DVec2, dvec2};

const TEXT: f64 = 2.5;
/// No name is wider.
const WIDEST_NAME: f64 = 45.0;
/// Closer courses are thinned out.
const CLOSEST_COURSES: f64 = 0.7;
const SWATCH: DVec2 = dvec2(8.0, 4.0);

pub fn courses(cx: &mut Annotating) -> Vec<StrokeSet> {
    let thinned = |Courses { spacing, lines }: &'_ Courses| {
        let every = (CLOSEST_COURSES * cx.millimetre / spacing).ceil() as i64;
        Vec::from_iter(lines.iter().filter(|(course, _)| course % every == 0).map(|(_, ends)| *ends))
    };
    vec![StrokeSet::of_segments(Pen::FAINT, cx.picture.facade.courses.iter().flat_map(thinned))]
}

/// Each stands to the left of the picture, on a leader to a dot on its material.
pub fn names(cx: &mut Annotating) -> Vec<StrokeSet> {
    let millimetre = cx.millimetre;
    let left = cx.extent[0].x - 8.0 * millimetre;
    let mut notes = StrokeSet::new(Pen::NOTE);
    for (name, places) in &cx.picture.facade.materials {
        let (name, size) = font::fitted(&capitalised(name), TEXT * millimetre, WIDEST_NAME * millimetre);
        let label = |place: DVec2| {
            Label::level(&name, dvec2(left - millimetre, place.y - 0.35 * size), size, Align::End)
        };
        let mut places = places.clone();
        places.retain(|&place| cx.clearance.is_clear(&label(place).footprint(), Avoid::WallsAndText));
        // The shortest leader crosses least, and a dot on an edge could mean either side of it.
        let is_by_edge = |place: &DVec2| {
            let around = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].map(|way| place + way * millimetre);
            !cx.clearance.is_clear(&around, Avoid::Everything)
        };
        let Some(place) =
            places.into_iter().min_by(|a, b| is_by_edge(a).cmp(&is_by_edge(b)).then(a.x.total_cmp(&b.x)))
        else {
            continue;
        };
        cx.clearance.add_text(&label(place));
        notes.labels.push(label(place));
        notes.line([place, place.with_x(left)]);
        notes.solid(circle(place, 0.4 * millimetre));
    }
    vec![notes]
}

/// In rows under all the rest.
pub fn key(cx: &mut Annotating) -> Vec<StrokeSet> {
    let millimetre = cx.millimetre;
    let [min, max] = cx.extent;
    let width = ((max.x - min.x) / millimetre).max(120.0);
    let mut names = StrokeSet::new(Pen::NOTE);
    let mut swatches = Vec::new();
    let mut corner = dvec2(0.0, -10.0);
    let hatched = cx.picture.hatches.iter().map(|(name, hatch)| (name.as_str(), hatch.tone, Some(*hatch)));
    let has_plain = cx.picture.has_plain_structure && !cx.picture.hatches.is_empty();
    for (name, fill, hatch) in
        hatched.chain(has_plain.then_some(("not specified", Pen::CUT_STRUCTURE.fill, None)))
    {
        let (name, size) = font::fitted(&capitalised(name), TEXT, WIDEST_NAME);
        let needed = SWATCH.x + 2.0 + font::width(&name) * size;
        if corner.x + needed > width {
            corner = dvec2(0.0, corner.y - SWATCH.y - 2.0);
        }
        let at = |offset: DVec2| min + (corner + offset) * millimetre;
        let mut swatch = StrokeSet { hatch, ..StrokeSet::new(Pen { fill, ..Pen::NOTE }) };
        swatch.solid(rectangle(DVec2::ZERO, SWATCH).map(at));
        swatches.push(swatch);
        names.label(&name, at(dvec2(SWATCH.x + 2.0, 1.1)), size * millimetre, Align::Start);
        corner.x += needed + 7.0;
    }
    swatches.into_iter().chain([names]).collect()
}
