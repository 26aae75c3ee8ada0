//! Giving a stair a line of its own, so that it stays where it was put and can be moved.

use super::drawn::{Ring, round_lengths};
use super::filters;
use super::parts::Building;
use super::rooms::Room;
use crate::document::{Value, Wire};
use crate::editor::edits::{adding, exposing};
use crate::editor::session::Session;
use crate::geometry::skeleton::offset;
use crate::geometry::{FLUSH, SURVEY, triangle};
use crate::kinds::{idioms, stair_line};
use crate::node::{Handle, Job, Role, Thing};
use crate::shape::{Item, Shapes};
use glam::{DAffine3, DQuat, DVec3};
use smol_str::SmolStr;

/// The furthest that a stair's centre line lies from the line of a wall that it stands against, in metres.
const BESIDE_A_WALL: f64 = 1.1;

/// Whether a node fits itself into a room, or else follows a line.
pub fn can_follow_a_line(role: &Role) -> bool {
    role.input_for(Thing::Rooms).is_some_and(|input| role.input_for(Thing::Lines) == Some(input))
}

/// Adds a line along the wall that is nearest to where a room was clicked. `None` if no stair fits there.
pub fn add_line(session: &mut Session, room: &Room, name: &str) -> Option<Wire> {
    let building = Building::of(session, &room.floor.wire);
    let doors: Shapes =
        building.giving(session, Thing::Doors).iter().flat_map(|wire| session.items_on(wire)).collect();
    let place = room.space().cloned().or_else(|| within_walls(session, &building, &room.floor.item))?;
    let line = stair_line(&place, room.floor.item.storey.as_ref()?.height, &doors, room.point)?;
    let to_floor = room.floor.item.frame.inverse();
    let points: Vec<DVec3> =
        line.into_iter().map(|point| round_lengths(to_floor.transform_point3(point))).collect();
    let mut fields = idioms::polyline(&points, false);
    if let Some(tied) = tied_to_plan(session, &building, &room.floor.item, &points) {
        fields.set(idioms::POINTS, tied);
    }
    fields.set(idioms::ON, (&filters::of_floor(session, &room.floor)).into());
    Some(Wire::first_of(&adding::insert_node(session, &format!("{name} line"), fields)))
}

/// The points of a line, written so that it goes with the nearest walls where parameters place those.
fn tied_to_plan(session: &Session, building: &Building, floor: &Item, points: &[DVec3]) -> Option<Value> {
    let plan = Ring::of(session, &building.plan.node).filter(|plan| plan.is_closed)?;
    let matrix = floor.frame.inverse() * session.frame_of(&plan.node)?;
    let in_plan = DAffine3 { translation: matrix.translation.with_y(0.0), ..matrix };
    if !in_plan.abs_diff_eq(DAffine3::IDENTITY, FLUSH) {
        return None;
    }
    // The parameter of the nearest side that lies square to an axis, and its value.
    let anchor = |axis: usize| {
        let sides = (0..plan.points.len()).filter_map(|index| Some((index, plan.segment(index)?)));
        let gap = |ends| {
            points.iter().map(|point| triangle::to_segment_squared(*point, ends)).fold(f64::MAX, f64::min)
        };
        let square = sides.filter(|(_, [from, to])| (from[axis] - to[axis]).abs() < FLUSH);
        let (index, [from, _]) = square.min_by(|a, b| gap(a.1).total_cmp(&gap(b.1)))?;
        Some((plan.parameter_of(session, index, axis / 2)?, from[axis]))
    };
    let anchors = [anchor(0), None, anchor(2)];
    let written = |(anchor, along): (&Option<(SmolStr, f64)>, f64)| match anchor {
        Some((name, value)) => exposing::plus(name, along - value),
        None => along.into(),
    };
    Some(Value::list(
        points.iter().map(|point| Value::tuple(anchors.iter().zip(point.to_array()).map(written))),
    ))
}

/// A floor that has no rooms, less its outer walls.
fn within_walls(session: &Session, building: &Building, floor: &Item) -> Option<Item> {
    let thickness =
        building.facade(session).and_then(|facade| session.handled_number(&facade, Handle::WallThickness));
    let inside =
        offset(floor.geometry.region()?, -thickness.unwrap_or_default(), &Default::default()).ok()??;
    Some(floor.holding(inside.into()))
}

/// The node that draws the line of the selected stair.
pub fn selected_line(session: &Session) -> Option<SmolStr> {
    line_of(session, &session.selected()?)
}

fn line_of(session: &Session, stair: &str) -> Option<SmolStr> {
    if !can_follow_a_line(session.role(stair)) {
        return None;
    }
    Some(session.subject_wire(stair)?.node).filter(|line| session.role(line).job == Job::Drawn)
}

/// Gives the selected stair a quarter turn about its middle.
pub fn turn(session: &mut Session) {
    let rings = selected_line(session).and_then(|line| Ring::all(session, &line));
    for ring in rings.into_iter().flatten() {
        let middle = ring.points.iter().sum::<DVec3>() / ring.points.len() as f64;
        for (index, point) in ring.points.iter().enumerate() {
            let turned = middle + DQuat::from_rotation_y(-std::f64::consts::FRAC_PI_2) * (point - middle);
            ring.move_point(session, index, round_lengths(turned));
        }
    }
}

/// A stair's line that runs beside some segments of an outline, and goes with those when they are moved.
pub struct Beside {
    /// As it was before they moved.
    line: Ring,
    /// From the outline's frame to the line's.
    matrix: DAffine3,
    /// Each after its index, as it was.
    segments: Vec<(usize, [DVec3; 2])>,
}

impl Beside {
    pub fn all(session: &Session, outline: &Ring) -> Vec<Self> {
        let lines = session.graph().nodes().filter_map(|(node, _)| line_of(session, node));
        lines
            .filter(|line| *line != outline.node)
            .filter_map(|line| Self::of(session, outline, &line))
            .collect()
    }

    fn of(session: &Session, outline: &Ring, line: &SmolStr) -> Option<Self> {
        let matrix = session.frame_of(line)?.inverse() * session.frame_of(&outline.node)?;
        // A plan bears on all its floors, and an inner wall only on its own.
        if !session.graph().depends_on(line, &outline.node) && matrix.translation.y.abs() > SURVEY {
            return None;
        }
        let line = Ring::of(session, line)?;
        let is_beside = |(_, ends): &(usize, [DVec3; 2])| {
            let ends = ends.map(|end| matrix.transform_point3(end).with_y(0.0));
            line.points.array_windows().any(|&[from, to]| {
                let gap = triangle::to_segment_squared(from.midpoint(to).with_y(0.0), ends).sqrt();
                gap < BESIDE_A_WALL && are_parallel(ends, [from, to])
            })
        };
        let segments = (0..outline.points.len()).filter_map(|index| Some((index, outline.segment(index)?)));
        let segments = segments.filter(is_beside).collect();
        Some(Self { line, matrix, segments })
    }

    /// A segment that has been turned, or divided, moves no stair.
    pub fn follow(&self, session: &mut Session, outline: &Ring) {
        let shift = |&(index, old): &(usize, [DVec3; 2])| {
            let new = outline.segment(index).filter(|new| are_parallel(*new, old))?;
            Some((new[0] - old[0]).reject_from(old[1] - old[0]))
        };
        let shift = self.matrix.transform_vector3(self.segments.iter().filter_map(shift).sum());
        let Some(now) = Ring::of(session, &self.line.node) else {
            return;
        };
        for (index, point) in self.line.points.iter().enumerate() {
            if now.points.get(index).is_some_and(|now| now.distance(point + shift) > FLUSH) {
                now.move_point(session, index, round_lengths(point + shift));
            }
        }
    }
}

fn are_parallel(one: [DVec3; 2], other: [DVec3; 2]) -> bool {
    let [one, other] = [one, other].map(|[from, to]| (to - from).with_y(0.0).normalize_or_zero());
    one.dot(other).abs() > 1.0 - FLUSH
}
