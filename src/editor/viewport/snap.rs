//! Where a point that is being placed comes to rest.

use super::projection::Projection;
use super::rays::REACH;
use crate::base::words::rounded;
use crate::editor::building::drawn::round_lengths;
use crate::editor::building::floors;
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets;
use crate::geometry::{Bounds, FLUSH, Plane, SURVEY, triangle};
use crate::node::Job;
use crate::shape::Geometry;
use eframe::egui::*;
use glam::{DAffine3, DVec2, DVec3};

/// Past this many, the corners of other outlines are not snapped to.
const MOST_CORNERS: usize = 20_000;

/// A click on a wall is no further than this from its line, in metres, even in a corner.
const ON_A_WALL: f64 = 0.45;

/// What a point may come to rest on, in a work plane.
#[derive(Default)]
pub struct Magnets {
    pub corners: Vec<DVec2>,
    /// The sides of the floors at its level, and the lines drawn on those.
    pub walls: Vec<[DVec2; 2]>,
}

impl Magnets {
    pub fn walls_at(&self, point: DVec2) -> impl Iterator<Item = &[DVec2; 2]> {
        self.walls.iter().filter(move |wall| gap_to(wall, point) < SURVEY)
    }
}

fn gap_to(wall: &[DVec2; 2], point: DVec2) -> f64 {
    triangle::to_side_squared(point, *wall).sqrt()
}

/// A plane to draw on.
#[derive(Clone, Copy)]
pub struct WorkPlane {
    pub frame: DAffine3,
    pub plane: Plane,
}

pub struct Snapped {
    pub point: DVec2,
    /// The points that it is in line with, or the one that it lies on.
    guides: Vec<DVec2>,
}

impl WorkPlane {
    pub fn lift(&self, point: DVec2) -> DVec3 {
        self.frame.transform_point3(self.plane.lift(point))
    }

    /// From every evaluated outline but the one that is being edited, and the floors that do not stand on that.
    pub fn magnets(&self, session: &Session, edited: Option<&str>) -> Magnets {
        let report = session.evaluated.focus();
        let into_plane = self.frame.inverse() * report.host;
        let is_outline =
            |name: &str| matches!(session.role(name).job, Job::Outlines | Job::Drawn) && Some(name) != edited;
        let outlines = report
            .nodes
            .keys()
            .filter(|name| is_outline(name))
            .filter_map(|name| session.evaluated.shapes_of(name));
        let outlines = outlines
            .flat_map(|shapes| shapes.iter())
            .map(|item| (matches!(item.geometry, Geometry::Path(_)), item));
        let level = into_plane.inverse().translation.y;
        let everywhere =
            Bounds { min: DVec3::MIN.with_y(level - SURVEY), max: DVec3::MAX.with_y(level + SURVEY) };
        let mut floors = floors::near(session, &everywhere);
        floors.retain(|floor| {
            edited.is_none_or(|edited| !session.graph().depends_on(&floor.wire.node, edited))
        });
        let mut magnets = Magnets::default();
        for (is_wall, item) in floors.into_iter().map(|floor| (true, floor.item)).chain(outlines) {
            let matrix = into_plane * item.frame;
            for path in item
                .geometry
                .paths()
                .iter()
                .take_while(|_| magnets.corners.len() < MOST_CORNERS)
                .collect::<Vec<_>>()
            {
                let placed = |point: DVec3| round_lengths(matrix.transform_point3(point));
                magnets.corners.extend(path.points.iter().map(|&point| self.plane.project(placed(point))));
                let segments = path.segments().map(|ends| ends.map(placed));
                let level = segments.filter(|ends| {
                    is_wall && self.plane == Plane::Plan && ends.iter().all(|end| end.y.abs() < SURVEY)
                });
                magnets.walls.extend(level.map(|ends| ends.map(|end| self.plane.project(end))));
            }
        }
        magnets
    }

    /// A corner wins. Then come walls, the `lines`, each a point and a direction of one metre, and last the grid.
    /// With Ctrl held nothing snaps.
    pub fn snap(
        &self,
        ui: &Ui,
        projection: &Projection,
        pointer: Pos2,
        Magnets { corners, walls }: &Magnets,
        lines: &[(DVec2, DVec2)],
    ) -> Option<Snapped> {
        let place = projection.on_plane(
            pointer,
            self.frame.translation,
            self.frame.transform_vector3(self.plane.facing()),
        )?;
        let free = self.plane.project(self.frame.inverse().transform_point3(place));
        let step = projection.step_at(place);
        let reach = f64::from(REACH) * projection.metres_at(place);
        let rest = |point: DVec2, guides| {
            Some(Snapped { point: round_lengths(point.extend(0.0)).truncate(), guides })
        };
        if ui.input(|input| input.modifiers.command) {
            return rest((free * 1e3).round() / 1e3, Vec::new());
        }
        if let Some(&corner) = corners
            .iter()
            .filter(|corner| corner.distance(free) < reach)
            .min_by(|a, b| a.distance(free).total_cmp(&b.distance(free)))
        {
            return rest(corner, vec![corner]);
        }
        let gap = |line: &&(DVec2, DVec2)| line.1.perp_dot(free - line.0).abs();
        let near = || lines.iter().filter(|line| gap(line) < 0.7 * reach);
        let wall = walls
            .iter()
            .map(|wall| (gap_to(wall, free), wall))
            .filter(|(gap, _)| *gap < reach.max(ON_A_WALL));
        let wall = wall.min_by(|a, b| a.0.total_cmp(&b.0));
        // Within a re-entrant corner, the nearest point of a wall is its end.
        if let Some((gap, ends)) = wall
            && let Some(&end) = ends.iter().find(|end| end.distance(free) < gap + FLUSH)
        {
            return rest(end, vec![end]);
        }
        let wall = wall.and_then(|(_, &[from, to])| Some((from, (to - from).try_normalize()?)));
        let Some((from, direction)) = wall.or(near().min_by(|a, b| gap(a).total_cmp(&gap(b))).copied())
        else {
            return rest((free / step).round() * step, Vec::new());
        };
        match near()
            .filter(|other| other.1.perp_dot(direction).abs() > 0.3)
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
        {
            Some(&(other, across)) => rest(
                from + direction * across.perp_dot(other - from) / across.perp_dot(direction),
                vec![from, other],
            ),
            None => rest(from + direction * (direction.dot(free - from) / step).round() * step, vec![from]),
        }
    }

    /// Shows why a point rests where it does, and its coordinates after `prefix`.
    pub fn explain(&self, ui: &Ui, projection: &Projection, snapped: &Snapped, prefix: &str) {
        let Some(at) = projection.project(self.lift(snapped.point)) else { return };
        for guide in snapped.guides.iter().filter_map(|&guide| projection.project(self.lift(guide))) {
            ui.painter().extend(Shape::dashed_line(&[guide, at], Stroke::new(1.0, theme::HANDLE), 4.0, 4.0));
            ui.painter().circle_stroke(guide, 7.0, Stroke::new(1.0, theme::HANDLE));
        }
        let [u, v] = snapped.point.to_array().map(|along| rounded(along, 3));
        widgets::plate(ui.painter(), at + vec2(16.0, 14.0), Align2::LEFT_TOP, format!("{prefix}({u}, {v})"));
    }
}

/// The lines through a point along the work plane's axes, and along and square to the segment that leads to it.
pub fn right_angles(point: DVec2, before: Option<DVec2>) -> impl Iterator<Item = (DVec2, DVec2)> {
    let along = before.and_then(|before| (point - before).try_normalize());
    [DVec2::X]
        .into_iter()
        .chain(along)
        .flat_map(move |direction| [(point, direction), (point, direction.perp())])
}
