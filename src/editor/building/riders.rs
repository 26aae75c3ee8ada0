//! Keeping a door in its place when its wall grows. Its `along` counts from the middle of the wall, which then moves.

use super::drawn::{Ring, round_lengths};
use crate::document::Wire;
use crate::editor::session::Session;
use crate::geometry::{FLUSH, triangle};
use crate::node::{Handle, Job};
use glam::DVec3;
use smol_str::SmolStr;

/// A node that stands on one straight segment of a drawn line.
pub struct Rider {
    node: SmolStr,
    input: SmolStr,
    pub line: SmolStr,
    segment: usize,
    /// Where it stands, in the line's frame.
    place: DVec3,
    /// Whether `along` counts toward the segment's end.
    runs_forward: bool,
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
        let line = session
            .upstream(&Wire::first_of(node))
            .find(|wire| session.role(&wire.node).job == Job::Drawn)?
            .node;
        let ring = Ring::all(session, &line)?.into_iter().find(|ring| !ring.is_closed)?;
        let matrix = session.frame_of(&line)?.inverse() * session.evaluated.focus().host * panel.frame;
        let place = matrix.transform_point3(DVec3::X * along);
        let gap = |(_, ends): &(usize, [DVec3; 2])| triangle::to_segment_squared(place, *ends);
        let segments = (0..ring.points.len()).filter_map(|index| Some((index, ring.segment(index)?)));
        let (segment, [from, to]) = segments.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        let runs_forward = matrix.x_axis.dot(to - from) > 0.0;
        Some(Self { node: node.clone(), input, line, segment, place, runs_forward })
    }

    /// Sets its `along` for the line as that is now.
    pub fn stay(&self, session: &mut Session) {
        let rings = Ring::all(session, &self.line).unwrap_or_default();
        let Some([from, to]) = rings.first().and_then(|ring| ring.segment(self.segment)) else { return };
        let way = if self.runs_forward { to - from } else { from - to }.normalize_or_zero();
        let along = round_lengths(DVec3::splat((self.place - from.midpoint(to)).dot(way))).x;
        let old = session.written(&self.node, &self.input).and_then(|old| old.as_number());
        if old.is_some_and(|old| (old - along).abs() > 10.0 * FLUSH) {
            session.set_input(&self.node, &self.input, Some(along.into()));
        }
    }
}
