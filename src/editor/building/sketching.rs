//! Adding an outline that has been drawn, and finding the one behind what is picked.

use super::districts::District;
use super::drawn::round_lengths;
use super::parts::{self, Building, PLAN};
use super::{filters, floors, placing, rooms};
use crate::document::Wire;
use crate::editor::edits::adding::{self, Arrival};
use crate::editor::session::Session;
use crate::geometry::{Path, Plane, SURVEY};
use crate::kinds::idioms;
use crate::node::Thing;
use glam::DVec3;
use smol_str::SmolStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SketchKind {
    Footprint,
    /// A footprint that becomes an extension at once.
    Extension,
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

    pub fn is_footprint(self) -> bool {
        matches!(self, Self::Footprint | Self::Extension)
    }

    pub fn is_region(self) -> bool {
        self.is_footprint() || self == Self::Profile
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
    let points = if kind == SketchKind::Wall { corners_only(points, is_closed) } else { points };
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
    if kind.is_footprint() && level != 0.0 {
        fields.set(idioms::AT, idioms::vector(round_lengths(DVec3::Y * level)));
    }
    if let Some(floor) = floor.as_ref().filter(|_| session.is_editable()) {
        fields.set(idioms::ON, (&filters::of_floor(session, floor)).into());
    }
    let name = match kind {
        SketchKind::Footprint | SketchKind::Extension => PLAN,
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

/// A wall that was clicked out in several steps along one line is moved as one.
fn corners_only(points: Vec<DVec3>, is_closed: bool) -> Vec<DVec3> {
    Path::new(points.clone(), is_closed).map_or(points, |path| path.corner_points())
}

/// The drawn plan of the building that the selection is a part of.
pub fn plan_behind(session: &Session) -> Option<SmolStr> {
    let selected = session.selected_wire()?;
    let building = Building::of(session, &selected);
    building.storeys.as_ref()?;
    parts::drawn_behind(session, &building.plan).map(|drawn| drawn.node).filter(|node| *node != selected.node)
}

/// The drawn outline that the selection was made from, unless it is a part of a building with storeys.
pub fn outline_behind(session: &Session) -> Option<SmolStr> {
    let selected = session.selected_wire()?;
    if Building::of(session, &selected).storeys.is_some() {
        return None;
    }
    if let Some(district) = District::of(session, &selected)
        && let Some((_, point)) = session.picked().and_then(|picked| picked.clicked.last())
    {
        return district.drawn_nearest(session, *point);
    }
    parts::drawn_behind(session, &selected).map(|drawn| drawn.node).filter(|node| *node != selected.node)
}
