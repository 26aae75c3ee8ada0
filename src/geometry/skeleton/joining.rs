//! Resolving an event: what meets at its point is disconnected, and joined up again by direction.

use super::wavefront::{Corner, Event, Wavefront};
use std::f64::consts::TAU;

/// Sides that are opposed to within this many radians form a ridge.
const OPPOSED: f64 = 2e-8;

/// The end of a piece that an event has disconnected.
#[derive(Clone, Copy)]
pub struct LooseEnd {
    pub face: usize,
    /// The piece starts here; otherwise it ends here.
    pub leaves: bool,
    /// The corner at its other end, once there is one.
    pub far: Option<usize>,
}

pub type LooseEnds = smallvec::SmallVec<[LooseEnd; 2]>;

impl Wavefront {
    pub(super) fn resolve(&mut self, event: Event) {
        let place = event.place.truncate();
        let time = event.place.z.max(self.now);
        self.now = time;
        let mut met = self.corners_at(place, time);
        met.extend(event.corners);
        met.sort_unstable();
        met.dedup();
        let node = self.nodes.len() as u32;
        self.nodes.push(place.extend(time));
        for &index in &met {
            self.trace(index, node);
            self.corners[index].is_alive = false;
        }

        let mut ends = LooseEnds::new();
        let mut cut = |face, leaves, far: usize| {
            if self.corners[far].is_alive {
                ends.push(LooseEnd { face, leaves, far: Some(far) });
            }
        };
        for corner in met.iter().map(|&index| &self.corners[index]) {
            cut(corner.faces[0], false, corner.previous);
            cut(corner.faces[1], true, corner.next);
        }
        // A piece that is run into at one of its ends has been cut there already.
        if let Some([from, to]) = event.piece.filter(|ends| ends.iter().all(|end| !met.contains(end))) {
            cut(self.corners[from].faces[1], false, from);
            cut(self.corners[from].faces[1], true, to);
        }
        let first = self.corners.len();
        self.join(node, ends);
        self.predict_for(first..self.corners.len());
    }

    /// The inside lies counter-clockwise from each piece that leaves a node, up to the next that arrives.
    pub(super) fn join(&mut self, node: u32, mut ends: LooseEnds) {
        if let [one, other] = ends[..]
            && one.leaves != other.leaves
        {
            let [arriving, leaving] = if one.leaves { [other, one] } else { [one, other] };
            return self.add_corner(node, arriving, leaving);
        }
        let angle = |end: &LooseEnd| {
            let direction = self.faces[end.face].direction;
            // Of two along one line the leaving one goes first, so that they enclose nothing and not everything.
            (if end.leaves { direction.to_angle() - OPPOSED } else { (-direction).to_angle() })
                .rem_euclid(TAU)
        };
        ends.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        while let Some(first) =
            (0..ends.len()).find(|&at| ends[at].leaves && !ends[(at + 1) % ends.len()].leaves)
        {
            ends.rotate_left(first);
            let leaving = ends.remove(0);
            let arriving = ends.remove(0);
            self.add_corner(node, arriving, leaving);
        }
    }

    fn add_corner(&mut self, node: u32, arriving: LooseEnd, leaving: LooseEnd) {
        let index = self.corners.len();
        self.corners.push(Corner {
            node,
            origin: self.nodes[node as usize],
            velocity: None,
            is_reflex: false,
            faces: [arriving.face, leaving.face],
            previous: index,
            next: index,
            is_alive: true,
        });
        self.set_in_motion(index);
        if let (Some(previous), Some(next)) = (arriving.far, leaving.far) {
            self.link(previous, index);
            self.link(index, next);
        }
    }

    /// Gives a corner the velocity that keeps it on both its sides.
    pub(super) fn set_in_motion(&mut self, index: usize) {
        let corner = &mut self.corners[index];
        let [before, after] = corner.faces.map(|face| &self.faces[face]);
        let turn = before.direction.perp_dot(after.direction);
        let sum = before.direction + after.direction;
        // Of two forms of one vector, the one that does not divide by next to nothing.
        corner.velocity = if before.direction.dot(after.direction) > 0.0 && before.speed == after.speed {
            Some(sum.perp() * (2.0 * before.speed / sum.length_squared()))
        } else if turn.abs() > OPPOSED {
            Some((after.direction * before.speed - before.direction * after.speed) / turn)
        } else {
            None
        };
        corner.is_reflex = turn < 0.0 && corner.velocity.is_some();
    }
}
