//! Which annotation a sheet gets, and in what order. Earlier notes have the first choice of places.

use super::context::Annotating;
use super::sections::{self, SectionMark};
use super::{dimensions, falls, levels, marks, materials, rooms, site, stairs, swings};
use crate::exchange::drawing::clearance::Clearance;
use crate::exchange::drawing::layer::{self, Layer, Pen, StrokeSet};
use crate::exchange::drawing::layout::{Annotation, Layout};
use crate::exchange::drawing::picture::Picture;
use crate::exchange::drawing::subject::Subject;
use crate::exchange::drawing::view::SheetKind::{Elevation, FloorPlan, RoofPlan, Section, SitePlan};
use crate::geometry::planar;

type Draw<'a> = &'a dyn Fn(&mut Annotating) -> Vec<StrokeSet>;

pub fn notes(
    subject: &Subject,
    picture: &Picture,
    marks: &[SectionMark],
    millimetre: f64,
    layout: &Layout,
) -> Vec<Layer> {
    let kinds: [(_, _, &[_], Draw); 16] = [
        (Annotation::SitePlan, "contours", &[SitePlan], &site::contours),
        (Annotation::SitePlan, "boundary", &[SitePlan], &site::boundaries),
        (Annotation::Materials, "courses", &[Elevation], &materials::courses),
        (Annotation::Swings, "swings", &[FloorPlan], &swings::draw),
        (Annotation::Swings, "swings", &[Elevation], &swings::in_elevation),
        (Annotation::Stairs, "stairs", &[FloorPlan], &stairs::draw),
        (Annotation::Dimensions, "dimensions", &[FloorPlan], &dimensions::draw),
        (Annotation::Levels, "falls", &[RoofPlan], &falls::draw),
        (Annotation::Materials, "materials", &[Elevation], &materials::names),
        (Annotation::Marks, "marks", &[FloorPlan], &marks::in_plan),
        (Annotation::Marks, "marks", &[Elevation], &marks::in_elevation),
        (Annotation::Spaces, "spaces", &[FloorPlan, Section], &rooms::draw),
        (Annotation::Levels, "levels", &[Elevation, Section], &levels::draw),
        (Annotation::SectionLines, "sections", &[FloorPlan, RoofPlan], &|cx| sections::draw(cx, marks)),
        (Annotation::Materials, "key", &[FloorPlan, Section, Elevation], &materials::key),
        (Annotation::Levels, "floor", &[FloorPlan], &levels::of_floor),
    ];
    let obstacles = || picture.obstacles();
    let clearance = Clearance::new(picture.extent, &obstacles);
    let mut cx = Annotating { subject, picture, millimetre, clearance, extent: picture.extent };
    let is_coarse = subject.is_coarse(layout);
    let mut layers = Vec::new();
    for (annotation, name, sheets, draw) in kinds {
        let is_fine = matches!(annotation, Annotation::Swings | Annotation::Marks | Annotation::Stairs);
        if (is_fine && is_coarse) || !layout.shows(annotation) || !sheets.contains(&picture.sheet.kind) {
            continue;
        }
        let Some(layer) = Layer::of(format!("notes-{name}"), draw(&mut cx)) else { continue };
        // Text may lie over faint lines.
        let firm = layer.stroke_sets.iter().filter(|own| own.pen != Pen::FAINT && own.pen != Pen::PAPER);
        firm.for_each(|stroke_set| cx.clearance.add_lines(stroke_set));
        cx.extent = planar::extent(cx.extent.into_iter().chain(layer::extent([&layer])));
        layers.push(layer);
    }
    layers
}
