//! What a click on the model means, and which node made what was hit.

use super::rays::RayHit;
use super::storey;
use crate::document::Wire;
use crate::editor::building::{PLACE_TAGS, parts, picking, rooms};
use crate::editor::session::{Session, Target};
use crate::geometry::{Bounds, FLUSH, Plane, SURVEY};
use crate::shape::{Class, Item};
use glam::DVec3;

/// How far from a bay's plane a point may be and still lie on it, in metres: as far as a wall is thick.
const ON_PANEL: f64 = 0.35;

/// Picks an item of the model as a click on it would.
pub fn pick_item(session: &mut Session, item: &Item, adding: bool) {
    let point = if item.class() == Some(Class::Space) {
        storey::middle_of(item)
    } else {
        item.rough_bounds().centre()
    };
    let hit = RayHit { item: item.clone(), point, corners: [point; 3] };
    if let Some(target) = shown_target(session, &hit) {
        picking::pick(session, target, lineage(session, &hit), adding);
    }
}

/// What a click would select: the bay, the side or the room that lies there, or else the item that was hit.
/// One that is picked already gives way to its wall or its floor.
pub fn target(session: &Session, hit: &RayHit, skips_picked: bool) -> Option<Target> {
    let whole = shown_target(session, hit)?;
    let extent = |item: &Item| item.rough_bounds().size().length();
    let panel = || panel_at(session, &whole).filter(|panel| extent(&panel.item) < extent(&whole.item));
    let room = || {
        let (wire, item) = rooms::at(session, whole.point)?;
        ((whole.point.y - item.rough_bounds().min.y).abs() < SURVEY).then_some(Target {
            wire,
            item,
            point: whole.point,
        })
    };
    let part = match whole.item.class() {
        Some(Class::Wall) => panel(),
        Some(Class::Slab | Class::Space) => room(),
        None => panel().or_else(room),
        Some(_) => None,
    };
    Some(part.filter(|part| !(skips_picked && picking::is_picked(session, part))).unwrap_or(whole))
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
fn panel_at(session: &Session, &Target { point, item: ref wall, .. }: &Target) -> Option<Target> {
    let is_inner = wall.wall_lines().first().is_some_and(|line| line.what.is_external == Some(false));
    let is_of_it = move |panel: &Item| !is_inner || panel.tags.get("external") == Some(false.into());
    let around = Bounds::of([point]).grown(ON_PANEL);
    let panels = parts::panel_wires(session).flat_map(|wire| {
        let near = session.shapes_on(&wire).map(|shapes| shapes.near(&around)).unwrap_or_default();
        near.into_iter().filter(|item| lies_on(item, point) && is_of_it(item)).map(move |item| Target {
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

/// What was hit, on each wire by which it came: from the one on show, back to that of the node where its geometry first
/// appears. Nodes that only shade or paint it are looked past.
pub fn lineage(session: &Session, hit: &RayHit) -> Vec<Target> {
    let earlier = |Target { wire, item, point }: &Target| {
        let wires = session.graph().node(&wire.node)?.wires();
        let only_finishes = session.role(&wire.node).job.finishes();
        let is_it =
            |other: &Item| only_finishes && other.seed.is_related_to(item.seed) && other.frame == item.frame;
        let (wire, earlier) = same_shape(session, &wires, item).or_else(|| find(session, &wires, is_it))?;
        Some(Target {
            wire,
            point: (earlier.frame * item.frame.inverse()).transform_point3(*point),
            item: earlier,
        })
    };
    // The report may be older than the graph, which may have a loop by now.
    std::iter::successors(shown_target(session, hit), earlier).take(session.typed.specs.len()).collect()
}
