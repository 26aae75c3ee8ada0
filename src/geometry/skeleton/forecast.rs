//! Predicting events up to a horizon, which moves on when they are used up.

use super::wavefront::{Meets, Prediction, Sweep, Wavefront};
use crate::geometry::{Bounds, FLUSH, GrowingBvh};
use glam::DVec2;
use smallvec::SmallVec;
use std::cmp::Reverse;

/// Leaves room for corners that an event has gathered to one point.
const MARGIN: f64 = 16.0 * FLUSH;

fn flat_bounds(points: impl IntoIterator<Item = DVec2>) -> Bounds {
    Bounds::of_flat(points).grown(MARGIN)
}

impl Wavefront {
    /// Moves the horizon on, to `limit` at most, and predicts all split events up to there.
    pub(super) fn look_further(&mut self, limit: f64) {
        self.forecast.horizon = (self.forecast.horizon + self.forecast.span).min(limit).max(self.now);
        self.forecast.span *= 2.0;
        let alive = self.alive();
        self.forecast.pieces = vec![SmallVec::new(); self.faces.len()];
        let mut sweeps = Vec::with_capacity(alive.len());
        for &index in &alive {
            let corner = &self.corners[index];
            self.forecast.pieces[corner.faces[1]].push(index);
            sweeps.push(self.sweep(corner.faces[1], [index, corner.next], [true; 2]));
        }
        self.forecast.sweeps = GrowingBvh::new(sweeps);
        let reflex: Vec<usize> = alive.into_iter().filter(|&index| self.corners[index].is_reflex).collect();
        self.forecast.tracks =
            GrowingBvh::new(reflex.iter().map(|&index| (self.track(index), index)).collect());
        reflex.into_iter().for_each(|index| self.predict_splits_by(index));
    }

    /// Takes in corners that an event has just made.
    pub(super) fn predict_for(&mut self, new: std::ops::Range<usize>) {
        for index in new.clone() {
            let [before, after] = self.corners[index].faces;
            self.forecast.pieces[after].retain(|start| self.corners[*start].is_alive);
            self.forecast.pieces[after].push(index);
            self.predict_collapse(self.corners[index].previous);
            self.predict_collapse_after(index);
            let velocity = self.corners[index].velocity.unwrap_or_default();
            for (face, outward) in [(before, 1.0), (after, -1.0)] {
                if velocity.dot(self.faces[face].direction) * outward > 0.0 {
                    self.add_sweep(self.sweep(face, [index; 2], [outward < 0.0, outward > 0.0]));
                }
            }
        }
        for index in new {
            if self.corners[index].is_reflex {
                self.predict_splits_by(index);
                self.forecast.tracks.push(self.track(index), index);
            }
        }
    }

    /// The edge event of the piece that starts at a corner. A corner on a ridge is an event itself.
    pub(super) fn predict_collapse_after(&mut self, index: usize) {
        let corner = &self.corners[index];
        if corner.velocity.is_none() || corner.next == corner.previous {
            self.forecast.ridges.insert(index);
        }
        self.predict_collapse(index);
    }

    fn predict_collapse(&mut self, piece: usize) {
        if let Some(prediction) =
            self.collapse(piece).filter(|next| next.time <= self.forecast.limit.to_bits())
        {
            self.forecast.queue.push(Reverse(prediction));
        }
    }

    /// The corners at the ends of each piece that is left of a face's side.
    pub(super) fn pieces_of(&self, face: usize) -> impl Iterator<Item = [usize; 2]> {
        let starts = self.forecast.pieces[face].iter().filter(|&&start| self.corners[start].is_alive);
        starts.map(|&start| [start, self.corners[start].next])
    }

    /// Those that are within `FLUSH` of a place at a time. Some are given twice.
    pub(super) fn corners_at(&self, place: DVec2, time: f64) -> SmallVec<[usize; 8]> {
        let mut found = SmallVec::new();
        self.forecast.sweeps.touching(&flat_bounds([place]), |sweep| {
            if self.faces[sweep.face].gap(place, time).abs() < MARGIN {
                let is_here =
                    |index: &usize| self.corners[*index].at(time).distance_squared(place) < FLUSH * FLUSH;
                found.extend(self.pieces_of(sweep.face).flatten().filter(is_here));
            }
        });
        found
    }

    fn track(&self, corner: usize) -> Bounds {
        flat_bounds([self.now, self.forecast.horizon].map(|time| self.corners[corner].at(time)))
    }

    /// Of the stretch between two corners, and as far outward as those that are `followed` take it.
    fn sweep(&self, face: usize, corners: [usize; 2], followed: [bool; 2]) -> (Bounds, Sweep) {
        let side = &self.faces[face];
        let times = [self.now, self.forecast.horizon];
        let along = |end: usize, is_later: bool| {
            self.corners[corners[end]].at(times[usize::from(is_later)]).dot(side.direction)
        };
        let [from, from_later, to, to_later] =
            [along(0, false), along(0, followed[0]), along(1, false), along(1, followed[1])];
        let ends = [from.min(to).min(from_later) - MARGIN, to.max(from).max(to_later) + MARGIN];
        let at = |end: usize, time: usize| side.point_at(ends[end], times[time]);
        let outline = [at(0, 0), at(0, 1), at(1, 0), at(1, 1)];
        (flat_bounds(outline), Sweep { face, ends })
    }

    fn add_sweep(&mut self, (bounds, sweep): (Bounds, Sweep)) {
        let mut predictions = Vec::new();
        self.forecast.tracks.touching(&bounds, |&corner| predictions.extend(self.split(corner, &sweep)));
        self.forecast.queue.extend(predictions.into_iter().map(Reverse));
        self.forecast.sweeps.push(bounds, sweep);
    }

    fn predict_splits_by(&mut self, corner: usize) {
        let mut predictions = Vec::new();
        self.forecast
            .sweeps
            .touching(&self.track(corner), |sweep| predictions.extend(self.split(corner, sweep)));
        self.forecast.queue.extend(predictions.into_iter().map(Reverse));
    }

    fn collapse(&self, piece: usize) -> Option<Prediction> {
        let from = &self.corners[piece];
        let to = &self.corners[from.next];
        let direction = self.faces[from.faces[1]].direction;
        let shrinking =
            Some((from.velocity? - to.velocity?).dot(direction)).filter(|&speed| speed > 1e-12)?;
        let time = self.now + ((to.at(self.now) - from.at(self.now)).dot(direction) / shrinking).max(0.0);
        Some(Prediction { time: time.to_bits(), corner: piece, meets: Meets::Next(from.next) })
    }

    fn split(&self, index: usize, sweep: &Sweep) -> Option<Prediction> {
        let corner = Some(&self.corners[index]).filter(|corner| corner.is_alive)?;
        let face = &self.faces[sweep.face];
        let closing = face.speed - corner.velocity?.dot(face.direction.perp());
        let gap = face.gap(corner.at(self.now), self.now);
        if closing < 1e-9 || gap < -FLUSH {
            return None;
        }
        let time = self.now + (gap / closing).max(0.0);
        let is_within = (sweep.ends[0]..=sweep.ends[1]).contains(&corner.at(time).dot(face.direction));
        let prediction = Prediction { time: time.to_bits(), corner: index, meets: Meets::Side(sweep.face) };
        (is_within && time <= self.forecast.horizon).then_some(prediction)
    }
}
