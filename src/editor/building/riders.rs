//! Keeping a door in its place when its wall grows. Its `along` counts from the middle of the wall, which then moves.

use super::drawn::Ring;
use super::parts;
use super::sides::{self, Side};
use crate::document::Wire;
use crate::editor::session::Session;
use crate::geometry::FLUSH;
use crate::node::Handle;
use glam::DVec3;
use smol_str::SmolStr;

/// A node that stands on one straight side of a drawn line.
pub struct Rider {
    node: SmolStr,
    input: SmolStr,
    line: SmolStr,
    /// Where it stands, in the line's frame.
    place: DVec3,
    /// The way in which `along` counts.
    right: DVec3,
}

impl Rider {
    pub fn all_on(session: &Session, lines: &[&SmolStr]) -> Vec<Self> {
        let all = session.graph().nodes().filter_map(|(node, _)| Self::of(session, node));
        all.filter(|rider| lines.contains(&&rider.line)).collect()
    }

    fn of(session: &Session, node: &SmolStr) -> Option<Self> {
        let input = session.handled(node, Handle::Along)?.name.clone();
        let along = session.written(node, &input)?.as_number()?;
        let panel =
            session.shapes_on(&session.subject_wire(node)?).filter(|panels| panels.len() == 1)?.first()?;
        let line = parts::drawn_behind(session, &Wire::first_of(node))?;
        if session.carries_plans(&line) {
            return None;
        }
        let matrix = session.frame_of(&line.node)?.inverse() * session.evaluated.focus().host * panel.frame;
        let place = matrix.transform_point3(DVec3::X * along);
        Some(Self { node: node.clone(), input, line: line.node, place, right: matrix.x_axis })
    }

    /// Sets its `along` for the line as that is now.
    pub fn stay(&self, session: &mut Session) {
        let outline = Ring::of(session, &self.line).and_then(|ring| ring.outline());
        let sides = outline.as_ref().map(sides::of_outline).unwrap_or_default();
        let way = |Side { ends: [from, to], .. }: &Side| (to - from).normalize_or_zero();
        // A wall that is moved may come nearer to the next side than to its own, which still runs its way.
        let misfit = |side: &&Side| side.distance_to(self.place) / way(side).dot(self.right).abs().max(FLUSH);
        let Some(side) = sides.iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b))) else { return };
        let right = way(side) * way(side).dot(self.right).signum();
        let along = ((self.place - side.ends[0].midpoint(side.ends[1])).dot(right) * 1e3).round() / 1e3 + 0.0;
        let old = session.written(&self.node, &self.input).and_then(|old| old.as_number());
        if old.is_some_and(|old| (old - along).abs() > 1e-3) {
            session.set_input(&self.node, &self.input, Some(along.into()));
        }
    }
}
