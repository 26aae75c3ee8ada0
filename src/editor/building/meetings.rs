//! The places where drawn streets meet or end, and moving them.

use super::districts::District;
use super::drawn::Ring;
use crate::editor::session::Session;
use crate::geometry::Plane;
use crate::geometry::outline::{Curve, Ruler};
use crate::planning::streets::{Network, SNAP, Street};
use glam::{DAffine3, DVec2, DVec3};
use smol_str::SmolStr;

/// A drawn line in plan, with its node's frame.
fn lines<'a>(session: &'a Session, district: &District) -> impl Iterator<Item = (Ring, DAffine3)> + use<'a> {
    let line = |node: SmolStr| {
        Some((
            Ring::of(session, &node).filter(|ring| ring.plane == Plane::Plan || is_flat(ring))?,
            session.frame_of(&node)?,
        ))
    };
    district.drawn(session).into_iter().filter_map(line)
}

/// A line along X alone could be drawn on a wall as well.
fn is_flat(ring: &Ring) -> bool {
    ring.points.iter().all(|point| point.y == 0.0)
}

/// Where the drawn streets of a district meet or end, in the world.
pub fn junctions(session: &Session, district: &District) -> Vec<DVec3> {
    let street = |(ring, frame): (Ring, DAffine3)| {
        let points = (0..ring.points.len()).flat_map(|index| ring.course(index));
        Street { points: points.map(|point| frame.transform_point3(point)).collect(), ..Street::default() }
    };
    let Ok(network) = Network::of(lines(session, district).map(street).collect()) else { return Vec::new() };
    network.nodes.iter().map(|arms| Plane::Plan.lift(network.links[arms[0].link].tip(arms[0].end))).collect()
}

/// The points of all the lines at one junction: for each its node, its number, and its node's frame.
pub struct Meeting(Vec<(SmolStr, usize, DAffine3)>);

impl Meeting {
    /// A line that passes through the place gains a point there.
    pub fn at(session: &mut Session, district: &District, place: DVec3) -> Self {
        let mut points = Vec::new();
        for (ring, frame) in lines(session, district).collect::<Vec<_>>() {
            let place = Plane::Plan.project(frame.inverse().transform_point3(place));
            let is_here = |point: &DVec3| Plane::Plan.project(*point).distance(place) < 2.0 * SNAP;
            // The last segment comes first, so that the numbers of the others hold.
            for index in (0..ring.points.len()).rev() {
                if let Some(ring) = Ring::of(session, &ring.node)
                    && let Some(ends @ [from, to]) = ring.segment(index)
                    && !ends.iter().any(is_here)
                    && let Some(share) = share_at(&ring.course(index), place)
                {
                    ring.divide(
                        session,
                        index,
                        Plane::Plan.lift(place).with_y(from.lerp(to, share).y),
                        share,
                    );
                }
            }
            let own = Ring::of(session, &ring.node).map(|ring| ring.points).unwrap_or_default();
            points.extend(
                (0..own.len())
                    .filter(|&index| is_here(&own[index]))
                    .map(|index| (ring.node.clone(), index, frame)),
            );
        }
        Self(points)
    }

    /// Each point keeps its height.
    pub fn move_to(&self, session: &mut Session, place: DVec3) {
        for (node, index, frame) in &self.0 {
            if let Some(ring) = Ring::of(session, node)
                && let Some(point) = ring.points.get(*index)
            {
                ring.move_point(session, *index, frame.inverse().transform_point3(place).with_y(point.y));
            }
        }
    }
}

/// How far along some points a place lies, if it is on their line.
fn share_at(course: &[DVec3], place: DVec2) -> Option<f64> {
    let curve = Curve::through(course.iter().map(|&point| Plane::Plan.project(point)));
    let along = Ruler::along(&curve).locate(place).y.clamp(0.0, curve.length());
    (curve.point_at(along).distance(place) < SNAP).then(|| along / curve.length())
}
