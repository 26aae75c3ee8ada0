//! Where a point that is being placed comes to rest.

use super::marks::{self, INK};
use super::pick::REACH;
use super::projection::Projection;
use crate::base::words::rounded;
use crate::editor::session::Session;
use crate::geometry::Plane;
use crate::shape::Geometry;
use eframe::egui::*;
use glam::{DAffine3, DVec2, DVec3};

/// Past this many, the corners of other outlines are not snapped to.
const MOST_CORNERS: usize = 20_000;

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

    /// The corners of every evaluated outline but the selected one, as seen on this plane.
    pub fn corners(&self, session: &Session) -> Vec<DVec2> {
        let report = session.evaluated.focus();
        let back = self.frame.inverse();
        let others = report.nodes.iter().filter(|(name, _)| {
            session.typed.spec(name).is_some_and(|spec| spec.family == "Outlines")
                && !session.selection.contains(name)
        });
        let items =
            others.filter_map(|(_, node)| node.flows.first()?.shapes()).flat_map(|shapes| shapes.iter());
        let points = items.flat_map(|item| {
            let points = match &item.geometry {
                Geometry::Region(region) => region.points().map(|point| region.plane.lift(point)).collect(),
                Geometry::Path(path) => path.points.clone(),
                _ => Vec::new(),
            };
            let matrix = back * report.host * item.frame;
            points
                .into_iter()
                .map(move |point| self.plane.project(round_lengths(matrix.transform_point3(point))))
        });
        points.take(MOST_CORNERS).collect()
    }

    /// A corner wins. Then come the `lines`, each a point and a direction of one metre, and last the grid.
    /// With Ctrl held nothing snaps.
    pub fn snap(
        &self,
        ui: &Ui,
        projection: &Projection,
        pointer: Pos2,
        corners: &[DVec2],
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
        let Some(&(from, direction)) = near().min_by(|a, b| gap(a).total_cmp(&gap(b))) else {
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
            ui.painter().extend(Shape::dashed_line(&[guide, at], Stroke::new(1.0, INK), 4.0, 4.0));
            ui.painter().circle_stroke(guide, 7.0, Stroke::new(1.0, INK));
        }
        let [u, v] = snapped.point.to_array().map(|along| rounded(along, 3));
        marks::label(ui.painter(), at + vec2(16.0, 14.0), Align2::LEFT_TOP, format!("{prefix}({u}, {v})"));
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

/// A length as it should stand in a file: rounded to a hundredth of a millimetre.
pub fn round_lengths(point: DVec3) -> DVec3 {
    (point * 1e5).round() / 1e5 + 0.0
}
