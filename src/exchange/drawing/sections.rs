//! Where a set's sections are cut.

use super::subject::Subject;
use crate::exchange::takeoff::Element;
use crate::geometry::{Plane, planar};
use crate::shape::{Class, CuttingPlane};
use glam::DVec3;

/// The cosine of the angle within which a section runs along a flight: five degrees.
const ALONG: f64 = 0.996;

/// The section plane of a saved view.
#[derive(Clone, PartialEq)]
pub struct SavedSection {
    pub name: String,
    pub plane: CuttingPlane,
}

/// The first flight of a stair, in the world.
struct Flight {
    middle: DVec3,
    /// Level and square to the way up. It leads away from the rest of the stair.
    aside: DVec3,
    /// Of the whole stair, along that.
    span: [f64; 2],
    /// A stair that turns must be seen from the side of its first flight, or its upper one is cut away.
    turns: bool,
}

impl Flight {
    fn of(subject: &Subject, stair: &Element, east: DVec3) -> Option<Self> {
        let stairway = subject.stairway(stair)?;
        if stairway.is_spiral() {
            // It has no flight to follow, so it is cut through its newel and square to the building.
            let reach = stair.bounds.size().x / 2.0;
            return Some(Self {
                middle: stair.bounds.centre(),
                aside: east,
                span: [-reach, reach],
                turns: false,
            });
        }
        let in_world = |point| stair.frame.transform_point3(Plane::Plan.lift(point));
        let [foot, next] = stairway.line.first_chunk()?.map(in_world);
        let aside = (next - foot).cross(DVec3::Y).try_normalize()?;
        let aside = if aside.dot(stair.bounds.centre() - foot) > 0.0 { -aside } else { aside };
        let corners =
            stairway.treads.iter().flat_map(|tread| tread.plan.points()).chain(stairway.line.iter().copied());
        let [min, max] =
            planar::extent(corners.map(|corner| glam::DVec2::splat((in_world(corner) - foot).dot(aside))));
        Some(Self { middle: foot, aside, span: [min.x, max.x], turns: stairway.turn() > 45.0 })
    }

    fn is_cut_by(&self, plane: &CuttingPlane) -> bool {
        let cosine = plane.normal().dot(self.aside);
        let offset = (plane.frame.translation - self.middle).dot(plane.normal()) / cosine;
        (if self.turns { cosine } else { cosine.abs() }) > ALONG
            && (self.span[0]..self.span[1]).contains(&offset)
    }
}

/// A section along a flight, unless a saved one is. Buildings with no stair get one across them, if none is saved.
pub fn through_a_stair(subject: &Subject, saved: &[SavedSection], east: DVec3) -> Option<SavedSection> {
    let stairs =
        subject.of_class(Class::Stair).filter_map(|stair| Some((stair, Flight::of(subject, stair, east)?)));
    let stairs: Vec<(&Element, Flight)> = stairs.collect();
    if stairs.iter().any(|(_, flight)| saved.iter().any(|section| flight.is_cut_by(&section.plane))) {
        return None;
    }
    // A stair between floors comes before the steps to a door.
    let tallest = stairs.iter().rev().max_by_key(|(stair, _)| stair.bounds.size().y.round() as i64);
    if let Some((_, Flight { middle, aside, .. })) = tallest {
        let is_taken = saved.iter().any(|section| section.name == "through the stair");
        return Some(SavedSection {
            name: if is_taken { "along the flight" } else { "through the stair" }.to_owned(),
            plane: CuttingPlane::new(middle.with_y(0.0), *aside),
        });
    }
    let has_section = saved.iter().any(|section| section.plane.plane == Plane::Wall);
    let area = |element: &&Element| Plane::Plan.project(element.bounds.size()).element_product();
    let largest = subject
        .takeoff
        .elements
        .iter()
        .filter(|element| element.is_structure())
        .max_by(|a, b| area(a).total_cmp(&area(b)));
    let bounds = largest.filter(|_| !has_section)?.bounds;
    let ways = [east, east.cross(DVec3::Y)];
    let lengthwise = ways[usize::from(ways[1].abs().dot(bounds.size()) > ways[0].abs().dot(bounds.size()))];
    // The very middle often lies in a wall or along a ridge.
    let place = bounds.centre().with_y(0.0) + lengthwise * lengthwise.abs().dot(bounds.size()) / 14.0;
    Some(SavedSection { name: "across the building".to_owned(), plane: CuttingPlane::new(place, lengthwise) })
}
