//! Lots along the outline of a block.
//!
//! The strip behind each side is its face of the straight skeleton. Cuts square to the side divide that, and the pieces
//! that meet round a corner or a bend are one lot.

use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::boolean::{Operation, combine_figures};
use crate::geometry::planar::{self, Edge};
use crate::geometry::skeleton::Wavefront;
use crate::geometry::{FLUSH, Region, Result};
use glam::DVec2;

/// A street ends where the outline turns by more. It is just over 30°, so that rounding does not decide a dodecagon.
const CORNER: f64 = 30.0001_f64.to_radians();

pub struct Lot {
    pub region: Region,
    /// The longest straight piece of its street front, with the lot on its left.
    pub front: [DVec2; 2],
    pub frontage: f64,
    pub is_corner: bool,
}

pub struct Layout<'a> {
    pub width: f64,
    pub depth: f64,
    /// How far a boundary may stray, as a share of half a lot's width.
    pub jitter: f64,
    /// A share from 0 to 1 for each street and each boundary along it.
    pub chance: &'a dyn Fn(usize, usize) -> f64,
}

/// The block must have no collinear points.
pub fn lots(block: &Region, layout: &Layout, cancel: &Cancel) -> Result<Vec<Lot>> {
    limits::ITEMS.check((block.perimeter() / layout.width) as usize)?;
    let mut front = Wavefront::new(block, false)?;
    front.advance(layout.depth, cancel)?;
    front.start_new_faces(layout.depth);
    let mut lots = Vec::new();
    let mut first_side = 0;
    for ring in &block.rings {
        let ring = Ring::new(ring, first_side);
        let cuts = ring.cuts(layout);
        for [from, mut to] in planar::around(&cuts) {
            cancel.check()?;
            if to <= from {
                to += ring.length();
            }
            lots.extend(ring.lot(&front, [from, to], block)?);
        }
        first_side += ring.sides.len();
    }
    Ok(lots)
}

/// Places on it are distances from its first point.
struct Ring {
    sides: Vec<[DVec2; 2]>,
    /// Of each side, and then of the first again.
    starts: Vec<f64>,
    /// Among all the block's sides.
    first_side: usize,
}

impl Ring {
    fn new(points: &[DVec2], first_side: usize) -> Self {
        let sides: Vec<[DVec2; 2]> = planar::around(points).collect();
        let mut starts = vec![0.0];
        for [from, to] in &sides {
            starts.push(starts[starts.len() - 1] + from.distance(*to));
        }
        Self { sides, starts, first_side }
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

    /// Where lots end, in order round the ring.
    fn cuts(&self, layout: &Layout) -> Vec<f64> {
        let corners: Vec<usize> =
            (0..self.sides.len()).filter(|&side| self.turn(side).abs() > CORNER).collect();
        // A corner lot reaches to where the next one has its whole depth, within reason.
        let reach = |corner: usize| match self.turn(corner) {
            turn if turn > CORNER => {
                let mitre = layout.depth * (turn / 2.0).tan();
                mitre.clamp(layout.width / 2.0, layout.depth.max(1.5 * layout.width))
            }
            _ => 0.0,
        };
        let mut cuts = Vec::new();
        for [first, next] in planar::around(if corners.is_empty() { &[0] } else { &corners }) {
            let start = self.starts[first];
            let end = self.starts[next] + if next <= first { self.length() } else { 0.0 };
            let [lead, trail] = [first, next].map(reach);
            let room = end - start - lead - trail;
            let count = (room / layout.width + FLUSH).round().max(0.0) as usize;
            if count == 0 {
                let share = if lead == 0.0 { 0.0 } else { lead / (lead + trail) };
                cuts.push(start + (end - start) * share);
                continue;
            }
            let step = room / count as f64;
            for cut in 0..=count {
                let is_inner = cut > 0 && cut < count;
                let stray = if is_inner {
                    ((layout.chance)(self.first_side + first, cut) - 0.5) * layout.jitter
                } else {
                    0.0
                };
                cuts.push(start + lead + step * (cut as f64 + 0.9 * stray));
            }
        }
        cuts.iter_mut().for_each(|cut| *cut = (*cut + FLUSH).rem_euclid(self.length()) - FLUSH);
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|a, b| *a - *b < 10.0 * FLUSH);
        cuts
    }

    /// Between two places, of which the second may be in the next lap.
    fn lot(&self, skeleton: &Wavefront, [from, to]: [f64; 2], block: &Region) -> Result<Option<Lot>> {
        let count = self.sides.len();
        let first = self.starts[1..].partition_point(|&end| end < from + 10.0 * FLUSH);
        let mut pieces = Vec::new();
        let mut fronts = Vec::new();
        let mut is_corner = false;
        for step in first..2 * count {
            let side = step % count;
            let start = self.starts[side] + self.length() * (step / count) as f64;
            if start > to - 10.0 * FLUSH {
                break;
            }
            let [origin, end] = self.sides[side];
            let (along, length) = (end - origin).normalize_and_length();
            let span = [(from - start).max(0.0), (to - start).min(length)];
            is_corner |= step > first && self.turn(side) > CORNER;
            fronts.push(span.map(|distance| origin + along * distance));
            // Behind a corner that stands back from the street, the strip is wider than its side.
            let far = self.length() + skeleton.time();
            let low = if span[0] < 10.0 * FLUSH { -far } else { span[0] };
            let high = if span[1] > length - 10.0 * FLUSH { length + far } else { span[1] };
            let corner = |(x, y): (f64, f64)| origin + along * x + along.perp() * y;
            let window = [(low, -1.0), (high, -1.0), (high, far), (low, far)].map(corner).into();
            let figures =
                [strip(skeleton, self.first_side + side), (window, planar::ring_edges(0, 4).collect())];
            pieces.extend(combine_figures(block.plane, figures, Operation::Intersect)?);
        }
        let region = combine_figures(block.plane, pieces.iter().map(Region::figure), Operation::Union)?;
        let length = |[from, to]: &[DVec2; 2]| from.distance(*to);
        let frontage = fronts.iter().map(length).sum();
        let front = fronts
            .into_iter()
            .reduce(|best, front| if length(&front) > length(&best) + FLUSH { front } else { best });
        Ok(region.zip(front).map(|(region, front)| Lot { region, front, frontage, is_corner }))
    }
}

/// What a side has swept.
fn strip(skeleton: &Wavefront, side: usize) -> (Vec<DVec2>, Vec<Edge>) {
    let edges = &skeleton.faces[side].edges;
    let ends = edges.iter().flatten().map(|&node| skeleton.nodes[node as usize].truncate() + skeleton.centre);
    (ends.collect(), (0..edges.len() as u32).map(|edge| [2 * edge, 2 * edge + 1]).collect())
}
