//! The gross areas of spaces that were drawn between their walls, and bring no record of those.

use super::element::Element;
use super::enclosure::Enclosure;
use super::error::TakeoffError;
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::{Bounds, Bvh, Plane, Region, SURVEY, planar};
use crate::shape::Class;
use glam::{DVec2, DVec3};
use rayon::prelude::*;

/// In metres. What is thicker is no wall of the room's, but one that runs away from it.
const THICKEST_WALL: f64 = 1.0;
/// Walls are sought at this height over the floor, and at places this far apart.
const WAIST: f64 = 1.0;
const SPACING: f64 = 1.0;
const MOST_PLACES: f64 = 64.0;

struct Floor<'a> {
    space: &'a Element,
    /// In the space's frame.
    plan: Region,
}

/// For each element, the area between a space and the outside of its outer walls or the middle of its inner ones.
pub fn shares_of_walls(elements: &[Element]) -> Result<Vec<f64>, TakeoffError> {
    let is_unrecorded = |element: &Element| element.is(Class::Space) && element.parts[0].room().is_none();
    if !elements.iter().any(is_unrecorded) {
        return Ok(vec![0.0; elements.len()]);
    }
    let floor = |space| {
        let space: &Element = space;
        let meshes =
            space.meshes().filter(|_| space.is(Class::Space)).map(|(_, mesh, matrix)| (mesh, matrix));
        let plan = silhouette(meshes, Plane::Plan).map_err(|cause| TakeoffError::of(space, cause))?;
        Ok(plan.map(|plan| Floor { space, plan }))
    };
    let floors: Vec<Option<Floor>> = elements.par_iter().map(floor).collect::<Result<_, TakeoffError>>()?;
    let reach = |floor: &Floor| {
        floor.space.bounds.union(Bounds::of([floor.space.bounds.min + DVec3::Y * 2.0 * WAIST]))
    };
    let tree = Bvh::new(floors.iter().map(|floor| floor.as_ref().map_or(Bounds::EMPTY, reach)));
    let is_in_a_room = |point: DVec3| {
        let holds = |floor: &Floor| {
            floor.plan.contains(Plane::Plan.project(floor.space.frame.inverse().transform_point3(point)))
        };
        tree.near(&Bounds::of([point])).into_iter().filter_map(|index| floors[index].as_ref()).any(holds)
    };
    let enclosure = Enclosure::of(elements);
    let share =
        |floor: &Floor| floor.plan.rings.iter().map(|ring| floor.band(ring, &enclosure, is_in_a_room)).sum();
    Ok(floors
        .par_iter()
        .map(|floor| floor.as_ref().filter(|floor| is_unrecorded(floor.space)).map_or(0.0, share))
        .collect())
}

impl Floor<'_> {
    /// The area that one ring gains, with mitres at its corners.
    fn band(&self, ring: &[DVec2], enclosure: &Enclosure, is_in_a_room: impl Fn(DVec3) -> bool) -> f64 {
        let side = |[from, to]: [DVec2; 2]| (to - from, self.depths([from, to], enclosure, &is_in_a_room));
        let sides: Vec<(DVec2, Vec<f64>)> = planar::around(ring).map(side).collect();
        let mut area = 0.0;
        for (index, (way, own)) in sides.iter().enumerate() {
            let (onward, next) = &sides[(index + 1) % sides.len()];
            area += way.length() * own.iter().sum::<f64>() / own.len() as f64;
            area += mitre_area(way.angle_to(*onward), own[own.len() - 1], next[0]);
        }
        area
    }

    /// How far the gross area reaches past one side, at even places along it.
    fn depths(
        &self,
        [from, to]: [DVec2; 2],
        enclosure: &Enclosure,
        is_in_a_room: impl Fn(DVec3) -> bool,
    ) -> Vec<f64> {
        let Element { frame, bounds, .. } = self.space;
        let out = frame.transform_vector3(Plane::Plan.lift(-(to - from).normalize_or_zero().perp()));
        let count = (from.distance(to) / SPACING).ceil().clamp(1.0, MOST_PLACES);
        let depth_at = |place: usize| {
            let point = Plane::Plan.lift(from.lerp(to, (place as f64 + 0.5) / count));
            let point = frame.transform_point3(point).with_y(bounds.min.y + WAIST);
            let [entry, exit] = *enclosure.spans(point, out, THICKEST_WALL, |_| true).first()?;
            let is_shared = is_in_a_room(point + out * (exit + 2.0 * SURVEY));
            let depth = if is_shared { entry.midpoint(exit).max(0.0) } else { exit };
            (entry < 2.0 * SURVEY && exit < THICKEST_WALL).then_some(depth)
        };
        let depths: Vec<Option<f64>> = (0..count as usize).map(depth_at).collect();
        // Where a wall meets it from behind, the side is as deep as it is beside that.
        let is_mostly_walled = 2 * depths.iter().flatten().count() > depths.len();
        let elsewhere = depths.iter().flatten().copied().reduce(f64::min).filter(|_| is_mostly_walled);
        depths.into_iter().map(|depth| depth.or(elsewhere).unwrap_or(0.0)).collect()
    }
}

/// Of the kite between two bands that meet at a turn. It is negative at an inner corner, where they overlap.
fn mitre_area(turn: f64, before: f64, after: f64) -> f64 {
    let (sin, cos) = turn.sin_cos();
    // Sides that nearly run on have no mitre to speak of.
    if sin.abs() > 0.3 { (before * after - (before * before + after * after) * cos / 2.0) / sin } else { 0.0 }
}
