//! Foreseeing what meets next.

use super::{Corner, FLUSH, Wavefront};
use glam::DVec3;

#[derive(Clone, Copy)]
pub struct Event {
    /// Where, and as z, when.
    pub place: DVec3,
    /// The corners that are there for certain, whatever rounding says.
    pub corners: [usize; 2],
    /// The ends of the piece that is run into.
    pub piece: Option<[usize; 2]>,
}

fn earlier(a: Option<Event>, b: Option<Event>) -> Option<Event> {
    match (a, b) {
        (Some(first), Some(second)) if second.place.z < first.place.z => b,
        _ => a.or(b),
    }
}

impl Wavefront {
    /// A ridge goes first: nothing else can be judged while its corner is everywhere along it.
    pub(super) fn next_event(&self) -> Option<Event> {
        let mut soonest = None;
        for &index in &self.alive {
            let corner = &self.corners[index];
            if corner.velocity.is_none() || corner.next == corner.previous {
                return Some(self.end_of_ridge(index));
            }
            soonest = earlier(earlier(soonest, corner.collapse), corner.impact);
        }
        soonest
    }

    /// The nearer of a corner's neighbours.
    fn end_of_ridge(&self, index: usize) -> Event {
        let corner = &self.corners[index];
        let [previous, next] = [corner.previous, corner.next].map(|other| Event {
            place: self.corners[other].at(self.now).extend(self.now),
            corners: [index, other],
            piece: None,
        });
        if previous.place.distance(corner.origin) < next.place.distance(corner.origin) {
            previous
        } else {
            next
        }
    }

    /// Brings every corner's events up to date, given the pieces that are new.
    pub(super) fn foresee(&mut self, changed: &[usize]) {
        for &piece in changed {
            self.corners[piece].collapse = self.collapse(piece);
        }
        for slot in 0..self.alive.len() {
            let index = self.alive[slot];
            let corner = &self.corners[index];
            if !corner.is_reflex {
                continue;
            }
            let is_gone =
                |[from, to]: [usize; 2]| !self.corners[from].is_alive || self.corners[from].next != to;
            let is_stale = corner.impact.and_then(|event| event.piece).is_some_and(is_gone);
            let (known, pieces) = if is_stale || changed.contains(&index) {
                (None, &self.alive[..])
            } else {
                (corner.impact, changed)
            };
            self.corners[index].impact =
                pieces.iter().map(|&piece| self.impact(index, piece)).fold(known, earlier);
        }
    }

    fn collapse(&self, piece: usize) -> Option<Event> {
        let (from, to) = (&self.corners[piece], &self.corners[self.corners[piece].next]);
        let direction = self.swaths[from.swaths[1]].direction;
        let (start, end) = (from.velocity?, to.velocity?);
        let shrinking = (start - end).dot(direction);
        (shrinking > 1e-12).then(|| {
            let time = self.now + ((to.at(self.now) - from.at(self.now)).dot(direction) / shrinking).max(0.0);
            // An error in the time moves the slower corner less.
            let slower = if start.length_squared() < end.length_squared() { from } else { to };
            Event { place: slower.at(time).extend(time), corners: [piece, from.next], piece: None }
        })
    }

    fn impact(&self, index: usize, piece: usize) -> Option<Event> {
        let (corner, from) = (&self.corners[index], &self.corners[piece]);
        let (to, swath) = (&self.corners[from.next], &self.swaths[from.swaths[1]]);
        let closing = 1.0 - corner.velocity?.dot(swath.direction.perp());
        let gap = swath.time_at(corner.at(self.now)) - self.now;
        // Corners that set out from one node have just parted.
        if closing < 1e-9 || gap < -FLUSH || from.node == corner.node || to.node == corner.node {
            return None;
        }
        let time = self.now + (gap / closing).max(0.0);
        let place = corner.at(time);
        let past = |end: &Corner| (place - end.at(time)).dot(swath.direction);
        let is_within = past(from) > -FLUSH / 10.0 && past(to) < FLUSH / 10.0;
        is_within.then_some(Event {
            place: place.extend(time),
            corners: [index; 2],
            piece: Some([piece, from.next]),
        })
    }
}
