//! Finding the next event: a piece of the front shrinks to nothing, or a reflex corner splits one.

use super::wavefront::{Corner, Event, Meets, Prediction, Wavefront};
use crate::geometry::FLUSH;
use std::cmp::Reverse;

/// No front within the limit on coordinates lasts longer.
const END_OF_TIME: f64 = 1e10;

impl Wavefront {
    /// Unless it is later than `limit`. A ridge goes first: nothing else can be judged while its corner is everywhere
    /// along it.
    pub(super) fn next_event(&mut self, limit: f64) -> Option<Event> {
        let limit = limit.min(END_OF_TIME);
        while let Some(corner) = self.forecast.ridges.pop_first() {
            if self.corners[corner].is_alive {
                return Some(self.end_of_ridge(corner));
            }
        }
        loop {
            let due = self.forecast.horizon.min(limit).to_bits();
            while self.forecast.queue.peek().is_some_and(|Reverse(next)| next.time <= due) {
                let Reverse(prediction) = self.forecast.queue.pop()?;
                if let Some(event) = self.confirmed(&prediction) {
                    return Some(event);
                }
            }
            if self.forecast.horizon >= limit || self.is_finished() {
                return None;
            }
            self.look_further(limit);
        }
    }

    /// The nearer of a corner's neighbours. Of two sides in one line, the faster takes the other over, to its far end.
    fn end_of_ridge(&self, index: usize) -> Event {
        let corner = &self.corners[index];
        let [previous, next] = [corner.previous, corner.next].map(|other| Event {
            place: self.corners[other].at(self.now).extend(self.now),
            corners: [index, other],
            piece: None,
        });
        let [before, after] = corner.faces.map(|face| &self.faces[face]);
        let is_overtaking = corner.velocity.is_none() && before.direction.dot(after.direction) > 0.0;
        let goes_back = match is_overtaking {
            true => before.speed < after.speed,
            false => previous.place.distance(corner.origin) < next.place.distance(corner.origin),
        };
        if goes_back { previous } else { next }
    }

    /// The event, if what was predicted still holds.
    fn confirmed(&self, &Prediction { time, corner: index, ref meets }: &Prediction) -> Option<Event> {
        let time = f64::from_bits(time);
        let corner = Some(&self.corners[index]).filter(|corner| corner.is_alive)?;
        match *meets {
            Meets::Next(next) if next == corner.next => {
                // An error in the time moves the slower corner less.
                let speed = |corner: &Corner| corner.velocity.unwrap_or_default().length_squared();
                let slower =
                    if speed(corner) < speed(&self.corners[next]) { corner } else { &self.corners[next] };
                Some(Event { place: slower.at(time).extend(time), corners: [index, next], piece: None })
            }
            Meets::Next(_) => None,
            Meets::Side(face) => {
                let place = corner.at(time);
                let past = |end: &Corner| (place - end.at(time)).dot(self.faces[face].direction);
                let is_hit = |piece: &[usize; 2]| {
                    let [from, to] = piece.map(|end| &self.corners[end]);
                    // Corners that set out from one node have just parted.
                    let have_parted = from.node == corner.node || to.node == corner.node;
                    !have_parted && past(from) > -FLUSH / 10.0 && past(to) < FLUSH / 10.0
                };
                let piece = self.pieces_of(face).find(is_hit)?;
                Some(Event { place: place.extend(time), corners: [index; 2], piece: Some(piece) })
            }
        }
    }
}
