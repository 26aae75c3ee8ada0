//! Adding an outline that has been drawn, and finding the one behind what is picked.

use super::drawn::round_lengths;
use super::parts::{Building, PLAN};
use super::{filters, floors, placing, removing, rooms};
use crate::document::Wire;
use crate::editor::edits::adding::{self, Arrival};
use crate::editor::session::Session;
use crate::geometry::{Plane, SURVEY};
use crate::kinds::idioms;
use crate::node::{Job, Thing};
use glam::DVec3;
use smol_str::SmolStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SketchKind {
    Footprint,
    /// A path that becomes a wall at once.
    Wall,
    Path,
    /// A closed section, for a sweep or an extrusion.
    Profile,
    /// A line of radii and heights.
    LatheProfile,
}

impl SketchKind {
    pub fn plane(self) -> Plane {
        if matches!(self, Self::Profile | Self::LatheProfile) { Plane::Wall } else { Plane::Plan }
    }

    pub fn is_region(self) -> bool {
        matches!(self, Self::Footprint | Self::Profile)
    }
}

pub struct Outline {
    pub kind: SketchKind,
    /// In the graph's coordinates. There are two at least.
    pub points: Vec<DVec3>,
    pub is_closed: bool,
}

/// Gives whether it lies on a floor. It then stands on that, and so moves with its building.
pub fn add(session: &mut Session, Outline { kind, points, is_closed }: Outline) -> Option<bool> {
    let level = points[0].y;
    let is_line = matches!(kind, SketchKind::Wall | SketchKind::Path);
    let floor = floors::under(session, points[0].midpoint(points[1]))
        .filter(|floor| is_line && (floor.level() - level).abs() < SURVEY);
    let local = |&point: &DVec3| {
        round_lengths(
            floor.as_ref().map_or(point, |floor| floor.item.frame.inverse().transform_point3(point)),
        )
    };
    let points: Vec<DVec3> = points.iter().map(local).collect();
    let mut fields = if kind.is_region() {
        idioms::polygon(&points, kind.plane())
    } else {
        idioms::polyline(&points, is_closed)
    };
    if kind == SketchKind::Footprint && level != 0.0 {
        fields.set(idioms::AT, idioms::vector(round_lengths(DVec3::Y * level)));
    }
    if let Some(floor) = floor.as_ref().filter(|_| session.is_editable()) {
        fields.set(idioms::ON, (&filters::of_floor(session, floor)).into());
    }
    let name = match kind {
        SketchKind::Footprint => PLAN,
        SketchKind::Wall => "wall line",
        SketchKind::Path => "path",
        SketchKind::Profile | SketchKind::LatheProfile => "profile",
    };
    let line = Wire::first_of(&adding::add_node(session, name, fields, Arrival::default())?);
    if kind == SketchKind::Wall && floor.is_some() {
        rooms::divide(session, &line);
    } else if kind == SketchKind::Wall {
        let (name, fields, _) = session.libraries.step(Thing::Lines, Thing::Walls)?;
        placing::add(session, &name, fields, Arrival::after(&line), false);
    }
    Some(floor.is_some())
}

/// The drawn outline that the selection was made from: the line of an inner wall, or else the building's plan.
pub fn outline_behind(session: &Session) -> Option<SmolStr> {
    let selected = session.selected_wire()?;
    let is_drawn = |node: &SmolStr| session.role(node).job == Job::Drawn;
    let behind = |wire: &Wire| session.upstream(wire).map(|wire| wire.node).find(is_drawn);
    let found = removing::inner_wall(session)
        .or_else(|| behind(&selected))
        .or_else(|| behind(&Building::of(session, &selected).plan));
    found.filter(|node| *node != selected.node)
}
