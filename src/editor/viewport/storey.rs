//! Looking into one storey. That is a level section, so the floor under any such section is the chosen one.

use super::projection::Projection;
use super::rays;
use crate::base::words::rounded;
use crate::editor::building::floors::{self, Floor};
use crate::editor::building::rooms;
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets;
use crate::geometry::{Bounds, triangle};
use crate::shape::{Class, Hand, Item, Opens, Operation, Scalar, Section};
use eframe::egui::*;
use glam::DVec3;
use indexmap::IndexMap;

/// How far above its floor a storey is cut, in metres: through its doors and its windows.
pub const CUT: f64 = 1.3;
/// How far beyond a floor rooms and doors are marked, so that those of its extensions are.
const EXTENSIONS: f64 = 10.0;
/// The usual width of a door's frame.
const JAMB: f64 = 0.07;
/// How far from a wall a room's label should be.
const CLEAR: f64 = 0.8;
const TRIANGLES_OF_A_BOX: usize = 12;
/// On screen, a room that is smaller than this has no label.
const LEAST_ROOM: f64 = 45.0;

fn level_in_world(session: &Session, floor: &Floor) -> f64 {
    session.evaluated.focus().host.transform_point3(floor.item.frame.translation).y
}

pub fn section_through(session: &Session, floor: &Floor) -> Section {
    let height = floor.item.storey.as_ref().map_or(CUT, |storey| storey.height);
    Section::Across { axis: 1, level: level_in_world(session, floor) + CUT.min(0.6 * height) }
}

pub fn chosen(session: &Session, section: Option<Section>) -> Option<Floor> {
    let Some(Section::Across { axis: 1, level }) = section else { return None };
    let is_cut =
        |floor: &Floor| {
            floor.item.storey.as_ref().is_some_and(|storey| {
                (0.0..storey.height).contains(&(level - level_in_world(session, floor)))
            })
        };
    floors::to_choose_from(session).into_iter().find(is_cut)
}

/// Writes the names of a floor's rooms, and draws the swings of its doors.
pub fn annotate(ui: &Ui, projection: &Projection, session: &Session, floor: &Floor) {
    let host = session.evaluated.focus().host;
    let Bounds { min, max } = floor.item.rough_bounds();
    let beside = DVec3::new(EXTENSIONS, 0.0, EXTENSIONS);
    let within = Bounds { min: min - beside + DVec3::Y * CUT / 2.0, max: max + beside + DVec3::Y * CUT };
    swings(ui, projection, rays::items_near(&session.evaluated.scene, within.transformed(&host)));
    let picked = session.picked().and_then(|picked| picked.last()).map(|(own, _)| own.identity);
    let with_area = |room: Item| (Some(room.identity) == picked, rooms::floor_area(session, &room), room);
    let mut rooms: Vec<(bool, f64, Item)> =
        rooms::near(session, &within).into_iter().map(with_area).collect();
    // Where labels would overlap, the picked room keeps its own, and then the larger.
    rooms.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let mut plates = Vec::new();
    for (is_picked, area, room) in rooms {
        let middle = host.transform_point3(middle_of(&room));
        let Some(at) =
            projection.project(middle).filter(|_| area.sqrt() > LEAST_ROOM * projection.metres_at(middle))
        else {
            continue;
        };
        let name =
            room.tags.get("room").filter(|name| *name != Scalar::EMPTY).map(|name| format!("{name}\n"));
        let label = format!("{}{} m²", name.unwrap_or_default(), rounded(area, 1));
        let Some(plate) = widgets::plate_clear_of(ui.painter(), at, Align2::CENTER_CENTER, label, &plates)
        else {
            continue;
        };
        plates.push(plate);
        // In plan, a room's own edges are hidden by its walls.
        if is_picked {
            ui.painter().rect_stroke(
                plate,
                theme::space::CORNER,
                Stroke::new(2.0, theme::HANDLE),
                StrokeKind::Outside,
            );
        }
    }
}

/// A point of its floor that is well within it.
pub fn middle_of(room: &Item) -> DVec3 {
    let bounds = room.rough_bounds();
    let middle = bounds.centre().with_y(bounds.min.y);
    let is_clear = [DVec3::X, DVec3::Z]
        .iter()
        .flat_map(|way| [*way, -way])
        .all(|way| rooms::holds(room, middle + way * CLEAR));
    let Some(mesh) = room.solid() else { return middle };
    if is_clear || mesh.triangles.len() <= TRIANGLES_OF_A_BOX {
        return middle;
    }
    let triangles = (0..mesh.triangles.len()).map(|index| mesh.points(index));
    let largest = triangles.min_by(|a, b| triangle::cross(*a).y.total_cmp(&triangle::cross(*b).y));
    largest.map_or(middle, |corners| room.matrix().transform_point3(corners.into_iter().sum::<DVec3>() / 3.0))
}

/// Draws on the floor how each door among some items opens.
pub fn swings(ui: &Ui, projection: &Projection, items: impl Iterator<Item = Item>) {
    // From lower down, a swing would seem to lie on the wall in front of it.
    const LEAST_PITCH: f64 = 72.0;
    if projection.camera.pitch < LEAST_PITCH {
        return;
    }
    // The widest part of a door is its frame.
    let mut frames: IndexMap<_, Item> = IndexMap::new();
    for part in items.filter(|item| item.class() == Some(Class::Door)) {
        let frame = frames
            .entry(part.element.as_ref().map(|element| element.identity))
            .or_insert_with(|| part.clone());
        if part.own_bounds().size().x > frame.own_bounds().size().x {
            *frame = part;
        }
    }
    for (frame, swing) in frames.values().filter_map(|frame| Some((frame, frame.swing()?))) {
        let Bounds { min, max } = frame.own_bounds();
        let width = max.x - min.x;
        let leaves = match (swing.operation.settled(true, width, width - 2.0 * JAMB), swing.hand) {
            (Operation::Double, _) => vec![(min.x, width / 2.0), (max.x, -width / 2.0)],
            (Operation::Hinged, Hand::Left) => vec![(min.x, width)],
            (Operation::Hinged, Hand::Right) => vec![(max.x, -width)],
            _ => continue,
        };
        let outward = if swing.opens == Opens::In { -1.0 } else { 1.0 };
        for (hinge, reach) in leaves {
            let hinge = min.midpoint(max).with_x(hinge).with_y(min.y);
            let tip = |step: u8| {
                let (sin, cos) = (f64::from(step) * 7.5).to_radians().sin_cos();
                hinge + DVec3::new(reach * cos, 0.0, outward * reach.abs() * sin)
            };
            let line = (0..=12)
                .map(tip)
                .chain([hinge])
                .filter_map(|point| projection.project(frame.frame.transform_point3(point)));
            ui.painter().line(line.collect(), Stroke::new(1.5, theme::SYMBOL));
        }
    }
}
