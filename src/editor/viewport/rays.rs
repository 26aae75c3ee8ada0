//! What a ray meets in the scene.

use super::projection::Projection;
use crate::geometry::{Bounds, FLUSH, SURVEY, triangle};
use crate::render::Scene;
use crate::shape::{Class, CuttingPlane, Geometry, Item};
use eframe::egui::{Pos2, Vec2};
use glam::DVec3;

/// How near on screen the pointer must be to a path or a corner.
pub const REACH: f32 = 9.0;

pub struct RayHit {
    pub item: Item,
    pub point: DVec3,
    /// The corners of the triangle, or the ends of the segment.
    pub corners: [DVec3; 3],
}

/// As [`item_at`], but in plan a wall or a door is only a thin line, and so wins over the floor just beside it.
pub fn item_meant(
    scene: &Scene,
    projection: &Projection,
    pointer: Pos2,
    cut: Option<CuttingPlane>,
) -> Option<RayHit> {
    const ASIDE: [f32; 4] = [-2.0, 2.0, -4.0, 4.0];
    let hit = item_at(scene, projection, pointer, cut);
    let is_floor =
        hit.as_ref().is_none_or(|hit| matches!(hit.item.class(), Some(Class::Slab | Class::Space)));
    if cut.is_none() || !projection.camera.is_parallel || !is_floor {
        return hit;
    }
    let offsets = ASIDE.into_iter().flat_map(|aside| [Vec2::X * aside, Vec2::Y * aside]);
    let mut beside = offsets.filter_map(|offset| item_at(scene, projection, pointer + offset, cut));
    beside.find(|other| matches!(other.item.class(), Some(Class::Wall | Class::Door))).or(hit)
}

/// The nearest item under the pointer that a section has left.
pub fn item_at(
    scene: &Scene,
    projection: &Projection,
    pointer: Pos2,
    cut: Option<CuttingPlane>,
) -> Option<RayHit> {
    let (from, direction) = projection.ray(pointer);
    let earliest = if projection.camera.is_parallel { f64::NEG_INFINITY } else { 0.0 };
    let is_kept = |point: DVec3| cut.is_none_or(|cut| cut.normal().dot(point - cut.frame.translation) <= 0.0);
    let on_cut = cut.and_then(|cut| {
        projection.on_plane(pointer, cut.frame.translation - cut.normal() * FLUSH, cut.normal())
    });
    let mut nearest = f64::INFINITY;
    let mut best = None;
    // The farthest corner needs the widest margin.
    let entry = |bounds: &Bounds| {
        let metres =
            bounds.corners().map(|corner| projection.metres_at(corner)).into_iter().fold(0.0, f64::max);
        ray_box(&bounds.grown(f64::from(REACH) * metres), from, direction)
    };
    let chunks = scene.chunks.iter().filter(|chunk| entry(&chunk.bounds).is_some());
    for item in chunks.flat_map(|chunk| chunk.items.iter()) {
        if entry(&item.rough_bounds()).is_none_or(|distance| distance > nearest) {
            continue;
        }
        let matrix = item.matrix();
        let mut offer = |distance: f64, corners: [DVec3; 3]| {
            let point = from + direction * distance;
            if earliest < distance && distance < nearest && is_kept(point) {
                nearest = distance;
                best = Some(RayHit {
                    item: item.clone(),
                    point,
                    corners: corners.map(|corner| matrix.transform_point3(corner)),
                });
            }
        };
        if let Some(mesh) = item.geometry.surface() {
            let to_local = matrix.inverse();
            let from = to_local.transform_point3(from);
            let direction = to_local.transform_vector3(direction);
            for corners in (0..mesh.triangles.len()).map(|triangle| mesh.points(triangle)) {
                match triangle::along_line(corners, from, direction) {
                    Some(distance) if !item.is_air() => offer(distance, corners),
                    // A room is seen only by its floor, and a slab there comes first.
                    Some(distance) if triangle::cross(corners).normalize().y < -0.5 && direction.y < 0.0 => {
                        offer(distance + SURVEY / 10.0, corners)
                    }
                    _ => {}
                }
            }
            // The section's cap is no face of the solid that it closes.
            let on_cap = on_cut
                .map(|point| to_local.transform_point3(point))
                .filter(|_| !item.is_air() && item.solid().is_some());
            if let Some(point) = on_cap.filter(|&point| mesh.contains(point)) {
                offer((point - from).dot(direction) / direction.length_squared(), [point; 3]);
            }
        } else if let Geometry::Path(path) = &item.geometry {
            for [a, b] in path.segments() {
                let [start, end] = [a, b].map(|end| matrix.transform_point3(end));
                let (axis, length) = (end - start).normalize_and_length();
                let point =
                    start + axis * projection.along(pointer, start, axis).unwrap_or(0.0).clamp(0.0, length);
                if projection.project(point).is_some_and(|at| at.distance(pointer) < REACH) {
                    offer(direction.dot(point - from), [a, b, b]);
                }
            }
        }
    }
    best
}

/// The scene's items that reach into some bounds.
pub fn items_near(scene: &Scene, bounds: Bounds) -> impl Iterator<Item = Item> {
    let chunks = scene.chunks.iter().filter(move |chunk| chunk.bounds.touches(&bounds));
    chunks.flat_map(move |chunk| chunk.items.near(&bounds))
}

/// The share of the way from one point to another at which the first face lies, of the items that `counts` lets count,
/// and that face's normal.
pub fn first_face(
    scene: &Scene,
    [from, to]: [DVec3; 2],
    counts: impl Fn(&Item) -> bool,
) -> Option<(f64, DVec3)> {
    let swept = Bounds::of([from, to]).grown(FLUSH);
    let mut first: Option<(f64, DVec3)> = None;
    for item in items_near(scene, swept).filter(counts) {
        let Some(mesh) = item.geometry.surface() else { continue };
        let matrix = item.matrix();
        let [start, end] = [from, to].map(|point| matrix.inverse().transform_point3(point));
        mesh.tree().along(start, end, FLUSH, |triangle| {
            let corners = mesh.points(triangle);
            let share = triangle::along_line(corners, start, end - start);
            if let Some(share) =
                share.filter(|share| (0.0..=first.map_or(1.0, |first| first.0)).contains(share))
            {
                first = Some((
                    share,
                    triangle::cross(corners.map(|corner| matrix.transform_point3(corner)))
                        .normalize_or_zero(),
                ));
            }
        });
    }
    first
}

/// Of the highest surface straight under a point.
pub fn height_below(scene: &Scene, point: DVec3) -> Option<f64> {
    let foot = point.with_y(scene.bounds.min.y.min(point.y) - SURVEY);
    first_face(scene, [point, foot], |item| !item.is_air()).map(|(share, _)| point.lerp(foot, share).y)
}

/// How far along a line it enters a box.
fn ray_box(bounds: &Bounds, from: DVec3, direction: DVec3) -> Option<f64> {
    let [a, b] = [bounds.min, bounds.max].map(|corner| (corner - from) / direction);
    Some(a.min(b).max_element()).filter(|&distance| distance <= a.max(b).min_element())
}
