//! What is under the pointer, and which node made it.

use super::Lens;
use crate::document::Wire;
use crate::editor::session::Session;
use crate::geometry::Bounds;
use crate::render::Drawing;
use crate::shape::{Geometry, Item, Knife};
use eframe::egui::Pos2;
use glam::DVec3;
use smol_str::SmolStr;

/// How near on screen the pointer must be to a path or a corner.
pub const REACH: f32 = 9.0;

pub struct Hit<'a> {
    pub item: &'a Item,
    pub point: DVec3,
    /// The corners of the triangle, or the ends of the segment.
    pub corners: [DVec3; 3],
}

/// The nearest item under the pointer that a section has left.
pub fn item_at<'a>(
    drawing: &'a Drawing,
    lens: &Lens,
    pointer: Pos2,
    knife: Option<Knife>,
) -> Option<Hit<'a>> {
    let (from, way) = lens.ray(pointer);
    let (mut nearest, mut best) = (f64::INFINITY, None);
    let earliest = if lens.camera.is_parallel { f64::NEG_INFINITY } else { 0.0 };
    for item in drawing.lists.iter().flat_map(|shapes| shapes.iter()) {
        let bounds = item.rough_bounds();
        if enters(&bounds.grown(f64::from(REACH) * lens.metres_at(bounds.centre())), from, way)
            .is_none_or(|reach| reach > nearest)
        {
            continue;
        }
        let matrix = item.matrix();
        let mut offer = |reach: f64, corners: [DVec3; 3]| {
            let point = from + way * reach;
            if earliest < reach
                && reach < nearest
                && knife.is_none_or(|knife| knife.normal().dot(point - knife.frame.translation) <= 0.0)
            {
                (nearest, best) = (
                    reach,
                    Some(Hit { item, point, corners: corners.map(|corner| matrix.transform_point3(corner)) }),
                );
            }
        };
        if let Some(mesh) = item.geometry.surface() {
            let back = matrix.inverse();
            let (from, way) = (back.transform_point3(from), back.transform_vector3(way));
            for corners in (0..mesh.triangles.len()).map(|triangle| mesh.points(triangle)) {
                pierces(corners, from, way).into_iter().for_each(|reach| offer(reach, corners));
            }
        } else if let Geometry::Path(path) = &item.geometry {
            for [a, b] in path.segments() {
                let [start, end] = [a, b].map(|end| matrix.transform_point3(end));
                let (axis, length) = (end - start).normalize_and_length();
                let point = start + axis * lens.along(pointer, start, axis).unwrap_or(0.0).clamp(0.0, length);
                if lens.project(point).is_some_and(|at| at.distance(pointer) < REACH) {
                    offer(way.dot(point - from), [a, b, b]);
                }
            }
        }
    }
    best
}

fn enters(bounds: &Bounds, from: DVec3, way: DVec3) -> Option<f64> {
    let [a, b] = [bounds.min, bounds.max].map(|corner| (corner - from) / way);
    Some(a.min(b).max_element()).filter(|&reach| reach <= a.max(b).min_element())
}

/// How far along a line it passes through a triangle.
fn pierces([a, b, c]: [DVec3; 3], from: DVec3, way: DVec3) -> Option<f64> {
    let sides =
        DVec3::from([(a, b), (b, c), (c, a)].map(|(start, end)| (start - from).cross(end - start).dot(way)));
    let normal = (b - a).cross(c - a);
    (sides.min_element() >= 0.0 || sides.max_element() <= 0.0)
        .then(|| normal.dot(a - from) / normal.dot(way))
        .filter(|reach| reach.is_finite())
}

/// The node on the canvas where an item's geometry first appears. Nodes that only shade or paint it are looked past.
pub fn maker(session: &Session, item: &Item) -> Option<SmolStr> {
    let graph = session.graph();
    let find = |wires: &[Wire], is_it: &dyn Fn(&Item) -> bool| {
        wires.iter().find_map(|wire| {
            Some((wire.node.clone(), session.flow(wire)?.shapes()?.iter().find(|other| is_it(other))?))
        })
    };
    let same_shape = |wires: &[Wire], item: &Item| {
        let key = item.geometry.key();
        find(wires, &|other| other.geometry.key() == key && other.id == item.id)
            .or_else(|| find(wires, &|other| other.geometry.key() == key))
    };
    let shown: Vec<Wire> =
        session.preview().cloned().into_iter().chain(graph.outputs().map(|(_, wire)| wire)).collect();
    let (mut node, mut item) = same_shape(&shown, item)?;
    // The report may be older than the graph, which may have a loop by now.
    for _ in graph.nodes() {
        let wires = graph.node(&node)?.wires();
        let only_finishes = session.outline.spec(&node).is_some_and(|spec| spec.family == "Finishing");
        let same_item =
            || find(&wires, &|other| only_finishes && other.id == item.id && other.frame == item.frame);
        let Some(earlier) = same_shape(&wires, item).or_else(same_item) else { break };
        (node, item) = earlier;
    }
    Some(node)
}
