//! Cutting the strips round one ring of a block into lots. A corner may be rounded or splayed.

use super::lot::{Layout, Lot};
use crate::base::cancel::Cancel;
use crate::geometry::boolean::{Operation, combine_figures};
use crate::geometry::outline::GENTLE_TURN;
use crate::geometry::planar::{self, Edge};
use crate::geometry::skeleton::Wavefront;
use crate::geometry::{FLUSH, Plane, Region, Result};
use glam::DVec2;

/// A bend in which the outline turns by more is the end of a narrow block, and has two corners.
const WIDEST_BEND: f64 = 150_f64.to_radians();
/// The sides on either hand of a bend are at least so many times as long as any within it.
const STREET_TO_FACET: f64 = 1.5;
/// A smaller turn the wrong way is survey noise, and does not end a bend.
const NOISE: f64 = 2_f64.to_radians();

/// Where one street ends and the next begins: a point, or a few short sides.
#[derive(Clone, Copy, Default)]
struct Corner {
    /// The sides at whose starts it begins and ends. The last may be in the next lap.
    first: usize,
    last: usize,
    /// It is positive at a corner that stands out into the street.
    turn: f64,
}

/// Places on it are distances from its first point.
pub struct Ring {
    sides: Vec<[DVec2; 2]>,
    /// Of each side, and then of the first again.
    starts: Vec<f64>,
    /// Among all the block's sides.
    first_side: usize,
}

impl Ring {
    pub fn new(points: &[DVec2], first_side: usize) -> Self {
        let sides: Vec<[DVec2; 2]> = planar::around(points).collect();
        let mut starts = vec![0.0];
        for [from, to] in &sides {
            starts.push(starts[starts.len() - 1] + from.distance(*to));
        }
        Self { sides, starts, first_side }
    }

    /// In order round it. `front` must have swept the lots' depth.
    pub fn lots(
        &self,
        front: &Wavefront,
        layout: &Layout,
        plane: Plane,
        cancel: &Cancel,
    ) -> Result<Vec<Lot>> {
        let corners = self.ends_of_streets(layout);
        let mut lots = Vec::new();
        for [from, mut to] in planar::around(&self.cuts(&corners, layout)) {
            cancel.check()?;
            if to <= from {
                to += self.length();
            }
            if self.is_front(self.side_at(from), layout) {
                lots.extend(self.lot(front, &corners, [from, to], plane)?);
            }
        }
        Ok(lots)
    }

    fn side_at(&self, place: f64) -> usize {
        self.starts[1..].partition_point(|&end| end < place + 10.0 * FLUSH)
    }

    /// The side may be in a later lap.
    fn is_front(&self, side: usize, layout: &Layout) -> bool {
        layout.fronts[self.first_side + side % self.sides.len()]
    }

    /// The corners between streets, and the places where a street gives way to another side, in order.
    fn ends_of_streets(&self, layout: &Layout) -> Vec<Corner> {
        let count = self.sides.len();
        let mut corners = self.corners(layout);
        corners.retain(|corner| {
            (corner.first + count - 1..=corner.last + count).all(|side| self.is_front(side, layout))
        });
        let changes =
            (0..count).filter(|&side| self.is_front(side, layout) != self.is_front(side + count - 1, layout));
        corners.extend(changes.map(|side| Corner { first: side, last: side, turn: 0.0 }));
        corners.sort_by_key(|corner| corner.first);
        corners
    }

    fn length(&self) -> f64 {
        self.starts[self.sides.len()]
    }

    /// At the start of a side. It is positive at a corner that stands out into the street.
    fn turn(&self, side: usize) -> f64 {
        let count = self.sides.len();
        let [before, after] =
            [side + count - 1, side].map(|side| self.sides[side % count]).map(|[from, to]| to - from);
        before.angle_to(after)
    }

    /// Of a side, which may be in a later lap.
    fn start(&self, side: usize) -> f64 {
        self.starts[side % self.sides.len()] + self.length() * (side / self.sides.len()) as f64
    }

    /// In order round the ring.
    fn corners(&self, layout: &Layout) -> Vec<Corner> {
        let count = self.sides.len();
        let length = |side: usize| self.start(side + 1) - self.start(side);
        // No bend reaches past the longest side.
        let longest = (0..count).max_by(|&a, &b| length(a).total_cmp(&length(b))).unwrap_or(0);
        let mut corners = Vec::new();
        let mut first = longest + 1;
        while first <= longest + count {
            let mut corner = Corner { first, last: first, turn: self.turn(first) };
            let (mut bend, mut longest_facet) = (corner, 0.0);
            while self.turn(bend.last) > -NOISE && bend.last < longest + count {
                longest_facet = length(bend.last).max(longest_facet);
                bend = Corner { first, last: bend.last + 1, turn: bend.turn + self.turn(bend.last + 1) };
                let is_too_long = longest_facet >= layout.width.min(length(first - 1) / STREET_TO_FACET);
                if is_too_long || bend.turn > WIDEST_BEND || self.turn(bend.last) < -NOISE {
                    break;
                }
                let is_tight = self.start(bend.last) - self.start(first) < layout.depth * bend.turn;
                if is_tight && length(bend.last) > STREET_TO_FACET * longest_facet && bend.turn > GENTLE_TURN
                {
                    corner = bend;
                }
            }
            if corner.turn.abs() > GENTLE_TURN {
                let lap = first - first % count;
                corners.push(Corner { first: first - lap, last: corner.last - lap, ..corner });
            }
            first = corner.last + 1;
        }
        corners.sort_by_key(|corner| corner.first);
        corners
    }

    /// How far a corner's lot reaches along the street before it, and along the one after it.
    fn reach(&self, corner: Corner, layout: &Layout) -> [f64; 2] {
        if corner.turn < GENTLE_TURN {
            return [0.0; 2];
        }
        // It reaches to where the next lot has its whole depth, within reason.
        let mitre = layout.depth * (corner.turn / 2.0).tan();
        let reach = mitre.clamp(layout.width / 2.0, layout.depth.max(1.5 * layout.width));
        if corner.first == corner.last {
            return [reach; 2];
        }
        // That is measured from where the two streets would meet.
        let count = self.sides.len();
        let [[from, end], [start, to]] =
            [corner.first + count - 1, corner.last].map(|side| self.sides[side % count]);
        let [way_in, way_on] = [end - from, to - start].map(DVec2::normalize);
        let cut_off = [(start - end).perp_dot(way_on), way_in.perp_dot(start - end)];
        cut_off.map(|length| (reach - length / way_in.perp_dot(way_on)).max(0.0))
    }

    /// Where lots end, in order round the ring.
    fn cuts(&self, corners: &[Corner], layout: &Layout) -> Vec<f64> {
        let mut cuts = Vec::new();
        let none = [Corner::default()];
        for [corner, next] in planar::around(if corners.is_empty() { &none } else { corners }) {
            let street = self.first_side + corner.last % self.sides.len();
            let start = self.start(corner.last);
            let end = self.start(next.first) + if next.first <= corner.first { self.length() } else { 0.0 };
            let [lead, trail] = [self.reach(corner, layout)[1], self.reach(next, layout)[0]];
            let room = end - start - lead - trail;
            let count = (room / layout.width + FLUSH).round().max(0.0) as usize;
            let count = layout.module.map_or(count, |module| count.min((room / module + FLUSH) as usize));
            if count == 0 || !self.is_front(corner.last, layout) {
                let share = if lead == 0.0 { 0.0 } else { lead / (lead + trail) };
                cuts.push(start + (end - start) * share);
                continue;
            }
            let step = room / count as f64;
            for cut in 0..=count {
                let is_inner = cut > 0 && cut < count;
                let stray = if is_inner { ((layout.chance)(street, cut) - 0.5) * layout.jitter } else { 0.0 };
                let along = step * (cut as f64 + 0.9 * stray);
                // A corner takes what is left over. With none, the last lot does.
                let module = if cut < count || trail > 0.0 { layout.module } else { None };
                cuts.push(
                    start + lead + module.map_or(along, |module| (along / module + FLUSH).floor() * module),
                );
            }
        }
        cuts.iter_mut().for_each(|cut| *cut = (*cut + FLUSH).rem_euclid(self.length()) - FLUSH);
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|a, b| *a - *b < 10.0 * FLUSH);
        cuts
    }

    /// Between two places, of which the second may be in the next lap.
    fn lot(
        &self,
        skeleton: &Wavefront,
        corners: &[Corner],
        [from, to]: [f64; 2],
        plane: Plane,
    ) -> Result<Option<Lot>> {
        let count = self.sides.len();
        let first = self.side_at(from);
        let mut pieces = Vec::new();
        let mut fronts = Vec::new();
        let is_within = |corner: &Corner| {
            let middle = self.start(corner.first).midpoint(self.start(corner.last));
            let onward = (middle - from).rem_euclid(self.length());
            corner.turn > 0.0 && (10.0 * FLUSH..to - from - 10.0 * FLUSH).contains(&onward)
        };
        let is_corner = corners.iter().any(is_within);
        for step in first..2 * count {
            let side = step % count;
            let start = self.start(step);
            let [origin, end] = self.sides[side];
            let (along, length) = (end - origin).normalize_and_length();
            // A side that is too short to reach past the cut still has a strip, which goes to the lot before the cut.
            if start > to - 10.0 * FLUSH && start + length >= to + 10.0 * FLUSH {
                break;
            }
            let span = [(from - start).max(0.0), (to - start).clamp(0.0, length)];
            fronts.push(span.map(|distance| origin + along * distance));
            // Behind a corner that stands back from the street, the strip is wider than its side. At the tip of a
            // sliver of a hole, it may reach right across the block.
            let strip = strip(skeleton, self.first_side + side);
            let reach = strip.0.iter().map(|point| point.distance(origin)).fold(0.0, f64::max);
            let far = (self.length() + skeleton.time()).max(reach + 1.0);
            let low = if span[0] < 10.0 * FLUSH { -far } else { span[0] };
            let high = if span[1] > length - 10.0 * FLUSH { length + far } else { span[1] };
            let corner = |(x, y): (f64, f64)| origin + along * x + along.perp() * y;
            let window = [(low, -1.0), (high, -1.0), (high, far), (low, far)].map(corner).into();
            let figures = [strip, (window, planar::ring_edges(0, 4).collect())];
            pieces.extend(combine_figures(plane, figures, Operation::Intersect)?);
        }
        let region = combine_figures(plane, pieces.iter().map(Region::figure), Operation::Union)?;
        Ok(region.map(|region| Lot { region, fronts, is_corner, sides: Vec::new() }))
    }
}

/// What a side has swept.
pub fn strip(skeleton: &Wavefront, side: usize) -> (Vec<DVec2>, Vec<Edge>) {
    let edges = &skeleton.faces[side].edges;
    let ends = edges.iter().flatten().map(|&node| skeleton.nodes[node as usize].truncate() + skeleton.centre);
    (ends.collect(), (0..edges.len() as u32).map(|edge| [2 * edge, 2 * edge + 1]).collect())
}
