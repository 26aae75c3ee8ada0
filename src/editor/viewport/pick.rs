//! What is under the pointer, and which node made it.

use super::projection::Projection;
use crate::document::Wire;
use crate::editor::session::{PLACE_TAGS, Session, Target};
use crate::geometry::{Bounds, FLUSH, Plane, triangle};
use crate::render::Scene;
use crate::shape::{CuttingPlane, Geometry, Item};
use eframe::egui::Pos2;
use glam::DVec3;
use smol_str::SmolStr;

/// How near on screen the pointer must be to a path or a corner.
pub const REACH: f32 = 9.0;

/// How far from a bay's plane a point may be and still lie on it, in metres: as far as a wall is thick.
const ON_PANEL: f64 = 0.35;

pub struct RayHit {
    pub item: Item,
    pub point: DVec3,
    /// The corners of the triangle, or the ends of the segment.
    pub corners: [DVec3; 3],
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
    let mut nearest = f64::INFINITY;
    let mut best = None;
    // The farthest corner needs the widest margin.
    let entry = |bounds: &Bounds| {
        let metres =
            bounds.corners().map(|corner| projection.metres_at(corner)).into_iter().fold(0.0, f64::max);
        ray_box(&bounds.grown(f64::from(REACH) * metres), from, direction)
    };
    let chunks = scene.chunks.iter().filter(|chunk| entry(&chunk.bounds).is_some());
    for item in chunks.flat_map(|chunk| chunk.items.iter()).filter(|item| !item.is_air()) {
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
                if let Some(distance) = triangle::along_line(corners, from, direction) {
                    offer(distance, corners);
                }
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

/// Of the highest surface straight under a point.
pub fn height_below(scene: &Scene, point: DVec3) -> Option<f64> {
    let plumb_line = Bounds::of([point, point.with_y(scene.bounds.min.y.min(point.y))]).grown(FLUSH);
    let chunks = scene.chunks.iter().filter(|chunk| chunk.bounds.touches(&plumb_line));
    let mut least_drop = f64::INFINITY;
    for item in chunks.flat_map(|chunk| chunk.items.near(&plumb_line)) {
        let Some(mesh) = item.geometry.surface() else { continue };
        let to_local = item.matrix().inverse();
        let (from, down) = (to_local.transform_point3(point), to_local.transform_vector3(DVec3::NEG_Y));
        mesh.tree().along(from, from + down * plumb_line.size().y, FLUSH, |triangle| {
            let drop = triangle::along_line(mesh.points(triangle), from, down).filter(|&drop| drop >= 0.0);
            least_drop = least_drop.min(drop.unwrap_or(f64::INFINITY));
        });
    }
    least_drop.is_finite().then_some(point.y - least_drop)
}

/// How far along a line it enters a box.
fn ray_box(bounds: &Bounds, from: DVec3, direction: DVec3) -> Option<f64> {
    let [a, b] = [bounds.min, bounds.max].map(|corner| (corner - from) / direction);
    Some(a.min(b).max_element()).filter(|&distance| distance <= a.max(b).min_element())
}

/// What a click at a point would select: the bay or the side that lies there, or else the item that was hit.
/// A panel that is picked already gives way to its wall.
pub fn target(session: &Session, hit: &RayHit, skips_picked: bool) -> Option<Target> {
    let whole = shown_target(session, hit)?;
    let extent = |item: &Item| item.rough_bounds().size().length();
    let panel = panel_at(session, whole.point).filter(|panel| extent(&panel.item) < extent(&whole.item));
    Some(panel.filter(|panel| !(skips_picked && session.is_picked(panel))).unwrap_or(whole))
}

/// The item on the wire that shows it. Inside a group that is its like in the run that the canvas shows.
fn shown_target(session: &Session, hit: &RayHit) -> Option<Target> {
    let outputs = session.graph().outputs().map(|(_, wire)| wire);
    let wires: Vec<Wire> = session.preview().cloned().into_iter().chain(outputs).collect();
    let around = Bounds::of([hit.point]).grown(FLUSH).union(hit.item.rough_bounds());
    let itself = |wire: &Wire| {
        let near = session.shapes_on(wire).filter(|_| session.trail().is_empty())?.near(&around);
        let is_it = |item: &Item| item.identity == hit.item.identity && item.frame == hit.item.frame;
        Some((wire.clone(), near.into_iter().find(is_it)?))
    };
    let (wire, item) = wires.iter().find_map(itself).or_else(|| same_shape(session, &wires, &hit.item))?;
    let point = (item.frame * hit.item.frame.inverse()).transform_point3(hit.point);
    Some(Target { wire, item, point })
}

/// The smallest bay or side that a point lies on, from the nodes that divide a building's walls.
fn panel_at(session: &Session, point: DVec3) -> Option<Target> {
    let wires = session.graph().nodes().filter_map(|(name, _)| match session.kind_of(name) {
        "facade" => Some(Wire::named(name, "bays")),
        // These stand above the eaves, only to tell a roof which sides are meant.
        "sides" if session.subject_wire(name).is_some_and(|plan| plan.output.as_deref() == Some("top")) => {
            None
        }
        "sides" | "split" => Some(Wire::first_of(name)),
        _ => None,
    });
    let around = Bounds::of([point]).grown(ON_PANEL);
    let panels = wires.flat_map(|wire| {
        let near = session.shapes_on(&wire).map(|shapes| shapes.near(&around)).unwrap_or_default();
        near.into_iter().filter(|item| lies_on(item, point)).map(move |item| Target {
            wire: wire.clone(),
            item,
            point,
        })
    });
    panels.min_by(|a, b| a.item.area().total_cmp(&b.item.area()))
}

fn lies_on(panel: &Item, point: DVec3) -> bool {
    let local = panel.frame.inverse().transform_point3(point);
    panel.geometry.region().filter(|region| region.plane == Plane::Wall).is_some_and(|region| {
        let [min, max] = region.extent();
        local.z.abs() <= ON_PANEL && local.truncate().clamp(min, max) == local.truncate()
    })
}

fn find(session: &Session, wires: &[Wire], is_it: impl Fn(&Item) -> bool) -> Option<(Wire, Item)> {
    wires.iter().find_map(|wire| Some((wire.clone(), session.shapes_on(wire)?.iter().find(&is_it)?)))
}

fn same_shape(session: &Session, wires: &[Wire], item: &Item) -> Option<(Wire, Item)> {
    let key = item.geometry.key();
    // Another run of a group has other identities, and may face another way.
    let has_its_tags = |other: &Item| {
        let mut tags = other.tags.iter().filter(|(name, _)| PLACE_TAGS.contains(&name.as_str())).peekable();
        tags.peek().is_some() && tags.all(|(name, value)| item.tags.get(&name) == Some(value))
    };
    find(session, wires, |other| other.geometry.key() == key && other.identity == item.identity)
        .or_else(|| find(session, wires, |other| other.geometry.key() == key && has_its_tags(other)))
        .or_else(|| {
            find(session, wires, |other| other.geometry.key() == key && other.seed.is_related_to(item.seed))
        })
        .or_else(|| find(session, wires, |other| other.geometry.key() == key))
}

/// The node on the canvas where the geometry that was hit first appears. Nodes that only shade or paint it are looked
/// past.
pub fn maker(session: &Session, hit: &RayHit) -> Option<SmolStr> {
    let graph = session.graph();
    let Target { mut wire, mut item, .. } = shown_target(session, hit)?;
    // The report may be older than the graph, which may have a loop by now.
    for _ in graph.nodes() {
        let wires = graph.node(&wire.node)?.wires();
        let only_finishes = session.typed.spec(&wire.node).is_some_and(|spec| spec.family == "Finishing");
        let same_item = || {
            find(session, &wires, |other| {
                only_finishes && other.seed.is_related_to(item.seed) && other.frame == item.frame
            })
        };
        let Some(earlier) = same_shape(session, &wires, &item).or_else(same_item) else { break };
        (wire, item) = earlier;
    }
    Some(wire.node)
}
