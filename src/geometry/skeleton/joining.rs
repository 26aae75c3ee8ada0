//! Cutting loose what meets at a point, and joining it up again.

use super::events::Event;
use super::{Corner, FLUSH, Wavefront};
use smallvec::SmallVec;
use std::f64::consts::TAU;

/// Sides that are opposed to within this many radians form a ridge.
const OPPOSED: f64 = 2e-8;

/// The end of a piece that has been cut loose.
#[derive(Clone, Copy)]
pub struct Loose {
    pub swath: usize,
    /// The piece starts here; otherwise it ends here.
    pub leaves: bool,
    /// The corner at its other end, once there is one.
    pub far: Option<usize>,
}

impl Wavefront {
    pub(super) fn resolve(&mut self, event: Event) {
        let (place, time) = (event.place.truncate(), event.place.z.max(self.now));
        self.now = time;
        let is_here = |index: &usize| {
            event.corners.contains(index)
                || self.corners[*index].at(time).distance_squared(place) < FLUSH * FLUSH
        };
        let met: SmallVec<[usize; 8]> = self.alive.iter().copied().filter(is_here).collect();
        let node = self.nodes.len() as u32;
        self.nodes.push(place.extend(time));
        for &index in &met {
            self.trace(index, node);
            self.corners[index].is_alive = false;
        }
        self.alive.retain(|&index| self.corners[index].is_alive);

        let mut ends = Vec::new();
        let mut cut = |swath, leaves, far: usize| {
            if self.corners[far].is_alive {
                ends.push(Loose { swath, leaves, far: Some(far) });
            }
        };
        for corner in met.iter().map(|&index| &self.corners[index]) {
            cut(corner.swaths[0], false, corner.previous);
            cut(corner.swaths[1], true, corner.next);
        }
        // A piece that is run into at one of its ends has been cut there already.
        if let Some([from, to]) = event.piece.filter(|ends| ends.iter().all(|end| !met.contains(end))) {
            cut(self.corners[from].swaths[1], false, from);
            cut(self.corners[from].swaths[1], true, to);
        }
        let first = self.corners.len();
        self.join(node, ends);
        let changed: Vec<usize> =
            (first..self.corners.len()).flat_map(|new| [new, self.corners[new].previous]).collect();
        self.foresee(&changed);
    }

    /// The inside lies counter-clockwise from each piece that leaves a node, up to the next that arrives.
    pub(super) fn join(&mut self, node: u32, mut ends: Vec<Loose>) {
        let angle = |end: &Loose| {
            let direction = self.swaths[end.swath].direction;
            // Of two along one line the leaving one goes first, so that they enclose nothing and not everything.
            (if end.leaves { direction.to_angle() - OPPOSED } else { (-direction).to_angle() })
                .rem_euclid(TAU)
        };
        ends.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        while let Some(first) =
            (0..ends.len()).find(|&at| ends[at].leaves && !ends[(at + 1) % ends.len()].leaves)
        {
            ends.rotate_left(first);
            let (leaving, arriving) = (ends.remove(0), ends.remove(0));
            self.add_corner(node, arriving, leaving);
        }
    }

    fn add_corner(&mut self, node: u32, arriving: Loose, leaving: Loose) {
        let [before, after] = [arriving, leaving].map(|end| self.swaths[end.swath].direction);
        let (turn, sum, index) = (before.perp_dot(after), before + after, self.corners.len());
        // Of two forms of one vector, the one that does not divide by next to nothing.
        let velocity = match before.dot(after) > 0.0 {
            true => Some(sum.perp() * (2.0 / sum.length_squared())),
            false => (turn.abs() > OPPOSED).then(|| (after - before) / turn),
        };
        self.corners.push(Corner {
            node,
            origin: self.nodes[node as usize],
            velocity,
            is_reflex: turn < 0.0 && velocity.is_some(),
            swaths: [arriving.swath, leaving.swath],
            previous: index,
            next: index,
            is_alive: true,
            collapse: None,
            impact: None,
        });
        self.alive.push(index);
        if let (Some(previous), Some(next)) = (arriving.far, leaving.far) {
            self.link(previous, index);
            self.link(index, next);
        }
    }
}
