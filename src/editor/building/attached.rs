//! What must follow when a drawn outline changes: the conditions that name its sides, the lines that end on it,
//! the doors in those lines, and the stairs beside it.

use super::drawn::Ring;
use super::riders::Rider;
use super::sides;
use super::stairs::Beside;
use crate::document::Graph;
use crate::editor::edits::conditions;
use crate::editor::session::Session;
use crate::geometry::outline::contact::TOUCHING;
use crate::geometry::{Plane, SURVEY, triangle};
use glam::{DAffine3, DVec2, DVec3};
use smol_str::SmolStr;

/// A point of another outline that lies on this one, where a line from elsewhere ends.
struct End {
    node: SmolStr,
    index: usize,
    /// From that outline's frame to this one's.
    matrix: DAffine3,
    /// The line's other end, and then the point, both in this one's plan.
    line: [DVec2; 2],
}

/// What depends on an outline. It is noted before a drag, and brought up to date at each step of the drag.
pub struct Attached {
    node: SmolStr,
    before: Graph,
    /// For each segment, the names of the sides that it was a part of.
    names: Vec<Vec<SmolStr>>,
    ends: Vec<End>,
    riders: Vec<Rider>,
    stairs: Vec<Beside>,
}

/// For each segment, the name of its side.
fn names_of(ring: &Ring) -> Option<Vec<SmolStr>> {
    let sides = sides::of_outline(&ring.outline()?);
    let name = |middle: DVec3| {
        Some(
            sides.iter().min_by(|a, b| a.distance_to(middle).total_cmp(&b.distance_to(middle)))?.name.clone(),
        )
    };
    (0..ring.points.len()).filter_map(|index| ring.middle(index)).map(name).collect()
}

fn pieces(ring: &Ring) -> Vec<[DVec2; 2]> {
    let of = |index| {
        Vec::from_iter(
            ring.course(index)
                .array_windows()
                .map(|ends: &[DVec3; 2]| ends.map(|end| Plane::Plan.project(end))),
        )
    };
    (0..ring.points.len()).flat_map(of).collect()
}

impl Attached {
    pub fn to(session: &Session, ring: &Ring) -> Self {
        let has_sides = ring.plane == Plane::Plan && !ring.angles.is_empty();
        let names = if has_sides { names_of(ring).unwrap_or_default() } else { Vec::new() };
        let ends = if names.is_empty() { Vec::new() } else { ends_on(session, ring) };
        let names = names.into_iter().map(|name| vec![name]).collect();
        let lines: Vec<&SmolStr> = ends.iter().map(|end| &end.node).chain([&ring.node]).collect();
        let riders = Rider::all_on(session, &lines);
        let stairs = if has_sides { Beside::all(session, ring) } else { Vec::new() };
        Self { node: ring.node.clone(), before: session.graph().clone(), names, ends, riders, stairs }
    }

    /// Takes note that a segment is divided.
    pub fn dividing(mut self, index: usize) -> Self {
        if let Some(names) = self.names.get(index).cloned() {
            self.names.insert(index, names);
        }
        self.stairs.clear();
        self
    }

    /// Takes note that a point goes, so that the segment before it takes the place of the one after.
    pub fn losing(mut self, index: usize) -> Self {
        if index < self.names.len() {
            let names = self.names.remove(index);
            let before = index.checked_sub(1).unwrap_or(self.names.len().saturating_sub(1));
            self.names.get_mut(before).into_iter().for_each(|own| own.extend(names.clone()));
        }
        self.stairs.clear();
        self
    }

    pub fn follow(&self, session: &mut Session) -> Option<()> {
        let ring = Ring::of(session, &self.node)?;
        let now = names_of(&ring)?;
        let mut renamed: Vec<(SmolStr, SmolStr)> = Vec::new();
        for (olds, new) in self.names.iter().zip(&now) {
            renamed.extend(olds.iter().map(|old| (old.clone(), new.clone())));
        }
        // Of a side that is divided, the part that keeps its name is meant.
        renamed.sort_by_key(|(old, new)| old != new);
        conditions::rename_values(session, &self.before, &self.node, "side_name", &renamed);
        let pieces = pieces(&ring);
        for End { node, index, matrix, line } in &self.ends {
            let Some((met, other)) = meeting(*line, &pieces).zip(Ring::of(session, node)) else {
                continue;
            };
            let point =
                matrix.inverse().transform_point3(Plane::Plan.lift(met)).with_y(other.points.get(*index)?.y);
            other.move_point(session, *index, point);
        }
        for stair in &self.stairs {
            stair.follow(session, &ring);
        }
        for rider in &self.riders {
            rider.stay(session);
        }
        Some(())
    }
}

/// A plan holds the lines on its floors and the plans of its extensions. A line holds the other lines at its level.
fn ends_on(session: &Session, ring: &Ring) -> Vec<End> {
    let Some(frame) = session.frame_of(&ring.node) else { return Vec::new() };
    let pieces = pieces(ring);
    let is_on = |point: DVec2| {
        pieces.iter().any(|ends| triangle::to_side_squared(point, *ends) < TOUCHING * TOUCHING)
    };
    let mut ends = Vec::new();
    for (node, _) in session.graph().nodes().filter(|(name, _)| **name != ring.node) {
        let other = Ring::of(session, node);
        let Some((other, theirs)) =
            other.filter(|other| other.plane == Plane::Plan).zip(session.frame_of(node))
        else {
            continue;
        };
        let matrix = frame.inverse() * theirs;
        let is_level = matrix.translation.y.abs() < SURVEY;
        let is_held = match (ring.is_closed, other.is_closed) {
            (true, false) => session.graph().depends_on(node, &ring.node),
            (true, true) => is_level && area(&other) < area(ring),
            (false, is_closed) => is_level && !is_closed,
        };
        let in_plan = |point: DVec3| Plane::Plan.project(matrix.transform_point3(point));
        for (index, &point) in
            other.points.iter().enumerate().filter(|(_, point)| is_held && is_on(in_plan(**point)))
        {
            let away = [-1, 1].into_iter().filter_map(|step| other.neighbour(index, step)).map(in_plan);
            if let [from] = away.filter(|from| !is_on(from.midpoint(in_plan(point)))).collect::<Vec<_>>()[..]
            {
                ends.push(End { node: node.clone(), index, matrix, line: [from, in_plan(point)] });
            }
        }
    }
    ends
}

fn area(ring: &Ring) -> f64 {
    ring.outline().and_then(|outline| Some(outline.region()?.area())).unwrap_or_default()
}

/// Where a line, carried on past its end or cut short, meets some pieces: the place that is nearest to that end.
fn meeting([from, end]: [DVec2; 2], pieces: &[[DVec2; 2]]) -> Option<DVec2> {
    let way = (end - from).try_normalize()?;
    let crossing = |&[start, stop]: &[DVec2; 2]| {
        let share = way.perp_dot(from - start) / way.perp_dot(stop - start);
        let point = start.lerp(stop, share);
        ((-1e-9..=1.0 + 1e-9).contains(&share) && way.dot(point - from) > TOUCHING).then_some(point)
    };
    let nearest =
        pieces.iter().filter_map(crossing).min_by(|a, b| a.distance(end).total_cmp(&b.distance(end)))?;
    Some(if nearest.distance(end) < TOUCHING { end } else { nearest })
}
