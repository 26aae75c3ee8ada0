//! Which stretches of a line are seen, and show a difference between its two sides.

use super::crossings::{PARALLEL, crossings};
use super::overlaps::{FINEST, Seen, Stretches};
use super::scene::{Scene, Segment, Triangle};
use crate::base::cancel::Cancel;
use crate::geometry::{Bounds, FLUSH, Result};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use smallvec::SmallVec;
use std::cell::Cell;

/// As measures in a search for the least: one that rules nothing out, and one that rules out all the rest.
const GO_ON: f64 = f64::INFINITY;
const STOP: f64 = f64::NEG_INFINITY;

/// Some may coincide.
pub fn visible_lines(scene: &Scene, cancel: &Cancel) -> Result<Vec<Seen>> {
    let candidates = scene.edges.par_iter().copied().chain(crossings(scene));
    let seen = |segment: Segment| {
        let line = Line::new(&segment).filter(|_| cancel.check().is_ok());
        let whole = Seen { ends: segment.ends.map(DVec3::truncate), owner: segment.owner };
        line.map(|line| line.seen(scene, segment.is_path).of(whole)).into_iter().flatten()
    };
    let lines = candidates.flat_map_iter(seen).collect();
    cancel.check()?;
    Ok(lines)
}

/// A segment as it lies on the page.
struct Line {
    start: DVec3,
    along: DVec2,
    length: f64,
    /// How much nearer it comes in a metre along the page.
    rise: f64,
}

/// Where a triangle lies on a line, as seen on the page.
struct Cover {
    /// Distances along the line.
    stretch: [f64; 2],
    /// How much nearer than the line it is at those.
    heights: [f64; 2],
    /// Whether it reaches to the left of the line, and to the right.
    sides: [bool; 2],
}

/// A triangle in which a stretch of the line lies.
struct Contact {
    cover: Cover,
    triangle: usize,
    normal: DVec3,
}

impl Line {
    fn new(segment: &Segment) -> Option<Self> {
        let [start, end] = segment.ends;
        let (along, length) = (end - start).truncate().normalize_and_length();
        (length > FINEST).then(|| Self { start, along, length, rise: (end.z - start.z) / length })
    }

    fn at(&self, distance: f64) -> DVec3 {
        self.start + self.along.extend(self.rise) * distance
    }

    /// The nearest triangles are tried first, and the search ends once nothing of the line is left.
    fn seen(&self, scene: &Scene, is_path: bool) -> Stretches {
        let mut left = Stretches::whole(self.length);
        let mut contacts = Vec::new();
        let reach_of = |from: f64, to: f64| Bounds::of([self.at(from), self.at(to)]).grown(FINEST);
        let reach = Cell::new(reach_of(0.0, self.length));
        let depth = |bounds: &Bounds| {
            if self.passes_under(bounds, &reach.get()) { -bounds.max.z } else { f64::INFINITY }
        };
        scene.tree.least(depth, f64::MAX, |index| {
            let triangle = &scene.triangles[index];
            let Some(cover) = self.cover(triangle) else { return GO_ON };
            let normal = triangle.normal();
            // The tolerance is square to the face, so along the view it is more on a steep one.
            let tolerance = 2.0 * FLUSH / normal.z.max(1e-3);
            let Cover { stretch: [from, to], heights: [first, last], .. } = cover;
            let level = from + (to - from) * (first / (first - last)).clamp(0.0, 1.0);
            match [first, last].map(|height| height > tolerance) {
                [true, true] => left.remove([from, to]),
                [true, false] => left.remove([from, if last > -tolerance { to } else { level }]),
                [false, true] => left.remove([if first > -tolerance { from } else { level }, to]),
                [false, false] if first.min(last) >= -tolerance => {
                    contacts.push(Contact { cover, triangle: index, normal })
                }
                [false, false] => {}
            }
            let Some((first, last)) = left.0.first().zip(left.0.last()) else { return STOP };
            reach.set(reach_of(first[0], last[1]));
            GO_ON
        });
        if !is_path && !left.0.is_empty() {
            self.flush_stretches(scene, &contacts).for_each(|stretch| left.remove(stretch));
        }
        left
    }

    /// Whether something in a box could hide or touch the part of the line within `reach`.
    #[inline]
    fn passes_under(&self, bounds: &Bounds, reach: &Bounds) -> bool {
        let overlaps =
            (bounds.max.cmpge(reach.min) & bounds.min.cmple(reach.max.with_z(f64::INFINITY))).all();
        let across = self.along.perp();
        let room = || across.abs().dot(bounds.size().truncate()) / 2.0 + FINEST;
        overlaps && across.dot((bounds.centre() - self.start).truncate()).abs() <= room()
    }

    fn cover(&self, triangle: &Triangle) -> Option<Cover> {
        // As (along the line, to its left, depth). Beyond its ends the line's direction is less sure.
        let [a, b, c] = triangle.corners.map(|corner| {
            let offset = (corner - self.start).truncate();
            let distance = offset.dot(self.along);
            let aside = self.along.perp_dot(offset);
            let tolerance = FLUSH * (distance / self.length - 0.5).abs().max(1.0);
            DVec3::new(
                distance,
                if aside.abs() < tolerance.min(100.0 * FLUSH) { 0.0 } else { aside },
                corner.z,
            )
        });
        let sides = [a.y.max(b.y).max(c.y) > 0.0, a.y.min(b.y).min(c.y) < 0.0];
        let mut on_line = [[a, b], [b, c], [c, a]].into_iter().filter_map(|[from, to]| match from.y == 0.0 {
            true => Some(from),
            false => (from.y * to.y < 0.0).then(|| from.lerp(to, from.y / (from.y - to.y))),
        });
        let ends = [on_line.next()?, on_line.next()?];
        let [from, to] = if ends[0].x < ends[1].x { ends } else { [ends[1], ends[0]] };
        let stretch = [from.x.max(0.0), to.x.min(self.length)];
        let height = |distance: f64| {
            from.z + (to.z - from.z) * (distance - from.x) / (to.x - from.x) - self.at(distance).z
        };
        (sides != [false; 2] && stretch[0] < stretch[1]).then(|| Cover {
            stretch,
            heights: stretch.map(height),
            sides,
        })
    }

    /// Those where the faces that are seen on its two sides are in one plane and of one paint.
    fn flush_stretches<'a>(
        &'a self,
        scene: &'a Scene,
        contacts: &'a [Contact],
    ) -> impl Iterator<Item = [f64; 2]> + 'a {
        let mut breaks: SmallVec<[f64; 8]> =
            contacts.iter().flat_map(|contact| contact.cover.stretch).collect();
        breaks.sort_unstable_by(f64::total_cmp);
        breaks.dedup_by(|later, earlier| *later - *earlier < FLUSH);
        let is_flush = move |&[from, to]: &[f64; 2]| {
            let [left, right] = [0, 1].map(|side| self.uppermost(contacts, side, from.midpoint(to)));
            left.zip(right).is_some_and(|(left, right)| {
                let [own, other] = [left, right].map(|contact| scene.triangles[contact.triangle].paint);
                own == other && left.normal.cross(right.normal).length() < PARALLEL
            })
        };
        (1..breaks.len()).map(move |end| [breaks[end - 1], breaks[end]]).filter(is_flush)
    }

    /// The one that leans farthest toward the viewer on a side. Of those in one plane, the last.
    fn uppermost<'a>(&self, contacts: &'a [Contact], side: usize, distance: f64) -> Option<&'a Contact> {
        let away = self.along.perp() * [1.0, -1.0][side];
        let lean = |contact: &Contact| -contact.normal.truncate().dot(away) / contact.normal.z;
        let is_there = |contact: &&Contact| {
            let Cover { stretch: [from, to], sides, .. } = contact.cover;
            sides[side] && (from..=to).contains(&distance)
        };
        contacts.iter().filter(is_there).reduce(|a, b| {
            let is_above = match a.normal.cross(b.normal).length() < PARALLEL {
                true => a.triangle > b.triangle,
                false => lean(a) > lean(b),
            };
            if is_above { a } else { b }
        })
    }
}
