//! What lies within walls, for what brings no record of that: which way a plain door faces, and whether a wall is external.

use super::element::{Element, HALF_TURN};
use crate::geometry::{Bounds, Bvh, planar};
use crate::shape::{Class, Item};
use glam::{DAffine3, DMat3, DVec3};
use std::f64::consts::PI;

/// A point is indoors if all but one of so many level rays meet a wall. The one may pass through a gap.
const RAYS: usize = 8;
/// In metres. A wall is also sounded this far from its top and its foot, which passes over or under its openings.
const LINTEL: f64 = 0.04;
/// How far in front of a door or a wall, and behind it, a point is tried.
const STEP: f64 = 0.6;

/// The solids of all walls.
pub struct Enclosure {
    walls: Vec<Wall>,
    tree: Bvh,
}

struct Wall {
    part: Item,
    into_mesh: DAffine3,
    bounds: Bounds,
}

impl Enclosure {
    pub fn of(elements: &[Element]) -> Self {
        let closes = |element: &&Element| matches!(element.class, Some(Class::Wall | Class::Panel));
        let parts =
            elements.iter().filter(closes).flat_map(|wall| &wall.parts).filter(|part| part.solid().is_some());
        let wall = |part: &Item| Wall {
            part: part.clone(),
            into_mesh: part.matrix().inverse(),
            bounds: part.rough_bounds(),
        };
        let walls: Vec<Wall> = parts.map(wall).collect();
        Self { tree: Bvh::new(walls.iter().map(|wall| wall.bounds)), walls }
    }

    /// The distances between which a level ray is within walls, as if those had no openings. `way` has a length of one.
    pub fn spans(
        &self,
        from: DVec3,
        way: DVec3,
        reach: f64,
        counts: impl Fn(&Item) -> bool,
    ) -> Vec<[f64; 2]> {
        /// The layers of one wall may have a cavity between them.
        const CAVITY: f64 = 0.16;
        let mut spans = Vec::new();
        self.tree.along(from, from + way * reach, 0.0, |index| {
            let Wall { part, into_mesh, bounds } = &self.walls[index];
            let Some(mesh) = part.solid().filter(|_| counts(part)) else { return };
            for level in [bounds.min.y + LINTEL, from.y, bounds.max.y - LINTEL] {
                let own = mesh
                    .spans(into_mesh.transform_point3(from.with_y(level)), into_mesh.transform_vector3(way));
                spans.extend(own.into_iter().filter(|[entry, exit]| *exit > 0.0 && *entry < reach));
            }
        });
        planar::joined_spans(spans, CAVITY)
    }

    /// By the walls of one building, which lie within `extent`.
    fn is_indoors(&self, point: DVec3, extent: &Bounds, counts: impl Fn(&Item) -> bool) -> bool {
        let is_own = |part: &Item| part.rough_bounds().touches(extent) && counts(part);
        let is_open = |ray: &usize| {
            // The odd start keeps rays off the faces of walls that are square to the axes.
            let way = DMat3::from_rotation_y(0.2 + 2.0 * PI * *ray as f64 / RAYS as f64).x_axis;
            let to_edge = (DVec3::select(way.cmpgt(DVec3::ZERO), extent.max, extent.min) - point) / way;
            self.spans(point, way, to_edge.x.min(to_edge.z).max(0.0), is_own).is_empty()
        };
        extent.gap_squared(point) == 0.0 && (0..RAYS).filter(is_open).nth(1).is_none()
    }

    /// Whether it is indoors in front of an element, and behind it. It must have its size.
    pub fn sides_of(&self, element: &Element, extent: &Bounds, counts: impl Fn(&Item) -> bool) -> [bool; 2] {
        let Bounds { min, max } = element.size.bounds;
        let middle = element.size.bounds.centre().with_y(max.y - 2.0 * LINTEL);
        let points = [max.z + STEP, min.z - STEP]
            .map(|z| element.measuring_frame().transform_point3(middle.with_z(z)));
        points.map(|point| self.is_indoors(point, extent, &counts))
    }

    /// Whether an element has the open air on some side. The walls that stand on a closed line have it on their outside,
    /// unless other walls stand round them.
    pub fn is_external(&self, element: &Element, extent: &Bounds) -> bool {
        let line = element.side.as_ref().map(|side| &*side.line).or_else(|| element.lines().next());
        let recorded = line.filter(|_| element.is(Class::Wall)).and_then(|line| line.is_external);
        let is_its_own = |part: &Item| {
            let shares_line = |own: &crate::shape::WallLine| {
                part.wall_lines().iter().any(|other| other.what.line.key() == own.line.key())
            };
            recorded.is_some() && line.is_some_and(shares_line)
        };
        recorded != Some(false) && self.sides_of(element, extent, |part| !is_its_own(part)) != [true; 2]
    }
}

/// The bounds of each building's elements.
pub fn extents(elements: &[Element], buildings: usize) -> Vec<Bounds> {
    let mut extents = vec![Bounds::EMPTY; buildings];
    for element in elements {
        element
            .place
            .iter()
            .for_each(|place| extents[place.building] = extents[place.building].union(element.bounds));
    }
    extents
}

/// Turns about each upright window or door that was made on no frame and faces indoors, so that +Z leads out.
pub fn face_outward(elements: &mut [Element], buildings: usize) {
    let is_on_no_frame = |element: &Element| {
        element.fills_opening()
            && element.is_upright()
            && element.record().is_some_and(|record| record.foot.is_none())
    };
    if !elements.iter().any(is_on_no_frame) {
        return;
    }
    let (enclosure, extents) = (Enclosure::of(elements), extents(elements, buildings));
    for element in elements.iter_mut().filter(|element| is_on_no_frame(element)) {
        let Some(place) = element.place else { continue };
        if enclosure.sides_of(element, &extents[place.building], |_| true) == [true, false] {
            element.frame *= HALF_TURN;
            element.size.bounds = element.size.bounds.transformed(&HALF_TURN);
        }
    }
}
