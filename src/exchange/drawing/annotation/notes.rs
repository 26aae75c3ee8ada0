//! Which annotation a view gets.

use super::sections::{self, SectionMark};
use super::{dimensions, labels, levels, swings};
use crate::exchange::drawing::layer::{self, Layer, StrokeSet};
use crate::exchange::drawing::layout::{Annotation, Layout};
use crate::exchange::drawing::subject::Subject;
use crate::exchange::drawing::view::Picture;

pub fn notes(
    subject: &Subject,
    picture: &Picture,
    sections: &[SectionMark],
    millimetre: f64,
    layout: &Layout,
) -> Vec<Layer> {
    let view = &picture.sheet.view;
    let is_floor_plan = view.is_plan() && view.is_cut;
    let mut layers: Vec<Layer> = Vec::new();
    let mut add = |kind: Annotation, applies: bool, name: &str, draw: &dyn Fn(&[Layer]) -> Vec<StrokeSet>| {
        if applies && layout.shows(kind) {
            layers.extend(Layer::of(format!("notes-{name}"), draw(&layers)));
        }
    };
    add(Annotation::Swings, is_floor_plan, "swings", &|_| vec![swings::draw(subject, view)]);
    add(Annotation::Marks, is_floor_plan, "marks", &|_| vec![labels::marks(subject, view, millimetre)]);
    add(Annotation::Spaces, view.is_cut, "spaces", &|earlier| {
        labels::spaces(subject, picture, earlier, millimetre)
    });
    add(Annotation::Dimensions, is_floor_plan, "dimensions", &|_| {
        dimensions::draw(subject, picture, millimetre)
    });
    add(Annotation::Levels, !view.is_plan(), "levels", &|_| levels::draw(subject, picture, millimetre));
    add(Annotation::SectionLines, view.is_plan(), "sections", &|earlier| {
        sections::draw(sections, view, layer::extent(picture.layers.iter().chain(earlier)), millimetre)
    });
    layers
}
